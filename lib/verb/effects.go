package verb

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/result"
)

// WithDryRun gives a command that has an effect its --dry-run flag.
func WithDryRun(command *kingpin.CmdClause) *kingpin.CmdClause {
	command.Flag("dry-run", "Show what would be done, and do nothing.").Short('n').Bool()
	return command
}

// DryRun reports whether the user asked only for the plan.
func (c *Call) DryRun() bool { return c.dryRun }

// Begin marks the start of a verb that has an effect, after Open. From here on a
// signal does not end the process: it ends the context, so that the verb can tidy up.
func (c *Call) Begin() context.Context {
	c.recorder.Begin()
	if c.project != nil && !c.dryRun && !c.onlyLooks {
		// Locks that a killed run left would stop the user's own git too.
		// One that stays is named when it is in the way.
		_ = c.project.Repo().ClearKilled()
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	// A reader that has gone must not stop the work halfway either.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		received := (<-signals).(syscall.Signal)
		c.signal.Store(int32(received))
		cancel(result.Errorf(result.Interrupted, "interrupted"))
	}()
	return ctx
}

// SpawnedBy is the environment entry that marks a child's runs as part of this one.
func (c *Call) SpawnedBy() string { return logbook.SpawnedByVariable + "=" + c.invocation }

// Progress tells the user what is going on, on stderr.
func (c *Call) Progress(message string) { c.tellWrapped("", "  ", message) }

// Action is a step of a plan, with the function that carries it out.
type Action struct {
	Kind, Label, Note string
	// Do is nil for a step that is skipped, and the note says why.
	Do func() error
	// An advisory action's failure is a warning.
	Advisory bool
}

func (a Action) step() result.Step {
	step := result.Step{Kind: a.Kind, Label: a.Label, Note: a.Note, Disposition: "run", Advisory: a.Advisory}
	if a.Do == nil {
		step.Disposition = "skip"
	}
	return step
}

// Preview is the report of a dry run.
func Preview(title string, actions []Action, details ...string) Report {
	report := Proposal(title+" (dry run)", actions, details...)
	report.Plan.Title = title
	return report
}

// Proposal is a plan to show before asking whether to carry it out.
func Proposal(title string, actions []Action, details ...string) Report {
	plan := &result.Plan{Title: title, Details: append([]string{}, details...), Steps: []result.Step{}}
	for _, action := range actions {
		plan.Steps = append(plan.Steps, action.step())
	}
	return Report{Plan: plan, Render: func(p *page.Page) {
		p.Title(title)
		for _, detail := range details {
			p.Item(page.Normal, detail, "")
		}
		p.Section("Steps")
		var steps []page.Field
		for _, step := range plan.Steps {
			field := page.Field{Label: step.Label, Value: step.Note}
			if step.Disposition == "skip" {
				field.Value, field.Tone = "skip: "+step.Note, page.Dim
			}
			steps = append(steps, field)
		}
		p.Fields(steps...)
	}}
}

// Execute carries out actions in order, showing each, until one fails or ctx ends.
func (c *Call) Execute(ctx context.Context, actions []Action) error {
	for _, action := range actions {
		step := action.step()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if action.Do == nil {
			step.Outcome = result.StepSkipped
			c.Steps = append(c.Steps, step)
			continue
		}
		c.Progress(fmt.Sprintf("%s: %s", action.Label, action.Note))
		started := time.Now()
		err := action.Do()
		step.DurationS = math.Round(time.Since(started).Seconds()*1000) / 1000
		switch {
		case err == nil:
			step.Outcome = result.StepOK
		case ctx.Err() != nil:
			step.Outcome, err = result.StepCancelled, interruption(action, err)
		default:
			step.Outcome = result.StepFailed
		}
		c.Steps = append(c.Steps, step)
		if err == nil {
			continue
		}
		failure, explained := errors.AsType[*result.Error](err)
		if !explained {
			failure = result.Errorf(result.ApplyFailed, "%s failed: %w", action.Label, err)
		}
		if !action.Advisory || step.Outcome == result.StepCancelled {
			return failure
		}
		c.Warn(failure.Message)
		if hint, locked := lockAdvice(failure); locked {
			c.Warn(hint.String())
		}
		c.showOutput(failure.Diagnostics)
	}
	return nil
}

// interruption names the action that a signal cut short, and keeps what its command had printed.
func interruption(action Action, err error) error {
	failure := result.Errorf(result.Interrupted, "interrupted during %s: %s", action.Label, action.Note)
	failure.Diagnostics = Explain(err).Diagnostics
	return failure
}
