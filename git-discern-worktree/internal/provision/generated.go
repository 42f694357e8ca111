package provision

import (
	"slices"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// watched makes a series of steps record what they leave for git to commit, and warn of it.
// Nothing that brings the user's own work may be among them.
func (s *Setup) watched(steps []plan.Step) []plan.Step {
	watcher := s.Watcher()
	for i := range steps {
		steps[i].Watcher = watcher
	}
	return steps
}

// Watcher records what its steps leave for git to commit, so that nobody is advised to commit it.
func (s *Setup) Watcher() plan.Watcher {
	return &generatedFiles{s.project, s.Worktree.Checkout, s.runner.Warn}
}

type generatedFiles struct {
	project  *project.Project
	checkout project.Checkout
	warn     func(string)
}

// Start only warns if it fails, since nothing but advice rests on the record.
func (g *generatedFiles) Start() (stop func()) {
	const unknown = "cannot tell what setup leaves uncommitted: "
	finish, err := task.WatchSetup(g.checkout)
	if err != nil {
		g.warn(unknown + err.Error())
		return func() {}
	}
	return func() {
		made, err := finish()
		if err != nil {
			g.warn(unknown + err.Error())
		} else if len(made) > 0 {
			g.warnOf(made)
		}
	}
}

// warnOf warns once of the new files, and once of the tracked ones.
func (g *generatedFiles) warnOf(made []git.Change) {
	for _, untracked := range []bool{true, false} {
		changes := slices.DeleteFunc(slices.Clone(made), func(c git.Change) bool { return c.Untracked != untracked })
		hint := task.DirtyAdvice(g.project, g.checkout, changes)
		if hint.ID == "ignore-generated" || hint.ID == "restore-generated" {
			g.warn(hint.String())
		}
	}
}
