package adopt

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/doctor"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// Completion is the plan of `setup done`, with what its steps have found so far.
type Completion struct {
	checkout *Checkout
	Steps    []Step
	// Head is the commit that carries the marker.
	Head string
	// Proven is true once Head has passed in a fresh worktree, which it never does if those are turned off.
	Proven bool
	// Lacked is the probe's list of what the fresh worktree lacked.
	Lacked json.RawMessage

	unproven bool
	// leftovers are our own edits, which a kill left uncommitted.
	leftovers []git.Change
	// beforeMarker is the parent of the marker's commit, once this plan has made that.
	beforeMarker string
}

// PlanDone lists the steps that prove the setup. With unproven, it only marks the setup complete.
// If HEAD is proven already, every step is skipped.
func (c *Checkout) PlanDone(unproven bool) (*Completion, error) {
	if !c.OnBranch() || c.Project.Config.Path == "" {
		return nil, c.notNextStep("there is no setup to finish in this checkout")
	}
	plan := &Completion{checkout: c, unproven: unproven, leftovers: c.ownUncommittedEdits()}
	if err := c.requireClean("only a commit can be proven", git.Paths(plan.leftovers)...); err != nil {
		return nil, err
	}
	worktreesOff := c.Project.Config.WorktreesOff
	if c.Progress.Proven {
		plan.Head, plan.Proven = c.Project.Here.Head, !worktreesOff
	} else if !unproven {
		if err := verb.RequireInstalled("worktree", "gate"); err != nil {
			return nil, err
		}
	}
	add := func(kind, label, note string) {
		step := Step{Kind: kind, Label: label, Note: note}
		switch {
		case c.Progress.Proven:
			step.Skipped, step.Note = true, "already proven"
		// The steps of the kind "git" only write. All others are part of the proof.
		case unproven && kind != "git":
			step.Skipped, step.Note = true, "--unproven"
		case worktreesOff && label == stepProbe:
			step.Skipped, step.Note = true, "features.worktrees is false"
		}
		plan.Steps = append(plan.Steps, step)
	}
	if len(plan.leftovers) > 0 {
		add("git", stepResume, "take back our uncommitted edits of "+strings.Join(git.Paths(plan.leftovers), " and "))
	}
	add("git", stepRefresh, "commit the section for coding agents in "+adoption.AgentsFile)
	add("gate", stepDoctor, "the installation and the config")
	add("git", stepMarker, "commit bootstrapped = true")
	add("gate", stepProbe, "that commit, in a fresh worktree")
	if c.hasEnsure() {
		add("repository-ensure", stepEnsure, "in the main checkout")
	}
	add("gate", stepGate, "in the main checkout")
	return plan, nil
}

// Do carries out one of the plan's steps.
func (d *Completion) Do(ctx context.Context, step Step) error {
	switch c := d.checkout; step.Label {
	case stepResume:
		return c.discard(d.leftovers)
	case stepRefresh:
		return c.commitRefresh()
	case stepDoctor:
		return c.consultDoctor()
	case stepMarker:
		return d.commitMarker()
	case stepProbe:
		return d.probe(ctx)
	case stepEnsure:
		return c.runEnsure(ctx)
	}
	return d.gate(ctx)
}

func (c *Checkout) commitRefresh() error {
	p := c.Project
	// If an earlier try added the section and it is gone, the user has opted out.
	earlier, _ := p.Git.Read("log", "-1", "--format=%H", "-S"+adoption.BeginMarker, "HEAD", "^"+c.Trunk.Local.Name,
		"--")
	if earlier != "" && !adoption.IsManaged(c.root(), p.Config) {
		return nil
	}
	edits, err := adoption.PlanRefresh(c.root(), p.Config)
	if err != nil && verb.Explain(err).Slug == result.PreconditionFailed {
		// A file that is not ours to write is no reason to stay unadopted.
		c.tools.Warn(adoption.AgentsFile + " stays as it is: " + err.Error())
		return nil
	}
	if err != nil || len(edits) == 0 {
		return err
	}
	if err := c.writer().Commit("Tell coding agents how to use git discern", edits...); err != nil {
		return err
	}
	return c.Reload()
}

func (c *Checkout) consultDoctor() error {
	config := c.Project.Config
	installs := c.hasEnsure() || len(config.Worktree.Steps)+len(config.Worktree.Ensure) > 0
	var failed []doctor.Check
	for _, check := range c.tools.Examine(c.Project) {
		// A setup command may install a missing program. The probe will tell.
		mayMend := check.Name == doctor.CommandsCheck && installs
		switch {
		case check.Name == doctor.SetupCheck || check.Status == doctor.OK:
		case check.Status == doctor.Warn || mayMend:
			c.tools.Warn(check.Detail + ". " + check.Fix)
		default:
			failed = append(failed, check)
		}
	}
	if failure := doctor.Failure(failed); failure != nil {
		return failure
	}
	return nil
}

func (d *Completion) probe(ctx context.Context) error {
	answer, err := d.checkout.tools.Spawn(ctx, d.checkout.root(), "worktree", "probe")
	d.Proven, d.Lacked = answer.Get("data.worktree_proven").Bool(), json.RawMessage(answer.Get("data.lacked").Raw)
	if err != nil {
		return err
	}
	return d.requireMarkerCommit(answer.Get("data.head").Str)
}

func (d *Completion) gate(ctx context.Context) error {
	// An earlier failure of this very commit may have had its cause outside it.
	answer, err := d.checkout.tools.Spawn(ctx, d.checkout.root(), "gate", "done", "--rerun")
	if err != nil {
		return err
	}
	if err := d.requireMarkerCommit(answer.Get("data.head").Str); err != nil {
		return err
	}
	return adoption.RecordProbe(d.checkout.Project.Here, d.Head)
}

func (d *Completion) requireMarkerCommit(proven string) error {
	if proven == d.Head {
		return nil
	}
	return result.Errorf(result.GateFailed, "HEAD moved from %s to %s meanwhile", git.ShortID(d.Head),
		git.ShortID(proven)).
		Hint("See what moved it.", "git reflog -5")
}

// probeAgainHint is the ID of the probe's advice to run it again. Here, setup done is what to repeat.
const probeAgainHint = "probe-again"

// Undo takes the marker back after a step has failed or was interrupted, and returns the error to report.
func (d *Completion) Undo(ctx context.Context, failedStep string, cause error) *result.Error {
	failure := verb.Explain(cause)
	if failedStep != "" {
		failure.Message = "setup stopped at " + failedStep + ": " + failure.Message
	}
	if err := d.withdrawMarker(context.WithoutCancel(ctx)); err != nil {
		failure.Message += "\nthe marker could not be taken back, but setup accept will refuse it: " + err.Error()
	}
	d.Head = ""
	interrupted := ctx.Err() != nil
	failure.Hints = slices.DeleteFunc(failure.Hints, func(hint result.Hint) bool {
		// After an interruption, only a command that clears up is of use.
		return hint.ID == probeAgainHint || interrupted && hint.Command == ""
	})
	if interrupted {
		return failure.Hint("Try it again.", state.SetupCommand("done"))
	}
	return failure.Hint("Commit any fix, and try again.", state.SetupCommand("done"))
}
