package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-discern/git-discern-worktree/internal/hooks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (c commands) declareProbe() {
	c.effect(c.Command("probe", "Prove that HEAD passes the gate in a fresh worktree, and remove that again."),
		func(r *run) (verb.Report, error) {
			return (&probe{run: r, probeData: probeData{Head: r.project.Here.Head}}).carryOut()
		})
}

type probeData struct {
	Head   string `json:"head"`
	Proven bool   `json:"worktree_proven"`
	// FailedStage is "setup", "gate" or "teardown".
	FailedStage string    `json:"failed_stage,omitempty"`
	Lacked      []lacking `json:"lacked,omitempty"`
}

type probe struct {
	*run
	probeData
	config *config.Config
}

func (p *probe) lockPath() string { return p.project.LockPath("probe") }

func (p *probe) carryOut() (verb.Report, error) {
	if err := p.prepare(); err != nil {
		return verb.Report{}, err
	}
	start := startOptions{from: p.Head, title: "Probe", ownerLock: p.lockPath()}
	if p.DryRun() {
		w, plan, err := start.create(p.run)
		if err != nil {
			return verb.Report{}, err
		}
		return verb.Preview("Probe "+git.ShortID(p.Head),
			append(plan, p.gateAction(w.checkout), p.discardAction(w.checkout))), nil
	}
	turn, err := lock.Take(p.ctx, p.lockPath(), p.Command, func(string) error {
		p.Progress("waiting for another probe")
		return nil
	})
	if err != nil {
		return verb.Report{}, err
	}
	defer turn.Release()
	if err := p.clearKilled(); err != nil {
		return verb.Report{}, err
	}
	w, _, err := start.create(p.run)
	if err != nil {
		return verb.Report{}, p.explain("setup", err, p.findLacking(""))
	}
	p.warnOfLackingHooks(w.checkout)
	// The jobs may make a folder of the same name as one that they needed.
	lacked := p.findLacking(w.checkout.Path)
	gateErr := p.Execute(p.ctx, []verb.Action{p.gateAction(w.checkout)})
	p.Proven = gateErr == nil
	teardownErr := p.tearDown(w)
	switch {
	case gateErr != nil && teardownErr != nil:
		p.Warn(teardownErr.Error())
		return verb.Report{}, p.explain("gate", gateErr, lacked).Hint(clearAdvice, ours("prune"))
	case gateErr != nil:
		return verb.Report{}, p.explain("gate", gateErr, lacked)
	case teardownErr != nil:
		// Every task would leave the same behind.
		failure := verb.Explain(teardownErr)
		p.FailedStage, failure.Hints = "teardown", nil
		failure.Message, failure.Data = "the gate passed, but the probe could not be torn down: "+failure.Message, p.probeData
		return verb.Report{}, failure.Hint(clearAdvice, ours("prune"))
	}
	for _, item := range lacked {
		if filepath.Base(item.Path) == "node_modules" && project.Within(p.project.Home(), w.checkout.Path) {
			p.Warn("the probe had no " + item.Path + ", and Node may have used the main checkout's, which lies above it. To give each worktree its own: " + item.Line)
		}
	}
	return say(p.probeData, git.ShortID(p.Head)+" passes the gate in a fresh worktree."), nil
}

// warnOfLackingHooks tells that a new task would run no git hooks.
func (p *probe) warnOfLackingHooks(scratch project.Checkout) {
	usedHere, err := p.project.HooksDir()
	if err != nil {
		return
	}
	if folder := hooks.LackedFolder(p.project, usedHere, scratch); folder != "" {
		p.Warn("no git hook runs in a fresh worktree, which lacks core.hooksPath " + folder + ". " + hooks.LackingAdvice)
	}
}

const clearAdvice = "When the cause is mended, clear what the probe left."

