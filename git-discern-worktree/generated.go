package main

import (
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// watchCommands makes a series of actions record what they leave for git to commit, and warn of it.
// Nothing that brings the user's own work may be among them.
func watchCommands(
	p *project.Project, checkout project.Checkout, warn func(string), actions []verb.Action,
) []verb.Action {
	actions = slices.Clone(actions)
	last := len(actions) - 1
	for last >= 0 && actions[last].Do == nil {
		last--
	}
	// Only advice rests on the record, so a failure to keep it stops no setup.
	const unknown = "cannot tell what setup leaves uncommitted: "
	var finish func() ([]git.Change, error)
	begin := func() {
		var err error
		if finish, err = task.WatchSetup(checkout); err != nil {
			warn(unknown + err.Error())
		}
	}
	end := func() {
		made, err := finish()
		finish = nil
		if err != nil {
			warn(unknown + err.Error())
		} else if len(made) > 0 {
			warnOfGenerated(p, checkout, warn, made)
		}
	}
	for i, action := range actions {
		if action.Do == nil {
			continue
		}
		actions[i].Do = func() error {
			if finish == nil {
				begin()
			}
			err := action.Do()
			if finish != nil && (err != nil || i == last) {
				end()
			}
			return err
		}
	}
	return actions
}

// warnOfGenerated warns once of the new files, and once of the tracked ones.
func warnOfGenerated(p *project.Project, checkout project.Checkout, warn func(string), made []git.Change) {
	for _, untracked := range []bool{true, false} {
		changes := slices.DeleteFunc(slices.Clone(made), func(c git.Change) bool { return c.Untracked != untracked })
		hint := task.DirtyAdvice(p, checkout, changes)
		if hint.ID == "ignore-generated" || hint.ID == "restore-generated" {
			warn(hint.String())
		}
	}
}
