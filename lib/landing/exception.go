package landing

import (
	"path/filepath"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Exception is a landing without Proof.
type Exception struct {
	Version    int       `json:"version"`
	LandingID  string    `json:"landing_id"`
	Head       string    `json:"head"`
	Reason     string    `json:"reason"`
	Exceptions []Skipped `json:"exceptions"`
	// Checkpoints were "unmet" or "unanswered". The owner has waived them, so nothing is owed.
	Checkpoints []Skipped `json:"checkpoints,omitempty"`
	// ResolvedBy is a commit that contains Head, and has passed every skipped check.
	ResolvedBy string `json:"resolved_by,omitempty"`
}

const exceptionFormat record.Format[Exception] = 1

// Skipped is a check that an exception went without. Its State is "failed", "stale", "unrun" or "removed".
type Skipped struct {
	Check string `json:"check"`
	State string `json:"state"`
}

func exceptionsDir(p *project.Project) string { return filepath.Join(p.StateDir(), "exceptions") }

// Exceptions lists them, oldest first. With an error, it lists those that could be read.
func Exceptions(p *project.Project) ([]*Exception, error) {
	_, all, err := exceptionFormat.ReadAll(exceptionsDir(p))
	return all, err
}

// Write stores the exception.
func (e *Exception) Write(p *project.Project) error {
	e.Version = exceptionFormat.Version()
	return exceptionFormat.Write(filepath.Join(exceptionsDir(p), filepath.Base(e.LandingID)+".json"), *e)
}

// Owes reports whether the check was skipped.
func (e *Exception) Owes(check string) bool {
	return slices.ContainsFunc(e.Exceptions, func(skipped Skipped) bool { return skipped.Check == check })
}

// Advice says how to settle the exception, given the trunk's checkout if it has one.
func (e *Exception) Advice(holder *project.Checkout) result.Hint {
	command := `git -C "$(git discern start --print-path settle)" discern done`
	if holder != nil {
		command = holder.GitCommand("discern", "done", "--rerun")
	}
	return result.Hint{
		ID: "emergency-outstanding", Command: command,
		Text: git.ShortID(e.Head) + " landed without " + text.Count(len(e.Exceptions), "check") +
			" (" + e.Reason + "). A full pass settles that.",
	}
}