func (p *probe) prepare() (err error) {
	if err := verb.RequireInstalled("gate"); err != nil {
		return err
	}
	if p.Head == "" {
		return result.Errorf(result.PreconditionFailed, "there is no commit to probe").
			Hint("Stage what belongs in the first one, and make it.", "git commit --allow-empty -m 'Initial commit'")
	}
	if p.config, err = p.configAt(p.Head); err != nil || p.project.Here.Path == "" {
		return err
	}
	changes, err := p.project.Git.Changes()
	if len(changes) > 0 {
		p.Warn("the probe has only what is committed, and not your changes to " + text.List(git.Paths(changes), 5))
	}
	return err
}

// clearKilled removes the worktrees of earlier probes. We hold the turn, so none of them lives.
func (p *probe) clearKilled() error {
	checkouts, err := p.project.Checkouts()
	for _, checkout := range checkouts {
		// The lock comes first: a maker records the owner before it lets go.
		if !task.IsBusy(p.project, checkout.Name()) && task.IsTemporaryOf(checkout, p.lockPath()) {
			action := p.discardAction(checkout)
			action.Advisory = true
			err = cmp.Or(err, p.Execute(p.ctx, []verb.Action{action}))
		}
	}
	return err
}

func (p *probe) gateAction(scratch project.Checkout) verb.Action {
	return verb.Action{Kind: "gate", Label: "gate", Note: "in the fresh worktree", Do: func() error {
		// The gate takes the worktree's lock itself.
		p.releaseLocks()
		// Checkpoints ask about a change, and nobody is there to answer.
		answer, err := p.Spawn(p.ctx, scratch.Path, "gate", "done", "--ci")
		if answer.Get("data.failed_stage").Str != "tree_drift" {
			return err
		}
		// The gate's advice is about edits that are about to go.
		failure := result.Errorf(result.GateFailed, "%v", err)
		if answer.Get(`actions.#(argv.#(=="prepare"))`).Exists() {
			return failure.Hint("Run the fixers here, and commit what they change.", "git discern prepare")
		}
		return failure.Hint("List in .gitignore what the jobs make. One that rewrites tracked files belongs in the fix stage.", "")
	}}
}

func (p *probe) tearDown(w *newWorktree) error {
	err := p.Execute(context.WithoutCancel(p.ctx), []verb.Action{p.discardAction(w.checkout)})
	for _, folder := range w.madeFolders {
		// This fails, rightly, if a task has moved in meanwhile.
		_ = os.Remove(folder)
	}
	return err
}

func (p *probe) explain(stage string, err error, lacked []lacking) *result.Error {
	failure := verb.Explain(err)
	p.FailedStage, failure.Data = stage, &p.probeData
	if stage == "setup" && (failure.Diagnostics != nil || p.ctx.Err() != nil) {
		// Start's last words are about a task. Only a command to clear up is of use here.
		failure.Hints = slices.DeleteFunc(failure.Hints, func(hint result.Hint) bool { return hint.Command == "" })
	}
	if p.ctx.Err() != nil {
		return probeAgain(failure, "The probe has no verdict. Try it again.")
	}
	what := map[string]string{"setup": "a fresh worktree could not be set up",
		"gate": "the gate failed in a fresh worktree"}[stage]
	failure.Message = what + "\n" + failure.Message
	if failure.Diagnostics == nil {
		return failure
	}
	output := failure.Message
	for i, diagnostic := range failure.Diagnostics {
		// That command would have to run in the worktree, which is gone.
		failure.Hints = slices.DeleteFunc(failure.Hints,
			func(hint result.Hint) bool { return hint.Command == diagnostic.ReproduceCmd })
		failure.Diagnostics[i].ReproduceCmd, output = ours("probe"), output+"\n"+diagnostic.Output
	}
	p.Lacked = lacked
	failure.Hints = append(failure.Hints, lackAdvice(lacked, output, p.project.Home())...)
	return probeAgain(failure, "When you have committed a fix, try it again.")
}

// probeAgain adds a hint with an ID of its own, by which `setup done` knows to leave it out.
func probeAgain(failure *result.Error, advice string) *result.Error {
	failure.Hints = append(failure.Hints, result.Hint{ID: "probe-again", Text: advice, Command: ours("probe")})
	return failure
}
