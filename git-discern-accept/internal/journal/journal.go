// Package journal writes the record by which the next run finishes or clears a landing that was killed.
// Only the holder of the landing lock uses it.
package journal

import (
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Journal is one move of the trunk, from before its gate until all is tidy.
type Journal struct {
	landing.Journal
	project *project.Project
}

// New stores nothing until the first Enter.
func New(p *project.Project, trunk string, members []landing.Member) *Journal {
	j := &Journal{project: p}
	j.Trunk = trunk
	j.SetTasks(members)
	return j
}

// Read returns nil if no landing was interrupted.
func Read(p *project.Project) (*Journal, error) {
	stored, err := landing.JournalFormat.Read(landing.JournalPath(p))
	if err != nil {
		return nil, result.Errorf(result.ReadFailed, "cannot read the journal of an interrupted landing: %w", err).
			Hint("Make sure that the trunk's checkout has no changes but yours, then delete the file.",
				text.Command("rm", landing.JournalPath(p)))
	}
	if stored == nil {
		return nil, nil
	}
	return &Journal{*stored, p}, nil
}

// To is the commit that the trunk moves to.
func (j *Journal) To() string { return j.Note.Subject.Commit }

// Enter stores the journal in a phase.
func (j *Journal) Enter(phase string) error {
	j.Version, j.Phase = landing.JournalFormat.Version(), phase
	return landing.JournalFormat.Write(landing.JournalPath(j.project), j.Journal)
}

// Close removes the journal.
func (j *Journal) Close() error { return landing.JournalFormat.Remove(landing.JournalPath(j.project)) }

// FinishCommand finishes this landing. In another task, a plain accept would go on to submit that one.
func (j *Journal) FinishCommand() string {
	if here := j.project.Here; here.Holds(j.Trunk) || here.GitDir == j.GitDir && here.Linked() {
		return "git discern accept"
	}
	return text.Command("git", "-C", j.project.Home(), "discern", "accept", "--target", j.Effort)
}
