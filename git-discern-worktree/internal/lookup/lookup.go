// Package lookup finds the task that a user names, be it live, parked or removed.
package lookup

import (
	"strings"

	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// Finder looks among the tasks of one project.
type Finder struct {
	Project *project.Project
	// Warn is told of records that cannot be read.
	Warn func(message string)
}

// Checkout is task.Find, and says so if the name is that of a task which was parked or removed.
func (f Finder) Checkout(name string) (project.Checkout, error) {
	checkout, err := task.Find(f.Project, name)
	if err == nil || verb.Explain(err).Slug != result.UnknownTarget {
		return checkout, err
	}
	if failure := f.ExplainRemoved(name); failure != nil {
		return checkout, failure
	}
	return checkout, err
}

// Folder is Checkout for a command that needs the files, and refuses a checkout whose folder is gone.
func (f Finder) Folder(name string) (project.Checkout, error) {
	checkout, err := f.Checkout(name)
	if err != nil {
		return checkout, err
	}
	return checkout, RequireFolder(f.Project, checkout)
}

// RequireFolder refuses a worktree whose folder is missing, or no longer leads to this repository.
func RequireFolder(p *project.Project, checkout project.Checkout) error {
	if checkout.Linked() {
		return nil
	}
	failure := result.Errorf(result.PreconditionFailed, "%s is missing, or has lost its link to this repository",
		checkout.Path)
	failure.Hints = append(failure.Hints, p.LinkAdvice(checkout))
	return failure
}

// RequireTask refuses the main checkout. Name is what the user called it, and command is what they asked for.
func RequireTask(checkout project.Checkout, name, command string) error {
	if !checkout.Main {
		return nil
	}
	if name == "" || name == "." {
		name = "this"
	}
	return result.Errorf(result.PreconditionFailed, "%s is the main checkout, and %s is only for a task's worktree",
		name, command).
		Hint("Name a task.", "git worktree list")
}

func ambiguous(name string, ids []string, listing string) error {
	return result.Errorf(result.Ambiguous, "%q could be any of %s", name, strings.Join(ids, ", ")).
		Hint("Give the whole id. To see which is which:", listing)
}

func (f Finder) namesOfLive(checkout project.Checkout) task.Names {
	metadata, _ := task.ReadMetadata(checkout)
	return task.Names{ID: task.ID(f.Project, checkout), Branch: checkout.Branch, Path: checkout.Path,
		Title: metadata.Title}
}
