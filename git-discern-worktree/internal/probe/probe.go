// Package probe proves that a commit passes the gate in a fresh worktree, and says what that worktree lacked if not.
package probe

import (
	"context"
	"path/filepath"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/create"
	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/git-discern-worktree/internal/install"
	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/installed"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const (
	lockName    = "probe"
	clearAdvice = "When the cause is mended, clear what the probe left."
)

// The values of Result.FailedStage.
const (
	stageSetup    = "setup"
	stageGate     = "gate"
	stageTeardown = "teardown"
)

// Prober probes the commit of the checkout in which the project was opened.
type Prober struct {
	Project *project.Project
	Runner  plan.Runner
	Locks   *locks.Set
	Creator create.Creator
	Remover *removal.Remover
	// Spawn runs another verb in dir, and returns its envelope.
	Spawn func(ctx context.Context, dir, verb string, args ...string) (gjson.Result, error)
}

// Result is the probe's verdict.
type Result struct {
	Head        string    `json:"head"`
	Proven      bool      `json:"worktree_proven"`
	FailedStage string    `json:"failed_stage,omitempty"`
	Lacked      []Lacking `json:"lacked,omitempty"`
	// Installs are set for a probe that passed.
	Installs []install.Outcome `json:"installs,omitempty"`
}

// Plan is for a dry run.
func (p Prober) Plan(ctx context.Context) ([]plan.Step, error) {
	if _, err := p.prepare(); err != nil {
		return nil, err
	}
	d, err := p.start(ctx)
	if err != nil {
		return nil, err
	}
	return append(d.Steps, p.gateStep(d.Checkout), p.Remover.DiscardStep(d.Checkout, false)), nil
}

// Run makes the worktree, runs the gate in it, and removes it whatever the gate says.
func (p Prober) Run(ctx context.Context) (Result, error) {
	c, err := p.prepare()
	if err != nil {
		return Result{}, err
	}
	turn, err := p.Locks.Wait(ctx, lockName, "waiting for another probe")
	if err != nil {
		return Result{}, err
	}
	defer turn.Release()
	if err := p.clearKilled(ctx); err != nil {
		return Result{}, err
	}
	d, err := p.start(ctx)
	if err != nil {
		return Result{}, p.explain(ctx, stageSetup, err, findLacking(p.Project, c, ""))
	}
	p.warnOfLackingHooks(d.Checkout)
	p.warnOfIdleInputs(d.Checkout, c)
	// This comes before the gate, whose jobs may make a folder of the same name as one that they needed.
	lacked := findLacking(p.Project, c, d.Checkout.Path)
	gateErr := plan.Run(ctx, p.Runner, p.gateStep(d.Checkout))
	teardownErr := plan.Run(context.WithoutCancel(ctx), p.Runner, p.Remover.DiscardStep(d.Checkout, false))
	d.RemoveEmptyFolders()
	switch {
	case gateErr != nil && teardownErr != nil:
		p.Runner.Warn(teardownErr.Error())
		return Result{}, p.explain(ctx, stageGate, gateErr, lacked).Hint(clearAdvice, cmdline.Worktree("prune"))
	case gateErr != nil:
		return Result{}, p.explain(ctx, stageGate, gateErr, lacked)
	case teardownErr != nil:
		return Result{}, p.explainTeardown(teardownErr)
	}
	p.warnOfBorrowedModules(d.Checkout, lacked)
	return Result{Head: p.Project.Here.Head, Proven: true, Installs: d.Setup.Outcome.Installs}, nil
}

// prepare refuses a probe that cannot run, and returns the config of the commit.
func (p Prober) prepare() (*config.Config, error) {
	if err := verb.RequireInstalled("gate"); err != nil {
		return nil, err
	}
	here := p.Project.Here
	if here.Head == "" {
		return nil, result.Errorf(result.PreconditionFailed, "there is no commit to probe").
			Hint("Stage what belongs in the first one, and make it.", "git commit --allow-empty -m 'Initial commit'")
	}
	if refusal := task.RefuseQuarantined(p.Project, here); refusal != nil {
		return nil, refusal
	}
	c, err := trust.ConfigAt(p.Project, here.Head)
	if err != nil || here.Path == "" {
		return c, err
	}
	changes, err := p.Project.Git.Changes()
	if len(changes) > 0 {
		p.Runner.Warn("the probe has only what is committed, and not your changes to " +
			text.List(git.Paths(changes), 5))
	}
	return c, err
}

