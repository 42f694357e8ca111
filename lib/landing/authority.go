package landing

import (
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/scope"
	"git-discern/lib/trunk"
)

// The sources of consent.
const (
	Conversation  = "conversation"
	EffortGrant   = "effort-grant"
	StandingGrant = "standing-grant"
)

const mostUncovered = 6

// Authority says whether a change may land without asking the owner.
type Authority struct {
	// Kind is "authorized" or "conversation-required".
	Kind   string `json:"kind"`
	Source string `json:"source,omitempty"`
	// Scopes are those of StandingScopes that authorize the change.
	Scopes         []string    `json:"scopes,omitempty"`
	StandingScopes []string    `json:"standing_scopes,omitempty"`
	Uncovered      []Uncovered `json:"uncovered,omitempty"`
	UncoveredTotal int         `json:"uncovered_total,omitempty"`
	Warnings       []string    `json:"warnings,omitempty"`
}

// Uncovered is a changed path outside the standing scopes, with the scopes that it is in.
type Uncovered struct {
	Path   string   `json:"path"`
	Scopes []string `json:"scopes"`
}

// Granted reports whether no one need be asked.
func (a Authority) Granted() bool { return a.Source != "" }

// Rules are the standing grants. They come from the trunk, so that no branch can grant itself.
type Rules struct {
	scopes   []config.Scope
	standing []string
	warnings []string
}

// ReadRules grants nothing if the trunk's config cannot be read.
func ReadRules(repo git.Client, t trunk.Trunk) Rules {
	c, err := t.Config(repo)
	switch {
	case err != nil:
		return Rules{warnings: []string{"No standing grant applies: " + err.Error()}}
	case c == nil:
		return Rules{}
	}
	return Rules{scopes: c.Scopes, standing: c.Acceptance.PreAuthorized}
}

// Judge decides on a change to paths whose Proof left some checkpoints unmet.
func (r Rules) Judge(grant *Grant, paths, unmet []string) Authority {
	a := Authority{Kind: "conversation-required", StandingScopes: r.standing, Warnings: slices.Clone(r.warnings)}
	used := r.cover(paths, &a)
	granted := grant != nil || len(paths) > 0 && len(r.standing) > 0 && a.UncoveredTotal == 0
	switch {
	case !granted:
	case ChangesRules(paths):
		a.Warnings = append(a.Warnings, "No grant covers a change to "+config.FileName+", which can weaken the gate.")
	case len(unmet) > 0:
		a.Warnings = append(a.Warnings, "No grant covers an unmet checkpoint.")
	case grant != nil:
		a.Kind, a.Source, a.Uncovered, a.UncoveredTotal = "authorized", EffortGrant, nil, 0
	default:
		a.Kind, a.Source, a.Scopes = "authorized", StandingGrant, used
	}
	return a
}

// ChangesRules reports whether discern.toml is among the paths.
func ChangesRules(paths []string) bool {
	// Some file systems do not tell Discern.toml from discern.toml.
	return slices.ContainsFunc(paths, func(path string) bool { return strings.EqualFold(path, config.FileName) })
}

// cover notes the paths that no standing scope holds, and returns the scopes that hold the others.
func (r Rules) cover(paths []string, a *Authority) (used []string) {
	if len(r.standing) == 0 {
		return nil
	}
	for _, path := range paths {
		within := []string{}
		for _, s := range r.scopes {
			if scope.MatchAny(s.Paths, path) {
				within = append(within, s.Name)
			}
		}
		if covering := git.Shared(r.standing, within); len(covering) == 0 {
			if a.UncoveredTotal++; a.UncoveredTotal <= mostUncovered {
				a.Uncovered = append(a.Uncovered, Uncovered{path, within})
			}
		} else if !slices.Contains(used, covering[0]) {
			used = append(used, covering[0])
		}
	}
	slices.Sort(used)
	return used
}
