// Package plan describes work as a list of steps. A dry run prints the list, and a real run carries it out.
package plan

import (
	"context"
	"slices"

	"git-discern/lib/verb"
)

// Step is one part of a plan.
type Step struct {
	// Kind and Label go into the logbook. Note says what the step does, or why it is skipped.
	Kind, Label, Note string
	// Effect is nil for a step that is skipped.
	Effect Effect
	// An advisory step's failure is a warning.
	Advisory bool
	// An unlisted step is bookkeeping, which neither a dry run nor the result shows.
	Unlisted bool
	// Watcher, if set, observes each unbroken series of steps that share it.
	Watcher Watcher
}

// Effect is what a step does. Each kind of effect is a type that holds all it needs.
type Effect interface {
	Apply(ctx context.Context) error
}

// Watcher looks before a series of steps, and again when the series has ended or failed.
type Watcher interface {
	Start() (stop func())
}

// Reporter tells the user how the work goes.
type Reporter interface {
	Progress(message string)
	Warn(message string)
}

// Runner shows and records the steps that it is given.
type Runner interface {
	Reporter
	DryRun() bool
	Execute(ctx context.Context, actions []verb.Action) error
}

// Run carries out steps in order, until one fails or ctx ends.
func Run(ctx context.Context, runner Runner, steps ...Step) error {
	for len(steps) > 0 {
		end := 1
		for end < len(steps) && steps[end].Watcher == steps[0].Watcher {
			end++
		}
		if err := runSeries(ctx, runner, steps[:end]); err != nil {
			return err
		}
		steps = steps[end:]
	}
	return nil
}

// runSeries runs steps that have the same watcher, or none.
func runSeries(ctx context.Context, runner Runner, steps []Step) error {
	hasEffect := slices.ContainsFunc(steps, func(step Step) bool { return step.Effect != nil })
	if watcher := steps[0].Watcher; watcher != nil && hasEffect && ctx.Err() == nil {
		stop := watcher.Start()
		defer stop()
	}
	for _, step := range steps {
		if err := step.run(ctx, runner); err != nil {
			return err
		}
	}
	return nil
}

func (s Step) run(ctx context.Context, runner Runner) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case s.Unlisted:
		return s.Effect.Apply(ctx)
	}
	return runner.Execute(ctx, []verb.Action{s.action(ctx)})
}

func (s Step) action(ctx context.Context) verb.Action {
	action := verb.Action{Kind: s.Kind, Label: s.Label, Note: s.Note, Advisory: s.Advisory}
	if s.Effect != nil {
		action.Do = func() error { return s.Effect.Apply(ctx) }
	}
	return action
}

// Listed gives the steps that a user is shown, in the form that verb.Preview takes.
func Listed(steps []Step) (actions []verb.Action) {
	for _, step := range steps {
		if !step.Unlisted {
			actions = append(actions, step.action(context.Background()))
		}
	}
	return actions
}
