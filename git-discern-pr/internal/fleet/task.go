package fleet

import (
	"fmt"
	"strings"
	"time"

	"git-discern/git-discern-pr/internal/forge"
	"git-discern/git-discern-pr/internal/remote"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/pullrequest"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Task is a checkout on a branch that may have a pull request.
type Task struct {
	Checkout project.Checkout
	ID       string
	// Branch and Head are the branch's, even while it is being rebased.
	Branch, Head string
	Target       trunk.PushTarget
	// Record is nil if there is none, or it cannot be read.
	Record *pullrequest.Record
	// Follows is set if the branch was made from a pull request. Its Commit may be empty.
	Follows *pullrequest.Source
}

// Task observes one checkout. Its Branch is empty if HEAD is detached.
func (f *Fleet) Task(checkout project.Checkout) Task {
	t := Task{Checkout: checkout, ID: task.ID(f.Project, checkout), Branch: checkout.Branch}
	if t.Branch == "" {
		t.Branch = checkout.Stopped().Branch
	}
	t.Head, t.Target = f.Refs[git.Heads+t.Branch].ID, f.PushTarget(t.Branch)
	// The next answer replaces a damaged record, and the write refuses to replace a newer one.
	t.Record, _ = pullrequest.Read(checkout)
	t.Follows = f.Follows(t.Branch)
	if t.Record != nil && t.Record.Source != nil {
		t.Follows = t.Record.Source
	}
	return t
}

// Follows is the pull ref that a branch tracks, if any. That is known without a worktree too.
func (f *Fleet) Follows(branch string) *pullrequest.Source {
	ref := f.settings["branch."+branch+".merge"]
	if remote.PullNumber(ref) == 0 {
		return nil
	}
	return &pullrequest.Source{Remote: f.Refs[git.Heads+branch].Remote, Ref: ref}
}

// Tasks are all the checkouts with a branch other than the trunk.
func (f *Fleet) Tasks() (tasks []Task, _ error) {
	checkouts, err := f.Project.Checkouts()
	for _, checkout := range checkouts {
		if task.IsTemporary(checkout) {
			continue
		}
		if t := f.Task(checkout); t.Head != "" && t.Branch != f.Trunk.Name {
			tasks = append(tasks, t)
		}
	}
	return tasks, err
}

// Question is what to ask a forge about the task.
func (t Task) Question() forge.Question {
	if t.Follows != nil {
		return forge.Question{Number: remote.PullNumber(t.Follows.Ref)}
	}
	return forge.Question{Branch: t.Target.Branch}
}

// Candidate picks, from the pull requests of branches with the task's name, the open one from the task's own
// repository, or else the newest. A finished one may be that of an earlier branch of the same name.
func (t Task) Candidate(found []forge.PullRequest, from forge.Address) (newest *forge.PullRequest) {
	for i, pr := range found {
		// The number also finds one whose fork has been deleted or renamed.
		known := t.Record != nil && t.Record.Number == pr.Number
		switch {
		case !known && t.Follows == nil && !strings.EqualFold(pr.Repository, from.Path):
		case pr.State == pullrequest.Open:
			return &found[i]
		case newest == nil:
			newest = &found[i]
		}
	}
	return newest
}

// Note stores what a forge has said of the task's pull request.
func (t *Task) Note(pr forge.PullRequest, at time.Time) error {
	var published *pullrequest.Published
	if t.Record != nil && t.Record.Number == pr.Number {
		published = t.Record.Published
	}
	return t.store(pr, at, published)
}

// NotePublished is Note for a pull request that was opened or updated just now.
func (t *Task) NotePublished(pr forge.PullRequest, published pullrequest.Published) error {
	return t.store(pr, time.Now(), &published)
}

func (t *Task) store(pr forge.PullRequest, at time.Time, published *pullrequest.Published) error {
	return t.write(pullrequest.Record{
		Branch: t.Branch, Number: pr.Number, URL: pr.URL, State: pr.State, Draft: pr.Draft, Review: pr.Review,
		Checks: pr.Checks, Base: pr.Base, Commit: pr.Commit, CheckedAt: at.UTC().Truncate(time.Second),
		Source: t.Follows, Published: published,
	})
}

func (t *Task) write(record pullrequest.Record) (err error) {
	if err := record.Write(t.Checkout); err != nil {
		return fmt.Errorf("cannot store the pull request of %s: %w", t.ID, err)
	}
	t.Record, err = pullrequest.Read(t.Checkout)
	return err
}

// NoteHead stores what git alone tells of the task's pull request. What a forge has said of it stays, with its time.
func (t *Task) NoteHead(pull remote.Pull) error {
	if t.Record == nil || t.Record.Number != pull.Number || t.Record.State == "" {
		return t.Note(forge.PullRequest{Number: pull.Number, Commit: pull.Commit}, time.Now())
	}
	record := *t.Record
	if record.Source = t.Follows; record.Commit != pull.Commit {
		record.Commit, record.Checks = pull.Commit, ""
	}
	return t.write(record)
}
