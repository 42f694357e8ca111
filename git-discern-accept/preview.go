package main

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/verb"
)

// preview is a dry run's plan, with the queue as it stands.
func (r *run) preview(title string, actions []verb.Action, details ...string) (verb.Report, error) {
	q, err := r.queue()
	report := verb.Preview(title, actions, details...)
	plan := report.Render
	report.Data, report.Render = queueData{append([]landing.Entry{}, q.Entries...)}, func(p *page.Page) {
		plan(p)
		q.Render(p, r.project.Here, len(q.Entries))
	}
	return report, err
}

// previewRecovery stops there, since what follows depends on where the trunk ends up.
func (r *run) previewRecovery(interrupted *landing.Journal) (verb.Report, error) {
	what := "finish the interrupted landing of "
	if interrupted.Phase == landing.Checking {
		what = "clear the interrupted landing of "
	}
	return r.preview("Accept", []verb.Action{{Kind: "git", Label: "resume", Note: what + interrupted.Effort, Do: r.recover}}, "An interrupted landing comes first.")
}

func (r *run) previewLanding(o offer) (verb.Report, error) {
	t := r.transactionFor(o)
	actions, err := t.plan(o, r.confirmed)
	if err != nil {
		return verb.Report{}, err
	}
	authority := r.authority(o, o.Paths)
	details := append([]string{"Proof: " + o.Proof.Proof.Line}, authority.Warnings...)
	if err := cmp.Or(r.requireVariances(o), t.foreseeRefusal(o)); err != nil {
		details = append(details, "It would be refused: "+strings.ReplaceAll(err.Error(), "\n", "; ")+".")
	} else if !r.confirmed && !authority.Granted() {
		details = append(details, "It needs the owner's consent, and stays queued without.")
	}
	if r.target != "" {
		details = append(details, "After it, each granted submission that is ready would land.")
	}
	after, err := t.aftermath(&landedTask{})
	if err != nil {
		return verb.Report{}, err
	}
	return r.preview("Land "+o.EffortID, slices.Concat([]verb.Action{o.submitAction()}, actions, after), details...)
}

func (t *transaction) foreseeRefusal(o offer) error {
	if forward, _ := t.repo.Contains(o.Head, t.From); forward {
		changes, err := t.changes()
		return cmp.Or(err, t.foreseeRoom(changes))
	}
	merged, err := t.merger(o).TryMerge(t.project.CommonDir, t.From, o.Head)
	switch {
	case err != nil:
		return err
	case len(merged.Conflicts) > 0:
		return t.conflict(o, merged.Conflicts)
	}
	return t.foreseeRoom(merged.Changes)
}
