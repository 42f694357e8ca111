// Package update merges the trunk or another commit into a task, and runs its ensure commands again.
// A merge that fails or is killed is taken back.
package update

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/source"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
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
	// From is empty for the trunk.
	From  string
	Fetch bool
}

// Result is what an update brings in.
type Result struct {
	ID     string `json:"id"`
	From   string `json:"from"`
	Commit string `json:"commit"`
	// Behind and Files count what comes in. Overlap is what both sides changed.
	Behind    int      `json:"behind"`
	Files     int      `json:"files"`
	Overlap   []string `json:"overlap"`
	Conflicts []string `json:"conflicts,omitempty"`
	trust.Summary
}

// Plan is an update that has been measured.
type Plan struct {
	Result Result
	// Steps are the merge and then the ensure commands. A real run reads those again once it has merged.
	Steps []plan.Step
	// Trial is what the merge will do.
	Trial git.Merge
	// Attempted is set once git has merged, or has met the conflicts in Result.
	Attempted bool

	request Request
	trunk   trunk.Trunk
	merge   *merge
}

// Plan finds what would come in, and refuses a merge that could lose anything.
func (u Updater) Plan(ctx context.Context, request Request) (*Plan, error) {
	setup, err := u.Provisioner.Open(request.Checkout)
	if err != nil {
		return nil, err
	}
	if err := requireCommitted(u.Project, request.Checkout); err != nil {
		return nil, err
	}
	t, refs, err := u.Source.Trunk(ctx, request.Fetch, request.From)
	if err != nil {
		return nil, err
	}
	from, commit, err := u.Source.Resolve(ctx, request.From, t, refs)
	if err != nil {
		return nil, err
	}
	p := &Plan{request: request, trunk: t, Result: Result{
		ID: setup.Worktree.Identity.ID, From: from, Commit: commit, Overlap: []string{}, Summary: setup.Outcome.Summary,
	}}
	p.merge = &merge{
		plan: p, checkout: request.Checkout, settings: setup.Worktree.Settings, progress: u.Runner.Progress,
		ref: cmp.Or(refs[git.Heads+from].Name, refs[git.Remotes+from].Name, commit),
	}
	if err := u.measure(ctx, p); err != nil {
		return nil, err
	}
	p.Steps = append([]plan.Step{p.mergeStep(setup)}, setup.EnsureSteps(true)...)
	return p, nil
}

func (p *Plan) mergeStep(setup *provision.Setup) plan.Step {
	if p.Result.Behind == 0 {
		return plan.Step{Kind: "git", Label: "merge", Note: "it has all of " + p.Result.From}
	}
	note := text.Count(p.Result.Behind, "commit") + " of " + p.Result.From
	step := plan.Step{Kind: "git", Label: "merge", Note: note, Effect: p.merge}
	isIgnoreFile := func(change git.TreeChange) bool { return path.Base(change.Path) == ".gitignore" }
	if slices.ContainsFunc(p.Trial.Changes, isIgnoreFile) {
		// Git may stop ignoring a secret that setup copied.
		step.Watcher = setup.Watcher()
	}
	return step
}

// Run merges, and runs the ensure commands. It returns what the user should look at next.
func (u Updater) Run(ctx context.Context, p *Plan) (_ []result.Hint, err error) {
	checkout := p.request.Checkout
	if p.request.From != "" && p.Result.Behind > 0 {
		// This comes before the merge, so that hooks which someone else's commit brings do not run in it.
		if err := trust.RevokeIfForeign(u.Project, checkout, p.Result.Commit); err != nil {
			return nil, err
		}
		if p.merge.settings, err = trust.Read(u.Project, checkout); err != nil {
			return nil, err
		}
	}
	if err := plan.Run(ctx, u.Runner, p.Steps[0]); err != nil {
		return nil, err
	}
	// The merge may have brought new commands.
	setup, err := u.Provisioner.Open(checkout)
	if err != nil {
		return nil, err
	}
	p.Result.Summary = setup.Outcome.Summary
	if err := plan.Run(ctx, u.Runner, setup.EnsureSteps(true)...); err != nil {
		return nil, err
	}
	return u.hints(p), nil
}

func (u Updater) hints(p *Plan) (hints []result.Hint) {
	r, checkout := p.Result, p.request.Checkout
	if len(r.Overlap) > 0 {
		hints = append(hints, result.Hint{ID: "update-overlap",
			Text: "Both sides changed these, so read them again: " + text.List(r.Overlap, 20)})
	}
	if lagging := laggingSubmodules(checkout, p.Trial); len(lagging) > 0 {
		hints = append(hints, result.Hint{ID: "update-submodules",
			Text:    "These submodules are not at the commits that the merge brought: " + text.List(lagging, 6) + ".",
			Command: updateSubmodules(checkout, lagging)})
	}
	if remote := p.trunk.Remote.ID; p.request.Fetch && p.request.From == "" && remote != "" {
		if missed, _ := u.Project.Repo().Commits("-1", remote, "^"+r.Commit); len(missed) > 0 {
			hints = append(hints, result.Hint{ID: "trunk-behind",
				Text: "The local trunk lacks commits that the fetch brought.", Command: cmdline.Worktree("trunk")})
		}
	}
	return append(hints, r.Hints(r.ID)...)
}

// laggingSubmodules are new, or were moved by the merge, and no ensure command has seen to them.
func laggingSubmodules(checkout project.Checkout, trial git.Merge) []string {
	var moved, lagging []string
	for _, change := range trial.Changes {
		switch {
		case change.New.Mode != git.Gitlink:
		case inventory.IsPopulated(filepath.Join(checkout.Path, change.Path)):
			moved = append(moved, change.Path)
		case change.Old.Mode != git.Gitlink:
			lagging = append(lagging, change.Path)
		}
	}
	if len(moved) > 0 {
		changes, _ := (git.Client{Dir: checkout.Path}).Changes()
		lagging = append(lagging, git.Shared(moved, git.Paths(changes))...)
	}
	return lagging
}

func updateSubmodules(checkout project.Checkout, paths []string) string {
	return checkout.GitCommand(append([]string{"submodule", "update", "--init", "--recursive", "--"}, paths...)...)
}