func (p Prober) start(ctx context.Context) (*create.Draft, error) {
	request := create.Request{From: p.Project.Here.Head, Title: "Probe", OwnerLock: p.Project.LockPath(lockName)}
	creator := p.Creator
	creator.Provisioner.InstallMode = install.Prove
	return creator.Start(ctx, request)
}

// clearKilled removes the worktrees of earlier probes. This run holds the probe lock, so none of those lives.
func (p Prober) clearKilled(ctx context.Context) error {
	checkouts, err := p.Project.Checkouts()
	if err != nil {
		return err
	}
	for _, checkout := range checkouts {
		// The worktree's lock is asked first, since its maker records the owner before letting go of that.
		if task.IsBusy(p.Project, checkout.Name()) || !task.IsTemporaryOf(checkout, p.Project.LockPath(lockName)) {
			continue
		}
		if err := plan.Run(ctx, p.Runner, p.Remover.DiscardStep(checkout, true)); err != nil {
			return err
		}
	}
	return nil
}

// warnOfLackingHooks tells that a new task would run no git hooks.
func (p Prober) warnOfLackingHooks(scratch project.Checkout) {
	usedHere, err := p.Project.HooksDir()
	if err != nil {
		return
	}
	if folder := hooks.LackedFolder(p.Project, usedHere, scratch); folder != "" {
		p.Runner.Warn("no git hook runs in a fresh worktree, which lacks core.hooksPath " + folder + ". " +
			hooks.LackingAdvice)
	}
}

func (p Prober) warnOfIdleInputs(scratch project.Checkout, c *config.Config) {
	for _, declared := range c.Worktree.Installs {
		// The install has just read the same inputs.
		idle, _ := installed.IdleInputs(scratch.Path, declared)
		for _, input := range idle {
			p.Runner.Warn("the input " + input + " of install " + declared.Name +
				" matches no file in a fresh worktree")
		}
	}
}

// warnOfBorrowedModules is for a probe inside the main checkout, where Node finds that checkout's packages.
func (p Prober) warnOfBorrowedModules(scratch project.Checkout, lacked []Lacking) {
	for _, item := range lacked {
		if filepath.Base(item.Path) == "node_modules" && project.Within(p.Project.Home(), scratch.Path) {
			p.Runner.Warn("the probe had no " + item.Path + ", and Node may have used the main checkout's, " +
				"which lies above it. To give each worktree its own: " + item.Line)
		}
	}
}

func (p Prober) gateStep(scratch project.Checkout) plan.Step {
	return plan.Step{Kind: "gate", Label: "gate", Note: "in the fresh worktree", Effect: runGate{p, scratch.Path}}
}

type runGate struct {
	prober Prober
	dir    string
}

func (g runGate) Apply(ctx context.Context) error {
	// The gate takes the worktree's lock itself.
	g.prober.Locks.ReleaseWorktrees()
	// With --ci no checkpoint asks about the change, which nobody is there to answer for.
	answer, err := g.prober.Spawn(ctx, g.dir, "gate", "done", "--ci")
	if stage := answer.Get("data.failed_stage").Str; stage != "tree_drift" && stage != "generated_drift" {
		return err
	}
	// The gate's own advice is about edits that go with the worktree.
	failure := result.Errorf(result.GateFailed, "%w", err)
	if answer.Get(`actions.#(argv.#(=="prepare"))`).Exists() {
		return failure.Hint("Run the fixers here, and commit what they change.", "git discern prepare")
	}
	return failure.Hint("List in .gitignore what the jobs make. "+
		"One that rewrites tracked files belongs in the fix stage.", "")
}
