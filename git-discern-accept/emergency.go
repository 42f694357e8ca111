package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const tokenLife = 15 * time.Minute

// repair is what an emergency would land, as the owner is shown it.
type repair struct {
	Effort      string            `json:"effort"`
	Head        string            `json:"head"`
	From        string            `json:"from"`
	Reason      string            `json:"reason"`
	Commits     []string          `json:"commits"`
	Exceptions  []landing.Skipped `json:"exceptions"`
	Checkpoints []landing.Skipped `json:"checkpoints,omitempty"`
	Token       string            `json:"approval_token,omitempty"`
}

// tokenAt ties a yes to what was shown. It guards against mistakes, and is no secret.
func (e repair) tokenAt(issued int64) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %s", issued, e.Head, e.From, e.Reason))
	return fmt.Sprintf("%s-%x", strconv.FormatInt(issued, 36), sum[:5])
}

func (e repair) accepts(token string, now time.Time) bool {
	stamp, _, _ := strings.Cut(token, "-")
	issued, err := strconv.ParseInt(stamp, 36, 64)
	return err == nil && token == e.tokenAt(issued) && now.Sub(time.Unix(issued, 0)) <= tokenLife
}

func (r *run) emergency() (verb.Report, error) {
	checkout, findErr := r.find()
	interrupted := r.interrupted()
	if r.DryRun() && interrupted != nil {
		return r.previewRecovery(interrupted)
	}
	wasAskedFor, err := r.recoverFirst(interrupted, checkout, findErr == nil)
	if err != nil {
		return verb.Report{}, r.partial(err)
	}
	if wasAskedFor {
		return r.report(), nil
	}
	if findErr != nil {
		return verb.Report{}, r.partial(findErr)
	}
	report, err := r.landRepair(checkout)
	if err != nil {
		return verb.Report{}, r.partial(err)
	}
	return report, nil
}

