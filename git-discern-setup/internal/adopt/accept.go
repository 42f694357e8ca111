package adopt

import (
	"context"

	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Acceptance is the plan of `setup accept`. It leaves out what an earlier, interrupted call has done.
type Acceptance struct {
	checkout *Checkout
	// Steps is empty if the setup has landed already.
	Steps []Step
}

// PlanAccept refuses a setup that is not proven.
func (c *Checkout) PlanAccept(ctx context.Context) (*Acceptance, error) {
	p, plan := c.Project, &Acceptance{checkout: c}
	landed, err := hasLanded(c.State)
	switch {
	case err != nil:
		return nil, err
	case c.Branch.ID == "" && p.Config.Meta.Bootstrapped && c.Progress.Next.Text == "":
		return plan, nil
	case c.OnBranch() && p.Config.Repository.Landing == config.LandPullRequest:
		return nil, c.notNextStep("this project lands by pull request, and setup accept moves only the local trunk")
	case !landed && !c.Progress.Proven:
		return nil, c.notNextStep("there is no proven setup to land in this checkout")
	}
	add := func(step Step) { plan.Steps = append(plan.Steps, step) }
	if interrupted, _ := landing.UnderWay(p); !landed || interrupted != nil && interrupted.Head == c.Branch.ID {
		add(Step{Kind: "git", Label: stepAccept, Note: adoption.Branch + " on " + c.Trunk.Name})
	}
	if c.OnBranch() {
		add(Step{Kind: "git", Label: stepSwitch, Note: "back to " + c.Trunk.Name})
	}
	// If the trunk has moved, its dependencies may not be those that setup done installed.
	if c.hasEnsure() && c.trunkMayHaveMoved(ctx) {
		add(Step{Kind: "repository-ensure", Label: stepEnsure, Note: "in the main checkout", Advisory: true})
	}
	add(Step{Kind: "git", Label: stepDelete, Note: "the branch " + adoption.Branch})
	return plan, nil
}

// hasLanded is true between the trunk's move and the deletion of the setup's branch.
func hasLanded(s state.State) (bool, error) {
	meta := s.Project.Config.Meta
	if s.Branch.ID == "" || s.Trunk.Local.ID == "" || !meta.Bootstrapped || meta.Unproven {
		return false, nil
	}
	// A squash or a rebase puts other commits on the trunk than the branch's.
	originals, err := trunk.Originals(s.Project.Git, s.Trunk.Local.ID)
	if err != nil || originals[s.Branch.ID] != "" {
		return err == nil, err
	}
	return s.Project.Git.Contains(s.Trunk.Local.ID, s.Branch.ID)
}

func (c *Checkout) trunkMayHaveMoved(ctx context.Context) bool {
	forkPoint, _ := c.Project.Git.MergeBase(ctx, c.Branch.ID, c.Trunk.Local.ID)
	return forkPoint != c.Trunk.Local.ID
}

// Do carries out one of the plan's steps.
func (a *Acceptance) Do(ctx context.Context, step Step) error {
	c := a.checkout
	switch step.Label {
	case stepAccept:
		// This command is the owner's, so to run it is to say yes.
		_, err := c.tools.Spawn(ctx, c.root(), "accept", "--confirmed")
		return err
	case stepSwitch:
		return c.writer().Switch(c.Trunk.Name)
	case stepEnsure:
		return c.runEnsure(ctx)
	}
	if err := landing.Withdraw(c.Project.Here); err != nil {
		return err
	}
	if err := adoption.ForgetProbe(c.Project.Here); err != nil {
		return err
	}
	return c.writer().DeleteBranch(adoption.Branch, c.Branch.ID)
}

// Abandon is for a failed step. It takes a setup that has not landed out of the queue, from where it
// could land without the switch back, and returns the error to report.
func (a *Acceptance) Abandon(cause error) error {
	c, failure := a.checkout, verb.Explain(cause)
	now, err := state.Observe(c.Project)
	if err != nil {
		return failure
	}
	if landed, _ := hasLanded(now); landed {
		failure.Slug, failure.Hints = result.PartialAcceptance, nil
		failure.Message = "the setup has landed, but the rest did not finish: " + failure.Message
		return failure.Hint("When the cause is mended, finish it.", state.SetupCommand("accept"))
	}
	if failure.Slug == result.Conflict || len(failure.Diagnostics) > 0 {
		// Accept's own advice is for a task's worktree.
		failure.Hints = nil
		failure.Hint("Merge the trunk here, mend what fails, and commit.",
			text.Command("git", "merge", "--ff", c.Trunk.Local.Name))
		failure.Hint("Then prove it again.", state.SetupCommand("done"))
	}
	if err := landing.Withdraw(c.Project.Here); err != nil {
		c.tools.Warn(err.Error())
	}
	return failure
}
