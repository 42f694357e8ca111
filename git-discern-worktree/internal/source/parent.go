package source

import (
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Parent is the record for a task that is built on a local branch, at the branch's tip.
// It is nil unless the branch is that of a live or parked task. Shown is what Resolve returned.
func (r Reader) Parent(shown string, t trunk.Trunk, refs map[string]git.Ref) (*task.Parent, error) {
	branch := git.ShortName(shown)
	if shown == "HEAD" || shown == "@" {
		branch = r.Project.Here.Branch
	}
	tip := refs[git.Heads+branch].ID
	if tip == "" || branch == t.Name {
		return nil, nil
	}
	id, metadata, err := r.taskOf(branch)
	if id == "" {
		return nil, err
	}
	recorded := &task.Parent{ID: id, Branch: branch, Title: metadata.Title, Parent: metadata.Parent}
	own, err := OwnCommits(r.Project.Repo(), tip, t)
	if len(own) > 0 {
		recorded.Commits = []string{tip}
	}
	return recorded, err
}

// taskOf finds the live or parked task that has a branch. The id is empty if there is none.
func (r Reader) taskOf(branch string) (id string, _ task.Metadata, _ error) {
	checkouts, err := r.Project.Checkouts()
	if err != nil {
		return "", task.Metadata{}, err
	}
	if holder := project.Holder(checkouts, branch); holder != nil && !holder.Main {
		metadata, err := task.ReadMetadata(*holder)
		if err != nil {
			r.Runner.Warn(err.Error())
		}
		return task.ID(r.Project, *holder), metadata, nil
	}
	parked, err := task.ParkedFormat.Read(task.ParkedPath(r.Project, branch))
	if parked == nil {
		return "", task.Metadata{}, err
	}
	return parked.ID, parked.Task, nil
}

// OwnCommits are those of head that neither the local nor the remote trunk has, newest first.
func OwnCommits(repo git.Client, head string, t trunk.Trunk) ([]string, error) {
	return repo.Commits(slices.Concat([]string{"--topo-order", head, "--not"}, t.Tips())...)
}
