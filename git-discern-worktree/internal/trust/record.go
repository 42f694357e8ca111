package trust

import (
	"cmp"
	"context"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// IsForeign reports a commit that neither the trunk nor a trusted task holds.
func IsForeign(p *project.Project, commit string) (bool, error) {
	return task.IsUntrusted(p, project.Checkout{Worktree: git.Worktree{Head: commit}})
}

// StaysUntrusted judges a task that gets a worktree at head, by the metadata that it brings.
func StaysUntrusted(p *project.Project, metadata task.Metadata, head string) (bool, error) {
	if metadata.Untrusted || metadata.CreatedFrom != nil {
		return metadata.Untrusted, nil
	}
	return IsForeign(p, head)
}

// RevokeIfForeign marks a task as untrusted if the commit that is about to be merged into it is someone else's.
func RevokeIfForeign(p *project.Project, checkout project.Checkout, commit string) error {
	metadata, err := task.ReadMetadata(checkout)
	if damaged := err != nil; damaged || metadata.Quarantined {
		return nil
	}
	if foreign, err := IsForeign(p, commit); err != nil || !foreign {
		return err
	}
	metadata.Untrusted = true
	if metadata.Quarantined, err = HoldsQuarantined(p, commit); err != nil {
		return err
	}
	return metadata.Write(checkout)
}

// HoldsQuarantined reports a commit that shares untrusted history with a pull request:
// with a live or parked task in quarantine, or with a branch that tracks a pull ref.
func HoldsQuarantined(p *project.Project, commit string) (bool, error) {
	checkouts, err := p.Checkouts()
	if err != nil {
		return false, err
	}
	var tips []string
	for _, checkout := range checkouts {
		if checkout.Head != "" && task.IsQuarantined(checkout) {
			tips = append(tips, checkout.Head)
		}
	}
	branches, err := task.PullRequestBranches(p.Repo())
	if err != nil {
		return false, err
	}
	parked, _ := task.ListParked(p, func(string) bool { return true })
	for _, other := range parked {
		if other.Task.Quarantined {
			branches = append(branches, other.Branch)
		}
	}
	for _, branch := range branches {
		if tip, _ := p.Repo().ResolveCommit(context.Background(), git.Heads+branch); tip != "" {
			tips = append(tips, tip)
		}
	}
	if len(tips) == 0 {
		return false, nil
	}
	shared, err := p.Repo().MergeBases(context.Background(), commit, tips...)
	for _, base := range shared {
		if foreign, err := IsForeign(p, base); foreign || err != nil {
			return foreign, err
		}
	}
	return false, err
}

// GrantStep records the owner's trust. If the branch has settings of its own, or was in quarantine,
// the worktree is not ready until its setup has run again.
func GrantStep(checkout project.Checkout, hasOwnSettings bool) plan.Step {
	note := cmp.Or(checkout.Branch, checkout.Name())
	return plan.Step{Kind: "task-metadata", Label: "trust", Note: note, Effect: grant{checkout, hasOwnSettings}}
}

type grant struct {
	checkout       project.Checkout
	hasOwnSettings bool
}

func (g grant) Apply(context.Context) error {
	metadata, err := task.ReadMetadata(g.checkout)
	if g.hasOwnSettings || metadata.Quarantined {
		if err := task.MarkNotReady(g.checkout); err != nil {
			return err
		}
	}
	if err != nil {
		// The damaged record is replaced, or the task would stay untrusted for good.
		metadata.CreatedFrom = &task.Origin{Ref: cmp.Or(g.checkout.Branch, "HEAD"), Commit: g.checkout.Head}
	}
	metadata.Untrusted, metadata.Quarantined = false, false
	return metadata.Write(g.checkout)
}
