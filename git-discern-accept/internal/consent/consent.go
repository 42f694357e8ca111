// Package consent decides whether a task may land: by the owner's yes, or by a grant.
package consent

import (
	"slices"
	"strings"

	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// The slugs of a task that is queued, and needs the owner.
const (
	SlugAwaitingConsent  result.Slug = "awaiting_consent"
	SlugAwaitingVariance result.Slug = "awaiting_variance"
)

// Request asks to land an offer.
type Request struct {
	submission.Offer
	// Parents are the unlanded tasks that it is built on, nearest first.
	Parents []landing.Parent
	// SaidYes is the owner's yes to this commit, and so to the parents' work in it.
	SaidYes bool
	Manner  waiting.Manner
}

// Judge says whether the grants, as they stand now, cover a change to paths.
func (r Request) Judge(rules landing.Rules, paths []string) landing.Authority {
	grant, ungranted := landing.ReadGrant(r.Checkout, r.Branch).Covering(r.Parents)
	// Without a grant the standing scopes may still cover it all, since the parents' files are among the paths.
	authority := rules.Judge(grant, paths, r.Proof.Unmet())
	if len(ungranted) > 0 && !authority.Granted() {
		authority.Warnings = append(authority.Warnings,
			"The grant of "+r.EffortID+" does not cover the work of "+text.List(IDs(ungranted), 6)+".")
	}
	return authority
}

// JudgeSubmitted is Judge for the paths that the task changed when it was submitted.
func (r Request) JudgeSubmitted(s *repository.State) landing.Authority {
	return r.Judge(landing.ReadRules(s.Git, s.Trunk), r.Paths)
}

// Obtain is for the last moment, and is given the very paths that the trunk would get.
// It asks for the rules only if it needs them.
func (r Request) Obtain(s *repository.State, rules func() landing.Rules, paths []string) (logbook.Consent, error) {
	if r.SaidYes {
		return logbook.Consent{Source: landing.Conversation}, nil
	}
	authority := r.Judge(rules(), paths)
	if !authority.Granted() {
		return logbook.Consent{}, r.Refusal(s, authority)
	}
	return logbook.Consent{Source: authority.Source, Scopes: authority.Scopes}, nil
}

// Refusal is for a request with neither a yes nor a grant.
func (r Request) Refusal(s *repository.State, authority landing.Authority) *result.Error {
	failure := result.Errorf(SlugAwaitingConsent, "%s is queued, and needs the owner's consent to land", r.EffortID)
	if brings := r.Brings(); brings != "" {
		failure.Message += "\n" + brings
	}
	if len(authority.Uncovered) > 0 {
		files := text.Count(authority.UncoveredTotal, "file")
		failure.Hint("No standing grant covers "+files+", such as "+authority.Uncovered[0].Path+".", "")
	}
	for _, warning := range authority.Warnings {
		failure.Hint(warning, "")
	}
	failure.Data = struct {
		Authority landing.Authority `json:"landing_authority"`
		Parents   []string          `json:"parents,omitempty"`
	}{authority, IDs(r.Parents)}
	diff := text.Command("git", "diff", s.Trunk.Local.Name+"..."+git.ShortID(r.Head))
	return failure.Hint("Show the owner the change.", diff).Hint("Only once they have said yes:", r.confirmedCommand())
}

// RequireVariances wants the owner to have waived exactly the checkpoints that are unmet.
func (r Request) RequireVariances(s *repository.State, waived []string) error {
	unmet := r.Proof.Unmet()
	for _, id := range waived {
		if !slices.Contains(unmet, id) {
			return result.Errorf(result.InvalidValue, "%s has no unmet checkpoint %q", r.EffortID, id).
				Hint("See which ones it has.", s.DiscernIn(r.Checkout, "checkpoints"))
		}
	}
	var lines []string
	for _, answer := range r.Proof.Evidence {
		if slices.Contains(unmet, answer.ID) && !slices.Contains(waived, answer.ID) {
			lines = append(lines, answer.ID+": "+answer.Why)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return result.Errorf(SlugAwaitingVariance, "%s is queued, and cannot land while a checkpoint is unmet\n%s",
		r.EffortID, strings.Join(lines, "\n")).
		Hint("If the owner agrees to go without:", r.confirmedCommand())
}

// Command lands the request, and asks first if it must.
func (r Request) Command() string {
	command := landing.Entry{Effort: r.EffortID, Variances: r.Proof.Unmet()}.Command()
	return strings.TrimSpace(command + " " + text.Command(r.Manner.Flags()...))
}

func (r Request) confirmedCommand() string { return r.Command() + " --confirmed" }