func (r *run) landRepair(checkout project.Checkout) (verb.Report, error) {
	r.Facts.About(checkout.Branch, checkout.Head)
	e, err := r.inspectRepair(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	if r.DryRun() {
		preview := verb.Preview("Land "+e.Effort+" without Proof", []verb.Action{r.emergencyTransaction(checkout, e).emergencyAction()}, e.lines()...)
		preview.Data = e
		return preview, nil
	}
	if err := r.confirmEmergency(checkout, e); err != nil {
		return verb.Report{}, err
	}
	if err := r.takeTurn(e.Effort); err != nil {
		return verb.Report{}, err
	}
	t := r.emergencyTransaction(checkout, e)
	if err := t.carryOut([]verb.Action{t.emergencyAction()}); err != nil {
		return verb.Report{}, err
	}
	return r.report(), nil
}

func (r *run) emergencyTransaction(checkout project.Checkout, e repair) *transaction {
	t := r.transactionFor(offer{checkout, &landing.Submission{EffortID: e.Effort, Branch: checkout.Branch, Head: e.Head}})
	t.From, t.Note.Acceptance.Consent = e.From, logbook.Consent{Source: landing.Conversation}
	id := time.Now().UTC().Format("20060102T150405Z-") + git.ShortID(e.Head)
	t.Note.Exception = &landing.Exception{Version: t.Note.Version, LandingID: id, Head: e.Head, Reason: e.Reason, Exceptions: e.Exceptions, Checkpoints: e.Checkpoints}
	return t
}

func (t *transaction) emergencyAction() verb.Action {
	return verb.Action{Kind: "git", Label: "land", Note: "fast-forward " + t.Trunk + " to " + git.ShortID(t.Head) + ", unproven", Do: t.moveTrunk}
}

func (r *run) inspectRepair(checkout project.Checkout) (repair, error) {
	e := repair{Effort: r.idOf(checkout), Head: checkout.Head, From: r.trunk.Local.ID, Reason: strings.TrimSpace(r.reason), Exceptions: []landing.Skipped{}}
	if e.Reason == "" || len([]rune(e.Reason)) > 500 || strings.ContainsFunc(e.Reason, unicode.IsControl) {
		return e, result.Errorf(result.InvalidValue, "--reason takes one line of at most 500 characters").
			Hint("Say in short why the gate cannot be waited for.", "git discern accept emergency -h")
	}
	// The gate refuses uncommitted work, and knows best what it would have run.
	plan, err := r.Spawn(r.ctx, checkout.Path, "gate", "done", "--dry-run")
	if err != nil {
		return e, err
	}
	forward, err := r.repo.Contains(e.Head, e.From)
	found := proof.Inspect(checkout.StateDir(), e.Head, true)
	switch {
	case err != nil || e.Head == e.From:
		return e, cmp.Or(err, r.requireWork(offer{checkout, &landing.Submission{EffortID: e.Effort, Head: e.Head}}))
	case !forward:
		return e, result.Errorf(result.PreconditionFailed, "%s lacks commits of %s, and an emergency lands only what you were shown", e.Effort, r.trunk.Name).
			Hint("Bring them in.", r.discernIn(checkout, "update"))
	case found.Status == proof.Honored:
		return e, result.Errorf(result.PreconditionFailed, "%s has Proof, and needs no emergency", e.Effort).Hint("Land it as usual.", r.discernIn(checkout, "accept"))
	}
	failure := proof.LastFailure(checkout.StateDir())
	for _, label := range plan.Get("plan.steps.#.label").Array() {
		skipped := landing.Skipped{Check: label.Str, State: "unrun"}
		if failure != nil && failure.Head == e.Head && slices.Contains(failure.Failed, label.Str) {
			skipped.State = "failed"
		} else if found.Record != nil && slices.Contains(found.Record.Labels(), label.Str) {
			skipped.State = "stale"
		}
		e.Exceptions = append(e.Exceptions, skipped)
	}
	for _, checkpoint := range plan.Get("data.checkpoints").Array() {
		switch id := checkpoint.Get("id").Str; checkpoint.Get("state").Str {
		case "declared_unmet":
			e.Checkpoints = append(e.Checkpoints, landing.Skipped{Check: id, State: "unmet"})
		case "awaiting_declaration", "reopened":
			e.Checkpoints = append(e.Checkpoints, landing.Skipped{Check: id, State: "unanswered"})
		}
	}
	if err := r.addRemovedChecks(&e); err != nil {
		return e, err
	}
	log, err := r.repo.Read("log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%h %s", e.Head, "^"+e.From, "--")
	e.Commits = git.Records(log)
	return e, err
}

// addRemovedChecks lists those of the trunk's checks that the repair itself does away with.
func (r *run) addRemovedChecks(e *repair) error {
	// The repair may be of that very file.
	c, _ := r.trunk.Config(r.repo)
	paths, err := r.changedPaths(e.From, e.Head)
	if c == nil {
		return err
	}
	var labels []string
	for _, job := range c.Jobs {
		labels = append(labels, job.Name)
	}
	for _, changed := range scope.Classify(c.Scopes, paths).Changed {
		if changed.Gate != "" {
			labels = append(labels, proof.ScopeLabel+changed.Name)
		}
	}
	for _, label := range labels {
		if !slices.ContainsFunc(e.Exceptions, func(skipped landing.Skipped) bool { return skipped.Check == label }) {
			e.Exceptions = append(e.Exceptions, landing.Skipped{Check: label, State: "removed"})
		}
	}
	return err
}

func (e repair) lines() []string {
	var checks []string
	for _, skipped := range e.Exceptions {
		checks = append(checks, skipped.Check+" ("+skipped.State+")")
	}
	for _, skipped := range e.Checkpoints {
		checks = append(checks, "checkpoint "+skipped.Check+" ("+skipped.State+")")
	}
	return []string{"Commits: " + text.List(e.Commits, 20), "Skipped: " + strings.Join(checks, ", "), "Reason: " + e.Reason}
}

func (r *run) confirmEmergency(checkout project.Checkout, e repair) error {
	if r.confirmed && e.accepts(r.token, time.Now()) {
		return nil
	}
	problem := "landing " + e.Effort + " without Proof needs the owner's yes"
	if r.token != "" && r.confirmed {
		problem = "that token has expired, or is for another commit, trunk or reason"
	} else if r.Interactive() {
		r.Show(verb.Report{Render: func(p *page.Page) {
			p.Title("Emergency landing of " + e.Effort)
			for _, line := range e.lines() {
				p.Item(page.Normal, line, "")
			}
		}})
		if r.Confirm(r.ctx, "Land it on "+r.trunk.Name+" without Proof?", "No", "Yes") {
			return nil
		}
		return result.Errorf(result.ConfirmationRequired, "nothing landed").
			Hint("Prove it instead.", r.discernIn(checkout, "done"))
	}
	e.Token = e.tokenAt(time.Now().Unix())
	failure := result.Errorf(result.ConfirmationRequired, "%s\n%s", problem, strings.Join(e.lines(), "\n"))
	failure.Data = e
	return failure.Hint("Show them this. Only once they have said yes, and within 15 minutes:",
		text.Command("git", "discern", "accept", "emergency", "--target", e.Effort, "--reason="+e.Reason, "--confirmed", "--approval-token", e.Token))
}
