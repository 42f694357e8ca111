package prune

import (
	"context"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
)

// planSetupBranch is for the branch of a setup that landed without `setup accept`, as one does by a pull request.
func (p Pruner) planSetupBranch(ctx context.Context, found *Plan, t trunk.Trunk, refs map[string]git.Ref) {
	branch := refs[git.Heads+adoption.Branch]
	if branch.ID == "" || t.Name == adoption.Branch || len(t.Tips()) == 0 {
		return
	}
	// While the config here is not the finished one, the advice on what is left to do goes by that branch.
	if meta := p.Project.Config.Meta; !meta.Bootstrapped || meta.Unproven {
		return
	}
	if project.Holder(p.Remover.Checkouts, adoption.Branch) == nil && p.hasLanded(ctx, branch.ID, t) {
		found.add(plan.Step{
			Kind: "git", Label: "delete", Effect: deleteSetupBranch{p.Project, branch.ID},
			Note: "the branch " + adoption.Branch + " (" + git.ShortID(branch.ID) + "), which has landed",
		})
	}
}

// deleteSetupBranch refuses a branch that has moved or has been checked out since the plan was made.
type deleteSetupBranch struct {
	project *project.Project
	head    string
}

func (d deleteSetupBranch) Apply(ctx context.Context) error {
	checkouts, err := d.project.Checkouts()
	if err != nil {
		return err
	}
	if holder := project.Holder(checkouts, adoption.Branch); holder != nil {
		return result.Errorf(result.PreconditionFailed, "%s is checked out in %s, and stays", adoption.Branch,
			holder.Path).Hint("Switch that checkout to another branch first.", holder.GitCommand("status"))
	}
	return removal.DeleteBranch(ctx, d.project.Repo(), adoption.Branch, d.head)
}
