package trial

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Red is a verdict against a candidate. It does not say whose fault that is.
type Red struct {
	// What is a clause, such as "the gate did not pass".
	What string
	// Cause is the other verb's error. Its advice is of no use, being about a worktree that has gone.
	Cause *result.Error
	// Scopes are those whose gates failed.
	Scopes []string
}

func (r *Red) Error() string { return r.What }

// redFrom takes only an answer for a verdict. A verb that was killed or that crashed has given none.
func redFrom(ctx context.Context, answer gjson.Result, err error, what string) error {
	cause := verb.Explain(err)
	if ctx.Err() != nil || !answer.Exists() || cause.Slug == result.Interrupted || cause.Slug == result.InternalError {
		return err
	}
	red := &Red{What: what, Cause: cause}
	if answer.Get("data.awaiting").Exists() {
		red.What = "a checkpoint needs a new answer"
	}
	for _, label := range answer.Get("data.failed").Array() {
		if name, ok := strings.CutPrefix(label.Str, proof.ScopeLabel); ok {
			red.Scopes = append(red.Scopes, name)
		}
	}
	return red
}

// Summary is the verdict in one line.
func (r *Red) Summary() string {
	first, _, _ := strings.Cut(r.Cause.Message, "\n")
	return r.What + ": " + first
}

// Blame lays the verdict on the last member of the candidate that it was about.
func (r *Red) Blame(s *repository.State, c candidate.Candidate) *submission.Setback {
	culprit, earlier := c.Last(), c.Prefix(len(c.Members)-1).Efforts()
	after := ""
	if len(earlier) > 0 {
		after = " after " + text.List(earlier, 3)
	}
	mend := culprit.MendCommand(s)
	failure := result.Errorf(r.Cause.Slug, "%s did not land: merged into %s%s, %s\n%s",
		culprit.EffortID, s.Trunk.Name, after, r.What, r.Cause.Message)
	log := r.attachLogs(failure, mend)
	failure.Hint("The task's worktree is as it was. Bring the trunk in there, mend what fails, and accept again.", mend)
	return &submission.Setback{
		Cause: "Merged with the trunk" + after + ", " + r.What + ".", Log: log, TestedWith: earlier, Failure: failure,
	}
}

// OnTrunk is the failure for a verdict that was about the trunk itself.
func (r *Red) OnTrunk(s *repository.State) *result.Error {
	failure := result.Errorf(r.Cause.Slug, "%s itself is red, so no task is to blame: %s\n%s",
		s.Trunk.Name, r.What, r.Cause.Message)
	start := text.Command("git", "discern", "start", "Mend "+s.Trunk.Name)
	r.attachLogs(failure, start)
	return failure.Hint("The tasks stay queued. Mend the trunk in a task of its own, and land that first.", start)
}

// attachLogs gives the failure the output of what failed, and returns the path of the first log.
func (r *Red) attachLogs(failure *result.Error, reproduce string) (first string) {
	for _, diagnostic := range r.Cause.Diagnostics {
		if path := diagnostic.OutputPath; path != "" {
			failure.Hint("Read the full log of "+diagnostic.Tool+".", text.Command("cat", path))
		}
		if first == "" {
			first = diagnostic.OutputPath
		}
		diagnostic.ReproduceCmd = reproduce
		failure.Diagnostics = append(failure.Diagnostics, diagnostic)
	}
	return first
}
