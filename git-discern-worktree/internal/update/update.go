// Package update brings a task up to date: with its own remote branch, and then with its parent or the trunk.
// A merge or rebase that fails or is killed is taken back.
package update

import (
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/source"
	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
)

// Updater updates the tasks of one project.
type Updater struct {
	Project     *project.Project
	Runner      plan.Runner
	Source      source.Reader
	Provisioner provision.Provisioner
}

// Request asks for an update of a worktree whose lock the caller holds.
type Request struct {
	Checkout project.Checkout
	// From is taken in once, in place of the task's remote branch and its base.
	From string
	// Onto becomes the task's base, and only its own commits are moved there.
	Onto          string
	Fetch, Rebase bool

	// inOrder is true if the task's parents have just had their turn.
	inOrder bool
}

func (r Request) client() git.Client { return git.Client{Dir: r.Checkout.Path} }

// Result is what an update brings in.
type Result struct {
	ID string `json:"id"`
	Incoming
	// Remote is what the task's own remote branch brings, which comes first.
	Remote  *Incoming    `json:"remote,omitempty"`
	Parents parent.Chain `json:"parents,omitempty"`
	provision.Outcome
}

// Incoming is what one branch or commit brings.
type Incoming struct {
	From   string `json:"from"`
	Commit string `json:"commit"`
	// Behind and Files count what comes in. Overlap is what both sides changed.
	Behind    int      `json:"behind"`
	Files     int      `json:"files"`
	Overlap   []string `json:"overlap"`
	Conflicts []string `json:"conflicts,omitempty"`
	// Replaced counts the task's commits that came from a parent, and give way to what became of them.
	Replaced int `json:"replaced,omitempty"`
	// Rebase is set if the task's branch is rewritten.
	Rebase *Rebase `json:"rebase,omitempty"`
}

// Rebase is a rewriting of the task's branch.
type Rebase struct {
	// Commits is how many of its own the task has afterwards.
	Commits int    `json:"commits"`
	OldHead string `json:"old_head"`
}

// Changes reports whether the task's branch moves.
func (i Incoming) Changes() bool { return i.Behind > 0 || i.Rebase != nil }

// Plan is an update that has been measured.
type Plan struct {
	Result Result
	// Steps are the merges and then the ensure commands. A real run reads those again once it has merged.
	Steps []plan.Step
	// Attempted is set once git has merged, or has met the conflicts in Result.
	Attempted bool

	request Request
	trunk   trunk.Trunk
	refs    map[string]git.Ref
	stack   *stack
	// moves are that of the remote branch, if it has anything new, and then that of the base.
	moves []*move
	// notes are the hints that planning has found cause for.
	notes []result.Hint
}

// Plan finds what would come in, and refuses an update that could lose anything.
func (u Updater) Plan(ctx context.Context, request Request) (*Plan, error) {
	setup, err := u.Provisioner.Open(request.Checkout)
	if err != nil {
		return nil, err
	}
	if err := requireCommitted(u.Project, request.Checkout); err != nil {
		return nil, err
	}
	p := &Plan{request: request, Result: Result{ID: setup.Worktree.Identity.ID, Outcome: setup.Outcome}}
	if p.trunk, p.refs, err = u.readRefs(ctx, request); err != nil {
		return nil, err
	}
	if p.stack, err = u.readStack(ctx, p); err != nil {
		return nil, err
	}
	if err := u.planRemote(p); err != nil {
		return nil, err
	}
	if err := u.planBase(ctx, p); err != nil {
		return nil, err
	}
	if err := u.measure(ctx, p); err != nil {
		return nil, err
	}
	if setup.Worktree.Settings.Trusted() {
		if err := u.requireNoServerForForeign(p); err != nil {
			return nil, err
		}
	}
	for _, m := range p.moves {
		u.equip(m, setup)
		p.Steps = append(p.Steps, m.step(setup))
	}
	p.Steps = append(p.Steps, setup.EnsureSteps(true)...)
	return p, nil
}

// equip says how the move's git is to run the task's hooks.
func (u Updater) equip(m *move, setup *provision.Setup) {
	w := setup.Worktree
	m.client = w.Settings.Git(w.Checkout)
	m.client.Progress = u.Runner.Progress
	m.client.BaseEnv = u.Project.CommandEnviron(w.Checkout, w.Settings.Config, w.Identity).Variables
}

// Forecast is the result with the conflicts that the update would meet.
func (p *Plan) Forecast() Result {
	r := p.Result
	for _, m := range p.moves {
		r.Conflicts = append(slices.Clone(r.Conflicts), m.trial.Conflicts...)
	}
	return r
}

// Notes are what planning has found that the user should know, whether or not the update is run.
func (p *Plan) Notes() []result.Hint { return p.notes }

// Run moves the task, and runs the ensure commands. It returns what the user should look at next.
func (u Updater) Run(ctx context.Context, p *Plan) (_ []result.Hint, err error) {
	for i, m := range p.moves {
		if i > 0 {
			// The plan could only guess at the commit that the first move would make.
			if err := u.measureAgain(ctx, m); err != nil {
				return nil, err
			}
		}
		if err := u.runMove(ctx, p, m); err != nil {
			return nil, err
		}
	}
	if err := p.stack.updateRecord(ctx); err != nil {
		return nil, err
	}
	// The merge may have brought new commands.
	setup, err := u.Provisioner.Open(p.request.Checkout)
	if err != nil {
		return nil, err
	}
	if err := plan.Run(ctx, u.Runner, setup.EnsureSteps(true)...); err != nil {
		return nil, err
	}
	p.Result.Outcome = setup.Outcome
	return u.hints(p), nil
}

func (u Updater) runMove(ctx context.Context, p *Plan, m *move) (err error) {
	checkout := p.request.Checkout
	if m.Changes() && m.mayBeForeign {
		// This comes before the merge, so that hooks which someone else's commit brings do not run in it.
		if err := u.revokeIfForeign(p, m); err != nil {
			return err
		}
	}
	if m.mayBeForeign || len(p.moves) > 1 {
		setup, err := u.Provisioner.Open(checkout)
		if err != nil {
			return err
		}
		u.equip(m, setup)
		return plan.Run(ctx, u.Runner, m.step(setup))
	}
	return plan.Run(ctx, u.Runner, p.Steps[0])
}
