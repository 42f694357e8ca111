// Package evidence digests the files that a run's checks saw and the way in which they ran. The
// logbook keeps that as `validation`, to tell a flaky check from a changed checkout. No verdict rests on it.
package evidence

import (
	"encoding/json"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/configdigest"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// Mode is a kind of run that leaves evidence, with the moment at which it is captured.
type Mode struct{ name, moment string }

// The modes of `done` and of `test`.
var (
	FullGate       = Mode{"full-gate", "after-fix-build"}
	StandaloneTest = Mode{"standalone-test", "before-test-group"}
)

// budget bounds the cost of evidence. Past it, the evidence is incomplete.
type budget struct {
	time          time.Duration
	paths, jobs   int
	contentBytes  int64
	settingsBytes int
}

var defaultBudget = budget{
	time: 5 * time.Second, paths: 20_000, jobs: 1000, contentBytes: 64 << 20, settingsBytes: 1 << 20,
}

// Evidence is that of one run.
type Evidence struct {
	budget     budget
	validation logbook.Validation
}

// New starts out as the evidence of a run that never reached its checks.
func New(mode Mode) *Evidence {
	notReached := gap("boundary", "not-reached")
	return &Evidence{budget: defaultBudget, validation: logbook.Validation{
		Version: 1,
		State: logbook.ValidationState{
			Version: 1, Capture: mode.moment, Incomplete: notReached,
			Exclusions: []string{
				"ignored-files", "external-services", "clocks", "random-seeds", "runtime-environment",
				"concurrent-external-processes",
			},
		},
		Execution: logbook.ValidationExecution{
			Version: 1, Mode: mode.name, Writer: verb.Version, Incomplete: notReached,
		},
	}}
}

func gap(category, reason string) []logbook.ValidationGap {
	return []logbook.ValidationGap{{Category: category, Reason: reason}}
}

// Capture digests the checkout and the plan. Call it just before the checks.
func (e *Evidence) Capture(s *checkout.State, p plan.Plan, readIndex func() (checkout.Index, error)) {
	if !s.Config.Logs() {
		return
	}
	started := time.Now()
	captured := make(chan logbook.Validation, 1)
	// The work is abandoned at the deadline, so it gets copies of its own.
	go func(v logbook.Validation, limits budget) {
		key, err := loadKey(s.StateDir())
		if err != nil {
			markIncomplete(&v, "key", "unavailable")
		} else {
			digestExecution(&v.Execution, key, limits, s.Config, p)
			digestState(&v.State, key, limits, s, readIndex)
		}
		captured <- v
	}(e.validation, e.budget)
	select {
	case e.validation = <-captured:
	case <-time.After(e.budget.time):
		markIncomplete(&e.validation, "budget", "time-limit")
	}
	e.validation.State.ElapsedMS = time.Since(started).Milliseconds()
}

func markIncomplete(v *logbook.Validation, category, reason string) {
	v.State.Incomplete, v.Execution.Incomplete = gap(category, reason), gap(category, reason)
}

// covered are the jobs that evidence is about. One that is reused does not run, and so shows nothing.
func covered(p plan.Plan) (jobs []plan.Job) {
	for _, j := range p.Jobs {
		if (j.Stage == "check" || j.Stage == "test") && j.Reused == nil {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// describe lists the covered jobs, without digests and outcomes.
func describe(p plan.Plan) []logbook.ValidationJob {
	described := []logbook.ValidationJob{}
	hasSiblings := p.Count(plan.CheckGroup) > 1
	for _, j := range covered(p) {
		described = append(described,
			logbook.ValidationJob{ID: j.Label, Stage: j.Stage, Kind: j.Kind, ConcurrentSiblings: hasSiblings})
	}
	return described
}

func digestExecution(into *logbook.ValidationExecution, key hmacKey, limits budget, c *config.Config, p plan.Plan) {
	jobs := covered(p)
	settings, setup := configdigest.GateSettings(c), configdigest.SetupSettings(c)
	if len(jobs) > limits.jobs {
		into.Incomplete = gap("execution", "entry-limit")
		return
	}
	if len(settings)+len(setup) > limits.settingsBytes {
		into.Incomplete = gap("execution", "byte-limit")
		return
	}
	into.Complete, into.Incomplete, into.Jobs = true, nil, describe(p)
	into.ConfigDigest, into.SetupDigest = key.digest("config", settings), key.digest("setup", setup)
	for i, j := range jobs {
		definition, _ := json.Marshal([]any{j.Label, j.Stage, j.Command, j.Timeout})
		into.Jobs[i].DefinitionDigest = key.digest("job", string(definition))
	}
}

// Conclude adds how each job of the plan ended. ended is nil if the run never started.
func (e *Evidence) Conclude(p plan.Plan, ended []operation.Job) *logbook.Validation {
	execution := &e.validation.Execution
	if !execution.Complete {
		described := describe(p)
		execution.Jobs = described[:min(len(described), e.budget.jobs)]
	}
	byLabel := map[string]operation.Job{}
	for _, j := range ended {
		byLabel[j.Label] = j
	}
	for i, j := range execution.Jobs {
		execution.Jobs[i].Outcome = outcome(byLabel[j.ID])
	}
	return &e.validation
}

func outcome(j operation.Job) string {
	switch {
	case j.State == "":
		return result.StepSkipped
	case j.State == result.StepOK:
		return "passed"
	case j.State == result.StepFailed && j.StartedAt.IsZero():
		return "unavailable"
	}
	return j.State
}
