package prove

import (
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/configdigest"
	"git-discern/lib/git"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

const slugUnchangedTreeRerun result.Slug = "unchanged_tree_rerun"

// requireProvable makes the refusals that need no lock and no further look at the repository.
func requireProvable(s *checkout.State, request Request) error {
	if err := request.Answers.Validate(request.CI); err != nil {
		return err
	}
	if err := s.RequireCommit(); err != nil {
		return err
	}
	if !s.Config.HasChecks() {
		return result.Errorf(result.PreconditionFailed, "no job is configured, so there is nothing to prove").
			Hint(s.AddJobAdvice("test"))
	}
	if len(s.Uncommitted) > 0 {
		return s.DirtyRefusal("Proof is for a commit").
			Hint("Or check the work as it is, without Proof.", "git discern prepare && git discern test")
	}
	return nil
}

// requireOwnCode refuses a checkout whose jobs would test another checkout's code.
func requireOwnCode(s *checkout.State) error {
	borrowed, err := s.FindBorrowed()
	if borrowed == nil {
		return err
	}
	refusal := result.Errorf(result.PreconditionFailed,
		"a pass here would prove nothing: %s runs the code in %s, which is another checkout's",
		borrowed.Folder, borrowed.Source)
	if borrowed.Above {
		return refusal.Hint("Node looks there for what this checkout lacks. Install the packages here, "+
			"and declare that under [worktree.install] so that every worktree gets its own.", "")
	}
	return refusal.Hint("Remove it, and then install this checkout's own.", text.Command("rm", "-r", borrowed.Folder))
}

func conditions(s *checkout.State) string {
	return configdigest.Conditions(s.Here.Branch, s.Trunk, s.Config)
}

// inspectProof is for a checkout that is known to be clean.
func inspectProof(s *checkout.State) proof.Inspection {
	return proof.Inspect(s.Here.StateDir(), s.Here.Head, true)
}

// standingProof is an earlier pass of this commit under the same conditions, or nil.
func standingProof(s *checkout.State, request Request) *proof.Record {
	found := inspectProof(s)
	if request.Rerun || found.Status != proof.Honored ||
		!configdigest.PassHolds(found.Record.Completion.Conditions, s.Here.Branch, s.Trunk, s.Config) {
		return nil
	}
	return found.Record
}

// standingFailure is an earlier failure of this commit under the same conditions, or nil.
func standingFailure(s *checkout.State, request Request) *proof.Failure {
	last := proof.LastFailure(s.Here.StateDir())
	if request.Rerun || last == nil || last.Head != s.Here.Head || last.Conditions != conditions(s) {
		return nil
	}
	return last
}

// DescribeRepeat says why a commit with this failure is not tried again.
func DescribeRepeat(last *proof.Failure) string {
	return text.List(last.Failed, 5) + " failed on " + git.ShortID(last.Head) + " " + text.Ago(last.At, time.Now()) +
		", and nothing has changed since"
}

// repeatRefusal keeps a flaky check from being retried until it passes, unless the user says so.
func repeatRefusal(last *proof.Failure, request Request) error {
	again := "git discern done --rerun"
	if request.CI {
		again += " --ci"
	}
	return result.Errorf(slugUnchangedTreeRerun, "%s", DescribeRepeat(last)).
		Hint("See that run, and commit a fix.", text.Command("git", "discern", "progress", last.Handle)).
		Hint("If the cause lay outside the commit, run the gate again.", again)
}
