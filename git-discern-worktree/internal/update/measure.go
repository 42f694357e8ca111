package update

import (
	"context"
	"path/filepath"
	"slices"

	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// requireCommitted allows untracked files. Edits are refused, since an aborted merge could not keep them apart.
func requireCommitted(p *project.Project, checkout project.Checkout) error {
	if kind := checkout.Stopped().Kind; kind != "" {
		return result.Errorf(result.PreconditionFailed, "a git %s is under way", kind).
			Hint("Finish or abort it first.", checkout.GitCommand("status"))
	}
	if checkout.Head == "" {
		return result.Errorf(result.PreconditionFailed, "this worktree's branch has no commits").
			Hint("Make the first one.", checkout.GitCommand("commit"))
	}
	changes, err := (git.Client{Dir: checkout.Path}).Changes()
	changes = slices.DeleteFunc(changes, func(change git.Change) bool { return change.Untracked })
	edited := git.Paths(changes)
	if len(edited) == 0 {
		return err
	}
	failure := result.Errorf(result.DirtyWorktree, "there are uncommitted changes to %s", text.List(edited, 6))
	submodules := slices.DeleteFunc(edited, func(path string) bool {
		return !inventory.IsPopulated(filepath.Join(checkout.Path, path))
	})
	if len(submodules) > 0 {
		// To commit a submodule that lags would take the trunk's change to it back.
		return failure.Hint("If a submodule only lags behind an earlier update, bring it along.",
			updateSubmodules(checkout, submodules)).
			Hint("Commit what is your own work.", checkout.GitCommand("status"))
	}
	if advice := task.DirtyAdvice(p, checkout, changes); advice.ID != "commit" {
		failure.Hints = append(failure.Hints, advice)
		return failure
	}
	return failure.Hint("Commit them first.", checkout.GitCommand("commit", "--all"))
}

// measure fills in the plan's counts and its trial merge.
func (u Updater) measure(ctx context.Context, p *Plan) error {
	repo, checkout, r := u.Project.Repo(), p.request.Checkout, &p.Result
	incoming, err := repo.Commits(r.Commit, "^"+checkout.Head)
	if err != nil || len(incoming) == 0 {
		return err
	}
	r.Behind = len(incoming)
	fork, err := repo.MergeBase(ctx, checkout.Head, r.Commit)
	if err != nil {
		return err
	}
	if fork == "" {
		failure := result.Errorf(result.PreconditionFailed, "%s and %s have no commit in common", r.ID, r.From)
		if u.Project.Shallow {
			return failure.Hint("This clone is shallow.", "git fetch --unshallow")
		}
		return failure.Hint("If they do belong together, merge by hand.",
			checkout.GitCommand("merge", "--allow-unrelated-histories", p.merge.ref))
	}
	diffs, err := repo.Compare(ctx,
		git.Comparison{From: fork, To: checkout.Head}, git.Comparison{From: fork, To: r.Commit})
	if err != nil {
		return err
	}
	own, theirs := diffs[0].Changed, diffs[1].Changed
	r.Files, r.Overlap = len(theirs), append(r.Overlap, git.Shared(own, theirs)...)
	// The names are those that the merge itself will use for the sides of a conflict.
	p.Trial, err = git.Client{Dir: checkout.Path}.TryMerge(u.Project.CommonDir, "HEAD", r.Commit)
	if err != nil {
		return err
	}
	// A merge replaces ignored files without a word. Its result tells which,
	// since git may put a file where neither side has one.
	if inTheWay := git.InTheWay(checkout.Path, p.Trial.Changes); len(inTheWay) > 0 {
		return result.Errorf(result.Conflict, "%s would replace untracked or ignored files: %s",
			r.From, text.List(inTheWay, 6)).
			Hint("Move them away first.", checkout.GitCommand("status", "--ignored"))
	}
	return nil
}
