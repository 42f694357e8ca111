// Package checks decides which checks the gate runs on a change. Whatever runs
// them or says that they would run asks here, so that the answers cannot differ.
package checks

import (
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/scope"
)

// Selection is the checks that `done` runs, each list in the order of the config.
type Selection struct {
	Jobs []config.Job
	// ScopeGates are the scopes whose gate runs.
	ScopeGates []config.Scope
	// Standards have the limits of the config that was given. The gate may hold them to the trunk's.
	Standards []config.Standard
}

// Select chooses every job and standard, the gates of the changed scopes, and the gates that any of those need.
// owed are the emergency landings from landing.Outstanding: the gates that they skipped run too, though no task
// changes those scopes.
func Select(c *config.Config, changed scope.Impact, owed []*landing.Exception) Selection {
	selected := Selection{Jobs: c.Jobs, Standards: c.Standards}
	var all []config.Scope
	for _, s := range c.Scopes {
		if s.Gate == "" || s.Neutral {
			continue
		}
		all = append(all, s)
		isChanged := slices.ContainsFunc(changed.Changed, func(other config.Scope) bool { return other.Name == s.Name })
		label := proof.ScopeLabel + s.Name
		isOwed := slices.ContainsFunc(owed, func(e *landing.Exception) bool { return e.Owes(label) })
		if isChanged || isOwed {
			selected.ScopeGates = append(selected.ScopeGates, s)
		}
	}
	if len(selected.Labels()) == 0 {
		// A pass of no check would prove nothing.
		selected.ScopeGates = all
	}
	wanted := c.WithNeeds(selected.selectors()...)
	selected.ScopeGates = nil
	for _, s := range c.Scopes {
		if s.Gate != "" && slices.Contains(wanted, s.Selector()) {
			selected.ScopeGates = append(selected.ScopeGates, s)
		}
	}
	return selected
}

func (s Selection) selectors() (selectors []string) {
	for _, job := range s.Jobs {
		selectors = append(selectors, job.Selector())
	}
	for _, gated := range s.ScopeGates {
		selectors = append(selectors, gated.Selector())
	}
	for _, standard := range s.Standards {
		selectors = append(selectors, standard.Selector())
	}
	return selectors
}

// Labels names the checks as a run's steps and a Proof do.
func (s Selection) Labels() (labels []string) {
	for _, job := range s.Jobs {
		labels = append(labels, job.Name)
	}
	for _, gated := range s.ScopeGates {
		labels = append(labels, proof.ScopeLabel+gated.Name)
	}
	for _, standard := range s.Standards {
		labels = append(labels, proof.StandardLabel+standard.Name)
	}
	return labels
}

// Summary is the shape of `gate` in the results of status and impact.
type Summary struct {
	Jobs       []string `json:"jobs"`
	ScopeGates []string `json:"scope_gates"`
}

// Summary has empty lists in place of nil ones.
func (s Selection) Summary() Summary {
	summary := Summary{Jobs: []string{}, ScopeGates: []string{}}
	for _, job := range s.Jobs {
		summary.Jobs = append(summary.Jobs, job.Name)
	}
	for _, gated := range s.ScopeGates {
		summary.ScopeGates = append(summary.ScopeGates, gated.Name)
	}
	return summary
}
