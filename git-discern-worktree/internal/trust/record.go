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
	if untrusted := err != nil || metadata.Untrusted; untrusted {
		return nil
	}
	if metadata.Untrusted, err = IsForeign(p, commit); err != nil || !metadata.Untrusted {
		return err
	}
	return metadata.Write(checkout)
}

// GrantStep records the owner's trust. If the branch has settings of its own, the worktree is not ready
// until they are applied.
func GrantStep(checkout project.Checkout, hasOwnSettings bool) plan.Step {
	note := cmp.Or(checkout.Branch, checkout.Name())
	return plan.Step{Kind: "task-metadata", Label: "trust", Note: note, Effect: grant{checkout, hasOwnSettings}}
}

type grant struct {
	checkout       project.Checkout
	hasOwnSettings bool
}

func (g grant) Apply(context.Context) error {
	if g.hasOwnSettings {
		if err := task.MarkNotReady(g.checkout); err != nil {
			return err
		}
	}
	metadata, err := task.ReadMetadata(g.checkout)
	if err != nil {
		// The damaged record is replaced, or the task would stay untrusted for good.
		metadata.CreatedFrom = &task.Origin{Ref: cmp.Or(g.checkout.Branch, "HEAD"), Commit: g.checkout.Head}
	}
	metadata.Untrusted = false
	return metadata.Write(g.checkout)
}
