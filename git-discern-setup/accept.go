package main

import (
	"errors"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type acceptData struct {
	Trunk string `json:"trunk"`
	// Head is the setup's last commit, and Commit the trunk's tip.
	Head   string `json:"head"`
	Commit string `json:"commit"`
}

func (r *run) accept() (verb.Report, error) {
	if err := r.enter(); err != nil {
		return verb.Report{}, err
	}
	landed, err := r.hasLanded()
	if err != nil {
		return verb.Report{}, err
	}
	switch {
	case r.branch.ID == "" && r.project.Config.Meta.Bootstrapped && r.progress.Next.Text == "":
		return r.report("Setup has already landed", nil), nil
	case r.onBranch() && r.project.Config.Repository.Landing == config.LandPullRequest:
		return verb.Report{}, r.outOfTurn("this project lands by pull request, and setup accept moves only the local trunk")
	case !landed && !r.progress.Proven:
		return verb.Report{}, r.outOfTurn("there is no proven setup to land in this checkout")
	}
	data := acceptData{Trunk: r.trunk.Name, Head: r.branch.ID}
	actions := r.acceptActions(landed)
	if r.DryRun() {
		return verb.Preview("Land the setup", actions), nil
	}
	if err := r.Execute(r.ctx, actions); err != nil {
		return verb.Report{}, r.explainUnfinished(err)
	}
	if data.Commit, err = r.project.Git.Head(); err != nil {
		return verb.Report{}, err
	}
	hints := []result.Hint{{ID: "start-task", Text: "Give each new task a worktree of its own.", Command: "git discern start"}}
	message := "Landed the setup on " + data.Trunk + ", and switched back to it"
	return titled(message, data, hints), nil
}

// hasLanded is true between the trunk's move and the end of setup accept.
func (r *run) hasLanded() (bool, error) {
	meta := r.project.Config.Meta
	if r.branch.ID == "" || r.trunk.Local.ID == "" || !meta.Bootstrapped || meta.Unproven {
		return false, nil
	}
	return r.project.Git.Contains(r.trunk.Local.ID, r.branch.ID)
}

// acceptActions leaves out what an earlier, interrupted call has done.
func (r *run) acceptActions(landed bool) (actions []verb.Action) {
	here, head := r.project.Here, r.branch.ID
	if interrupted, _ := landing.UnderWay(r.project); !landed || interrupted != nil && interrupted.Head == head {
		actions = append(actions, verb.Action{Kind: "git", Label: "accept", Note: adoption.Branch + " on " + r.trunk.Name, Do: func() error {
			// This command is the owner's, so to run it is to say yes.
			_, err := r.Spawn(r.ctx, here.Path, "accept", "--confirmed")
			return err
		}})
	}
	if r.onBranch() {
		actions = append(actions, verb.Action{Kind: "git", Label: "switch", Note: "back to " + r.trunk.Name, Do: func() error { return r.switchTo(r.trunk.Name) }})
	}
	if len(r.project.Config.Repository.Ensure) > 0 && r.trunk.Local.ID != r.forkPoint() {
		// The trunk had moved, so its dependencies may not be those that setup done installed.
		actions = append(actions, verb.Action{Kind: "repository-ensure", Label: "ensure", Note: "in the main checkout", Advisory: true, Do: r.ensure})
	}
	return append(actions, verb.Action{Kind: "git", Label: "delete", Note: "the branch " + adoption.Branch, Do: func() error {
		if err := errors.Join(landing.Withdraw(here), adoption.ForgetProbe(here)); err != nil {
			return err
		}
		return r.deleteBranch(head)
	}})
}

// forkPoint is empty if git cannot tell.
func (r *run) forkPoint() string {
	commit, _ := git.Line(r.project.Git.Read("merge-base", r.branch.ID, r.trunk.Local.ID))
	return commit
}

func (r *run) explainUnfinished(cause error) error {
	failure := verb.Explain(cause)
	if r.observe() != nil {
		return failure
	}
	if landed, _ := r.hasLanded(); landed {
		failure.Slug, failure.Message, failure.Hints = result.PartialAcceptance, "the setup has landed, but the rest did not finish: "+failure.Message, nil
		return failure.Hint("When the cause is mended, finish it.", ours("accept"))
	}
	if failure.Slug == result.Conflict || len(failure.Diagnostics) > 0 {
		// Accept's own advice is for a task's worktree.
		failure.Hints = nil
		failure.Hint("Merge the trunk here, mend what fails, and commit.", text.Command("git", "merge", r.trunk.Local.Name)).Hint("Then prove it again.", ours("done"))
	}
	// From the queue it could land without the switch back.
	if err := landing.Withdraw(r.project.Here); err != nil {
		r.Warn(err.Error())
	}
	return failure
}
