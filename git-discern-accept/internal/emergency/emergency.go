// Package emergency works out what a repair would go without if it landed with no Proof.
package emergency

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/steps"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/text"
)

const (
	tokenLife     = 15 * time.Minute
	longestReason = 500
)

// Repair is what an emergency would land, as the owner is shown it.
type Repair struct {
	Effort      string            `json:"effort"`
	Head        string            `json:"head"`
	From        string            `json:"from"`
	Reason      string            `json:"reason"`
	Commits     []string          `json:"commits"`
	Exceptions  []landing.Skipped `json:"exceptions"`
	Checkpoints []landing.Skipped `json:"checkpoints,omitempty"`
	Token       string            `json:"approval_token,omitempty"`
}

// TokenAt ties a yes to what was shown. It guards against mistakes, and is no secret.
func (r Repair) TokenAt(issued time.Time) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %s", issued.Unix(), r.Head, r.From, r.Reason))
	return fmt.Sprintf("%s-%x", strconv.FormatInt(issued.Unix(), 36), sum[:5])
}

// Accepts reports whether a token is for this repair, and still fresh.
func (r Repair) Accepts(token string, now time.Time) bool {
	stamp, _, _ := strings.Cut(token, "-")
	seconds, err := strconv.ParseInt(stamp, 36, 64)
	issued := time.Unix(seconds, 0)
	return err == nil && token == r.TokenAt(issued) && now.Sub(issued) <= tokenLife
}

// Exception is the record of the repair's landing.
func (r Repair) Exception(now time.Time) landing.Exception {
	return landing.Exception{
		Version: landing.NoteVersion, LandingID: now.UTC().Format("20060102T150405Z-") + git.ShortID(r.Head),
		Head: r.Head, Reason: r.Reason, Exceptions: r.Exceptions, Checkpoints: r.Checkpoints,
	}
}

// Lines are what the owner says yes to.
func (r Repair) Lines() []string {
	var skipped []string
	for _, check := range r.Exceptions {
		skipped = append(skipped, check.Check+" ("+check.State+")")
	}
	for _, checkpoint := range r.Checkpoints {
		skipped = append(skipped, "checkpoint "+checkpoint.Check+" ("+checkpoint.State+")")
	}
	return []string{
		"Commits: " + text.List(r.Commits, 20), "Skipped: " + strings.Join(skipped, ", "), "Reason: " + r.Reason,
	}
}

// Inspect refuses a checkout that is no emergency, or that could not land as it is.
func Inspect(
	ctx context.Context, s *repository.State, runner steps.Runner, checkout project.Checkout, reason string,
) (Repair, error) {
	r := Repair{
		Effort: submission.IDOf(s.Project, checkout), Head: checkout.Head, From: s.Tip(),
		Reason: strings.TrimSpace(reason),
	}
	if r.Reason == "" || len([]rune(r.Reason)) > longestReason || strings.ContainsFunc(r.Reason, unicode.IsControl) {
		return r, result.Errorf(result.InvalidValue, "--reason takes one line of at most %d characters", longestReason).
			Hint("Say in short why the gate cannot be waited for.", "git discern accept emergency -h")
	}
	// The gate refuses uncommitted work, and knows best what it would have run.
	plan, err := runner.Spawn(ctx, checkout.Path, "gate", "done", "--dry-run")
	if err != nil {
		return r, err
	}
	found := proof.Inspect(checkout.StateDir(), r.Head, true)
	if err := r.requireEmergency(s, checkout, found); err != nil {
		return r, err
	}
	r.Exceptions, r.Checkpoints = skippedChecks(plan, checkout, found), skippedCheckpoints(plan)
	if err := r.addRemovedChecks(s); err != nil {
		return r, err
	}
	r.Commits, err = s.Subjects(r.Head)
	return r, err
}

func (r Repair) requireEmergency(s *repository.State, checkout project.Checkout, found proof.Inspection) error {
	if err := submission.RequireWork(s, checkout, r.Head); err != nil {
		return err
	}
	switch current, err := s.Git.Contains(r.Head, r.From); {
	case err != nil:
		return err
	case !current:
		return result.Errorf(result.PreconditionFailed,
			"%s lacks commits of %s, and an emergency lands only what you were shown", r.Effort, s.Trunk.Name).
			Hint("Bring them in.", s.DiscernIn(checkout, "update"))
	case found.Status == proof.Honored:
		return result.Errorf(result.PreconditionFailed, "%s has Proof, and needs no emergency", r.Effort).
			Hint("Land it as usual.", s.DiscernIn(checkout, "accept"))
	}
	return nil
}

func skippedChecks(plan gjson.Result, checkout project.Checkout, found proof.Inspection) []landing.Skipped {
	all := []landing.Skipped{}
	failure := proof.LastFailure(checkout.StateDir())
	for _, label := range plan.Get("plan.steps.#.label").Array() {
		skipped := landing.Skipped{Check: label.Str, State: "unrun"}
		if failure != nil && failure.Head == checkout.Head && slices.Contains(failure.Failed, label.Str) {
			skipped.State = "failed"
		} else if found.Record != nil && slices.Contains(found.Record.Labels(), label.Str) {
			skipped.State = "stale"
		}
		all = append(all, skipped)
	}
	return all
}

func skippedCheckpoints(plan gjson.Result) (all []landing.Skipped) {
	for _, checkpoint := range plan.Get("data.checkpoints").Array() {
		switch id := checkpoint.Get("id").Str; checkpoint.Get("state").Str {
		case "declared_unmet":
			all = append(all, landing.Skipped{Check: id, State: "unmet"})
		case "awaiting_declaration", "reopened":
			all = append(all, landing.Skipped{Check: id, State: "unanswered"})
		case "undecided":
			if checkpoint.Get("mode").Str == checks.StopMode {
				all = append(all, landing.Skipped{Check: id, State: "unanswered"})
			}
		}
	}
	return all
}

// addRemovedChecks lists the checks that the trunk's config would run on the repair, and its own would not.
func (r *Repair) addRemovedChecks(s *repository.State) error {
	// The repair may be of that very file.
	c, _ := s.Trunk.Config(s.Git)
	if c == nil {
		return nil
	}
	change, err := s.Trunk.LandingChange(s.Git, r.Head)
	for _, label := range checks.Select(c, scope.Classify(c.Scopes, change.Paths()), nil).Labels() {
		if !slices.ContainsFunc(r.Exceptions, func(skipped landing.Skipped) bool { return skipped.Check == label }) {
			r.Exceptions = append(r.Exceptions, landing.Skipped{Check: label, State: "removed"})
		}
	}
	return err
}
