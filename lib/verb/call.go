package verb

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

// Report is a verb's answer.
type Report struct {
	// Data is marshalled under --json.
	Data    any
	Message string
	// Plan is set by a dry run.
	Plan *result.Plan
	// Hints go into the envelope. Render decides which of them a reader sees.
	Hints []result.Hint
	// Render lays out the answer for the terminal and for --markdown.
	Render func(*page.Page)
}

// Call is one run of a verb.
type Call struct {
	// Command is the subcommand that was chosen, if the verb has any.
	Command string
	// Facts go into the logbook line.
	Facts logbook.Facts
	// Steps go into the envelope, and without their notes into the logbook.
	Steps []result.Step

	app            *App
	stdout, stderr io.Writer
	started        time.Time
	// name is the verb as the envelope and the logbook give it.
	name        string
	flags       []string
	hasOperands bool
	dryRun      bool
	invocation  string
	// caller is nil unless a server started this run.
	caller *Caller
	// signal is the number of the signal that interrupted the run.
	signal   atomic.Int32
	recorder *logbook.Recorder
	// project is nil until Open.
	project *project.Project
	// recordedSteps are in earlier lines.
	recordedSteps int
	onlyLooks     bool
	// dir is where the user stands. A verb may leave it before it answers.
	dir string

	warningsLock sync.Mutex
	warnings     []string
}

// OnlyLooks declares, before Open, that this run changes nothing. It is still logged,
// but counts as no task's action or activity, and so hides no failure from status.
func (c *Call) OnlyLooks() { c.onlyLooks = true }

// Open finds the project as project.Open does, warns of unknown keys in its
// config, and makes it the project in whose logbook this run is recorded.
func (c *Call) Open(path string) (*project.Project, error) {
	go logbook.WarmUp()
	p, err := project.Open(path)
	if err != nil {
		return nil, err
	}
	if err := task.KeepOwnersTrunk(p); err != nil {
		return nil, err
	}
	for _, issue := range p.Config.Unknown {
		c.Warn(issue.In(p.Config.Path))
	}
	c.project = p
	c.startRecord(p)
	return p, nil
}

func (c *Call) startRecord(p *project.Project) {
	run := logbook.Run{
		Invocation: c.invocation, Verb: c.name, Look: c.onlyLooks, Surface: "cli", Driver: logbook.ObserveDriver(),
		Flags: c.flags, HasOperands: c.hasOperands, DryRun: c.dryRun,
	}
	switch {
	case c.caller == nil:
		run.Driver.JSON, run.Driver.Markdown, run.Driver.TTY = c.app.json, c.app.markdown, isTerminal(c.stdout)
	case c.caller.Surface == "":
		return
	default:
		run.Surface, run.Driver.Session, run.Driver.Client = c.caller.Surface, c.caller.Session, c.caller.Client
	}
	if p.Here.Head != "" || p.Here.Branch != "" {
		run.Branch = new(cmp.Or(p.Here.Branch, "HEAD"))
	}
	if p.Here.Head != "" {
		run.Head = new(git.ShortID(p.Here.Head))
	}
	c.recorder = logbook.NewRecorder(p.StateDir(), p.Config, Version, run)
}

// Again records what has been done as a success and begins a new line, for a
// verb that goes on to do its job for another task.
func (c *Call) Again(p *project.Project) {
	c.Record(Report{})
	c.Facts, c.invocation, c.started, c.recordedSteps = logbook.Facts{}, newUUID(), time.Now(), len(c.Steps)
	c.startRecord(p)
	c.recorder.Begin()
}

// newUUID is written out because the usual library links in package net, which
// every run in a prompt or a hook would pay for.
func newUUID() string {
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", rand.Uint32(), rand.N(1<<16), rand.N(1<<12),
		0x8000|rand.N(1<<14), rand.N(int64(1)<<48))
}

// Record writes the logbook line now, for a verb that goes on until it is
// stopped. Nothing more is recorded of the run.
func (c *Call) Record(report Report) { c.record(logbook.Ending{Outcome: logbook.OK}, report.Hints) }

func (c *Call) record(ending logbook.Ending, hints []result.Hint) {
	ending.Facts, ending.DurationMS = c.Facts, time.Since(c.started).Milliseconds()
	for _, hint := range hints {
		if !slices.Contains(ending.HintIDs, hint.ID) {
			ending.HintIDs = append(ending.HintIDs, hint.ID)
		}
	}
	for _, step := range c.Steps[c.recordedSteps:] {
		// A reused check would read as one that passes in no time. It has a completion line.
		if step.ReusedFrom != "" {
			continue
		}
		ending.Steps = append(ending.Steps, logbook.Step{
			Label: step.Label, Kind: step.Kind, Outcome: step.Outcome,
			Disposition: step.Disposition, Group: step.Group, DurationS: step.DurationS,
		})
	}
	recorder := c.recorder
	c.recorder = nil
	recorder.End(ending)
}

// perform records before it prints, since a closed pipe ends the process.
func (c *Call) perform(handle Handler) (exit int) {
	defer func() {
		if value := recover(); value != nil {
			exit = c.crash(value)
		}
	}()
	report, err := handle(c)
	if err == nil {
		output := c.render(report)
		c.Record(report)
		return c.print(output, exitOK)
	}
	c.offerHelp(err)
	failure := Explain(err)
	ending := logbook.Ending{Outcome: logbook.Refused, Error: string(failure.Slug)}
	wentWrong := func(step result.Step) bool {
		return !step.Advisory && (step.Outcome == result.StepFailed || step.Outcome == result.StepCancelled)
	}
	notRefusals := []result.Slug{result.ReadFailed, result.ApplyFailed, result.GateFailed, result.Interrupted}
	if slices.Contains(notRefusals, failure.Slug) || slices.ContainsFunc(c.Steps, wentWrong) {
		ending.Outcome = logbook.Failed
	}
	if c.Facts.Landing != nil && c.Facts.Landing.TrunkLanded {
		ending.Outcome = logbook.Partial
	}
	c.record(ending, failure.Hints)
	if number := c.signal.Load(); number != 0 {
		return c.fail(failure, exitSignal+int(number))
	}
	return c.fail(failure, cmp.Or(failure.Exit, exitFailure))
}

// offerHelp advises on a wrong argument, if the verb has not.
func (c *Call) offerHelp(err error) {
	failure, ok := errors.AsType[*result.Error](err)
	if !ok || len(failure.Hints) > 0 {
		return
	}
	if failure.Slug == result.InvalidArguments || failure.Slug == result.InvalidValue {
		failure.Hint("See what it takes.", "git discern "+c.name+" -h")
	}
}
