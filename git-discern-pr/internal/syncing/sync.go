// Package syncing brings the repository up to date with its remotes and its forge.
package syncing

import (
	"context"
	"slices"

	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/git-discern-pr/internal/forge"
	"git-discern/lib/verb"
)

// Sync is one run.
type Sync struct {
	Fleet  *fleet.Fleet
	Runner fleet.Runner

	// Failure is why the forge gave no full answer.
	Failure *forge.Failure
	Trunk   TrunkResult

	tasks []fleet.Task
}

// Learn asks the forge, fetches, and fast-forwards the local trunk. It returns the actions, of which a dry run
// takes none. The forge goes first, so that the fetch has whatever the forge calls merged.
func (s *Sync) Learn(ctx context.Context) (planned []verb.Action, err error) {
	perform := func(actions ...verb.Action) error {
		if planned = append(planned, actions...); s.Runner.DryRun() {
			return nil
		}
		return s.Runner.Execute(ctx, actions)
	}
	if s.tasks, err = s.Fleet.Tasks(); err != nil {
		return nil, err
	}
	if err := perform(slices.Concat(s.askActions(ctx), s.fetchActions(ctx))...); err != nil {
		return nil, err
	}
	if err := s.Fleet.Refresh(); err != nil {
		return nil, err
	}
	if err := s.advanceTrunk(ctx, perform); err != nil {
		return nil, err
	}
	if s.Runner.DryRun() {
		return planned, nil
	}
	if err := s.noteOriginals(ctx); err != nil {
		s.Runner.Warn("cannot tell whether what others added to the tasks has landed: " + err.Error())
	}
	return planned, nil
}

// fetchActions take the trunk's remote, and each one that a task is pushed to. Only the first must succeed.
func (s *Sync) fetchActions(ctx context.Context) (actions []verb.Action) {
	names := []string{s.Fleet.Trunk.RemoteName}
	for _, t := range s.tasks {
		if name := t.Target.Remote; !slices.Contains(names, name) && slices.Contains(s.Fleet.Remotes.Names, name) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		fetch := func() error { return s.Fleet.Remote(name).Fetch(ctx) }
		actions = append(actions, verb.Action{Kind: "git", Label: "fetch", Note: name, Do: fetch, Advisory: i > 0})
	}
	return actions
}
