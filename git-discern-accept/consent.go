package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// authority judges a change to paths by the grants as they stand now.
func (r *run) authority(o offer, paths []string) landing.Authority {
	return landing.ReadRules(r.repo, r.trunk).Judge(landing.ReadGrant(o.checkout, o.Branch), paths, o.Proof.Unmet())
}

// requireVariances wants the owner to name exactly the checkpoints that are unmet.
func (r *run) requireVariances(o offer) error {
	unmet := o.Proof.Unmet()
	for _, id := range r.variances {
		if !slices.Contains(unmet, id) {
			return result.Errorf(result.InvalidValue, "%s has no unmet checkpoint %q", o.EffortID, id).Hint("See which ones it has.", r.discernIn(o.checkout, "checkpoints"))
		}
	}
	var lines []string
	for _, answer := range o.Proof.Evidence {
		if slices.Contains(unmet, answer.ID) && !slices.Contains(r.variances, answer.ID) {
			lines = append(lines, answer.ID+": "+answer.Why)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return result.Errorf(slugAwaitingVariance, "%s is queued, and cannot land while a checkpoint is unmet\n%s", o.EffortID, strings.Join(lines, "\n")).
		Hint("If the owner agrees to go without:", o.confirmedCommand())
}

func (o offer) confirmedCommand() string {
	return landing.Entry{Effort: o.EffortID, Variances: o.Proof.Unmet()}.Command() + " --confirmed"
}

// obtainConsent reports whether the owner has said yes. If not, a grant covers the landing, or it is refused.
func (r *run) obtainConsent(o offer) (saidYes bool, _ error) {
	if err := r.requireVariances(o); err != nil || r.confirmed {
		return r.confirmed, err
	}
	authority := r.authority(o, o.Paths)
	if authority.Granted() {
		return false, nil
	}
	if r.Interactive() {
		r.Show(r.proposal(o, authority))
		if r.Confirm(r.ctx, "Land it on "+r.trunk.Name+"?", "No", "Yes") {
			return true, nil
		}
	}
	if r.ctx.Err() != nil {
		return false, context.Cause(r.ctx)
	}
	return false, r.awaitingConsent(o, authority)
}

func (r *run) proposal(o offer, authority landing.Authority) verb.Report {
	return verb.Report{Render: func(p *page.Page) {
		p.Section(o.EffortID)
		o.Proof.Render(p, time.Now())
		p.Section("Files")
		p.Item(page.Normal, text.List(o.Paths, 12), "")
		for _, warning := range authority.Warnings {
			p.Item(page.Warn, warning, "")
		}
	}}
}

func (r *run) awaitingConsent(o offer, authority landing.Authority) error {
	failure := result.Errorf(slugAwaitingConsent, "%s is queued, and needs the owner's consent to land", o.EffortID)
	if len(authority.Uncovered) > 0 {
		failure.Hint("No standing grant covers "+text.Count(authority.UncoveredTotal, "file")+", such as "+authority.Uncovered[0].Path+".", "")
	}
	for _, warning := range authority.Warnings {
		failure.Hint(warning, "")
	}
	failure.Data = struct {
		Authority landing.Authority `json:"landing_authority"`
	}{authority}
	return failure.Hint("Show the owner the change.", text.Command("git", "diff", r.trunk.Local.Name+"..."+git.ShortID(o.Head))).
		Hint("Only once they have said yes:", o.confirmedCommand())
}

// consentFor is asked at the last moment, about the very change that the trunk would get.
func (r *run) consentFor(o offer, saidYes bool, paths []string) (logbook.Consent, error) {
	if saidYes {
		return logbook.Consent{Source: landing.Conversation}, nil
	}
	authority := r.authority(o, paths)
	if !authority.Granted() {
		return logbook.Consent{}, r.awaitingConsent(o, authority)
	}
	return logbook.Consent{Source: authority.Source, Scopes: authority.Scopes}, nil
}
