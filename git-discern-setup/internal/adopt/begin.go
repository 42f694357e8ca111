package adopt

import (
	"context"
	"os"
	"path/filepath"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Beginning is the plan of `setup begin`. It leaves out what an earlier, interrupted call has done.
type Beginning struct {
	checkout *Checkout
	Steps    []Step
	// Config is the content of discern.toml, if the plan writes a new one.
	Config string
	edit   adoption.Edit
}

const unfinishedMeta = `
# Setup and refresh keep this part.
[meta]
schema_version = 1
bootstrapped = false
`

// RequireReadyToBegin refuses a checkout from which setup cannot branch.
func (c *Checkout) RequireReadyToBegin() error {
	p := c.Project
	path := filepath.Join(c.root(), config.FileName)
	_, absent := os.Lstat(path)
	switch {
	case p.Here.Head == "":
		return c.noCommitsYet()
	case absent == nil && p.Config.Path == "":
		return result.Errorf(result.PreconditionFailed, "%s is in the way, and is no file that can be read",
			config.FileName).
			Hint("Move it away.", text.Command("mv", path, path+".old"))
	case c.OnBranch() && p.Config.Path == "":
		return c.requireClean("setup commits there")
	case c.OnBranch():
		return nil
	case c.Progress.Next.Text == "":
		return c.notNextStep("this project has a discern.toml, and setup never overwrites one")
	case c.Branch.ID != "":
		return c.notNextStep("the branch " + adoption.Branch + " exists")
	case c.Trunk.Name == "" || len(c.Trunk.Tips()) == 0:
		return result.Errorf(result.NoTrunk, "cannot tell which branch is the trunk").
			Hint("Switch to it, or name it in DISCERN_TRUNK.", "git branch --all")
	case p.Here.Branch != c.Trunk.Name:
		return result.Errorf(slugNotOnTrunk, "setup branches from the trunk, and the main checkout is not on %s",
			c.Trunk.Name).
			Hint("If that is not the trunk, name the right one in DISCERN_TRUNK. Otherwise switch to it.",
				text.Command("git", "switch", c.Trunk.Name))
	}
	return c.requireClean("setup switches it to another branch")
}

func (c *Checkout) noCommitsYet() error {
	failure := result.Errorf(result.NoTrunk, "there are no commits yet, and setup needs one to branch from")
	if len(c.Changes) == 0 {
		return failure.Hint("Make an empty one.", "git commit --allow-empty --message 'Initial commit'")
	}
	failure.Hints = []result.Hint{task.DirtyAdvice(c.Project, c.Project.Here, c.Changes)}
	return failure
}

// PlanBegin commits the proposed config only if the checkout has none of its own.
func (c *Checkout) PlanBegin(proposed string) (*Beginning, error) {
	p, plan := c.Project, &Beginning{checkout: c}
	if p.Config.Path == "" {
		plan.Config = proposed + unfinishedMeta
	}
	if !c.OnBranch() {
		plan.Steps = []Step{{Kind: "git", Label: stepSwitch, Note: "to a new branch " + adoption.Branch}}
	}
	_, committed, err := p.Git.File(p.Here.Head, config.FileName)
	if err != nil || committed && plan.Config == "" {
		return plan, err
	}
	if ignored, _ := p.Git.Ignores(config.FileName); ignored {
		return nil, result.Errorf(result.PreconditionFailed, "git ignores %s, so it cannot be committed",
			config.FileName).
			Hint("Take out the rule that this names.", p.Here.GitCommand("check-ignore", "--verbose", config.FileName))
	}
	if plan.edit, err = adoption.Open(c.root(), config.FileName); err != nil {
		return nil, err
	}
	if plan.edit.Creates {
		plan.edit.New = plan.Config
	}
	plan.Steps = append(plan.Steps, Step{Kind: "git", Label: stepCommit, Note: config.FileName})
	return plan, nil
}

// Do carries out one of the plan's steps.
func (b *Beginning) Do(_ context.Context, step Step) error {
	if step.Label == stepSwitch {
		return b.checkout.writer().Switch(adoption.Branch, "--no-track", "--create")
	}
	return b.checkout.writer().Commit("Configure git discern", b.edit)
}

// Undo goes back to the trunk after a failed step, if this plan left it and has committed nothing.
// It returns the error to report.
func (b *Beginning) Undo(cause error) error {
	before := b.checkout.Project.Here
	now, err := project.Open(before.Path)
	if err != nil || b.checkout.OnBranch() || now.Here.Branch != adoption.Branch || now.Here.Head != before.Head {
		return cause
	}
	writer, failure := b.checkout.writer(), verb.Explain(cause)
	err = writer.Switch(before.Branch)
	if err == nil {
		err = writer.DeleteBranch(adoption.Branch, before.Head)
	}
	if err != nil {
		failure.Message += "\nnot everything could be undone: " + err.Error()
	}
	return failure
}
