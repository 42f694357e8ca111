package view

import (
	"strings"

	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/emergency"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// TaskDetails are a dry run's lines about one task. unwaived is the refusal over its unmet checkpoints, if any.
func TaskDetails(request consent.Request, authority landing.Authority, confirmed bool, unwaived error) []string {
	details := append([]string{"Proof: " + request.Proof.Proof.Line}, authority.Warnings...)
	if brings := request.Brings(); brings != "" {
		details = append(details, brings)
	}
	if unwaived != nil {
		return append(details, Foreseen(unwaived)...)
	}
	if !confirmed && !authority.Granted() {
		details = append(details, "It needs the owner's consent, and stays queued without.")
	}
	return details
}

// QueueDetails are a dry run's lines about all that is ready.
func QueueDetails(q consent.Queue, confirmed bool) (details []string) {
	if ungranted := len(q.Ungranted()); ungranted > 0 && !confirmed {
		details = append(details, "Without the owner's consent, "+text.Count(ungranted, "task")+" would stay queued.")
	}
	for _, request := range q.Listed() {
		if brings := request.Brings(); brings != "" {
			details = append(details, brings)
		}
	}
	return details
}

// Foreseen are a dry run's lines about refusals.
func Foreseen(refusals ...error) (details []string) {
	for _, refusal := range refusals {
		details = append(details, "It would be refused: "+strings.ReplaceAll(refusal.Error(), "\n", "; ")+".")
	}
	return details
}

// RecoveryPlan is all that a dry run can show after a kill: what follows depends on where the trunk ends up.
func RecoveryPlan(j *landing.Journal) []verb.Action {
	what := "finish"
	if j.Phase == landing.Checking {
		what = "clear"
	}
	return []verb.Action{shown("resume", what+" the interrupted landing of "+j.Names())}
}

// EmergencyPlan is the dry run of an emergency.
func EmergencyPlan(repair emergency.Repair, trunk string) verb.Report {
	land := shown("land", "give "+trunk+" the files of "+git.ShortID(repair.Head)+", unproven")
	report := verb.Preview("Land "+repair.Effort+" without Proof", []verb.Action{land}, repair.Lines()...)
	report.Data = repair
	return report
}

// shown is a step of a plan. One without Do would be listed as skipped.
func shown(label, note string) verb.Action {
	return verb.Action{Kind: "git", Label: label, Note: note, Do: func() error { return nil }}
}
