package prune

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// planOrphans is for the resources of worktrees that git no longer knows.
func (p Pruner) planOrphans(found *Plan) {
	for _, orphan := range p.Resources.Orphans() {
		if orphan.KeptBecause != "" {
			found.keep(orphan.Handle, orphan.KeptBecause, orphan.Command)
		} else {
			found.add(orphan.Destroy)
		}
	}
}

// planReappeared is for the paths of removed worktrees that something has made again.
func (p Pruner) planReappeared(found *Plan) {
	const but = "this removed path is back, but "
	for _, back := range task.FindReappeared(p.Project, p.Remover.Checkouts) {
		if back.BlockedReason != "" {
			found.keep(back.Path, but+back.BlockedReason, text.Command("ls", "-lA", back.Path))
			continue
		}
		if failure := removal.ObstacleToClear(back.Path); failure != nil {
			found.keep(back.Path, but+failure.Message, failure.Hints[0].Command)
			continue
		}
		found.add(plan.Step{
			Kind: "git", Label: "clear", Note: back.Path + ", which came back; saves it",
			Effect: clearReappeared{p.Project, p.Remover, back},
		})
	}
}

// clearReappeared moves a path into the recovery folder, unless it has changed since it was shown.
type clearReappeared struct {
	project *project.Project
	remover *removal.Remover
	shown   task.Reappeared
}

func (c clearReappeared) Apply(ctx context.Context) error {
	checkouts, err := c.project.Checkouts()
	if err != nil {
		return err
	}
	isAsShown := func(now task.Reappeared) bool { return reflect.DeepEqual(now, c.shown) }
	if !slices.ContainsFunc(task.FindReappeared(c.project, checkouts), isAsShown) {
		return result.Errorf(result.PreconditionFailed, "%s has changed meanwhile, and stays", c.shown.Path).
			Hint("Close the program that writes there, and look again.", cmdline.Worktree("prune", "--dry-run"))
	}
	_, err = c.remover.Clear(ctx, c.shown.Path)
	return err
}

// planExpired is for what removals saved more than 30 days ago.
func (p Pruner) planExpired(found *Plan) {
	for _, saved := range p.Finder.Saved() {
		isRecent := time.Since(saved.RemovedAt) <= recovery.KeptFor
		if isRecent || saved.IsParked() || files.Exists(saved.Journal(p.Project)) {
			continue
		}
		size, age := text.Size(files.Size(saved.Folder(p.Project))), text.Ago(saved.RemovedAt, time.Now())
		found.add(plan.Step{
			Kind: "git", Label: "expire", Note: fmt.Sprintf("%s saved from %s, %s", size, saved.ID, age),
			Effect: expire{p.Project, saved},
		})
	}
}

type expire struct {
	project *project.Project
	saved   *recovery.Record
}

func (e expire) Apply(ctx context.Context) error { return e.saved.Forget(ctx, e.project) }

func (p Pruner) measureSaved(r *Result) {
	r.Recoveries, r.RecoveryBytes, r.InstallStore = 0, 0, nil
	if usage := p.store().Usage(); usage.Entries > 0 {
		r.InstallStore = &usage
	}
	for _, saved := range p.Finder.Saved() {
		// Of one that was restored, only the files that it displaced are left.
		if size := files.Size(saved.Folder(p.Project)); size > 0 || !saved.Restored {
			r.Recoveries, r.RecoveryBytes = r.Recoveries+1, r.RecoveryBytes+size
		}
	}
}
