// Package prove is the whole gate on one commit, as `done` runs it. It decides whether the jobs
// must run, watches the checkout while they do, and records the verdict: Proof, or a failure.
package prove

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/checkpoints"
	"git-discern/git-discern-gate/internal/evidence"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/reuse"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/proof"
	"git-discern/lib/verb"
)

// Request is how the user wants the gate run.
type Request struct {
	// Rerun runs the jobs even if the commit already has a verdict, and reuses none.
	Rerun bool
	// CI lists checkpoints without enforcing them, and gives a Proof that cannot land.
	CI      bool
	Answers checkpoints.Declarations
	// Install brings the checkout's installs up to date. It needs the checkout's lock to be free.
	Install func(context.Context) error
}

// Outcome is how far an attempt got. It comes with an error too.
type Outcome struct {
	// Forecast is nil if the attempt ended before it was needed.
	Forecast *forecast.Forecast
	// AnswersStored is true once the forecast's review is on record.
	AnswersStored bool
	// Run is nil if no job was started.
	Run *runner.Result
	// Drift is treeDrift or generatedDrift if the run failed because the checkout changed under it.
	Drift string
	// Proof is the commit's: a new one, or without a Run an earlier one that still holds.
	Proof *proof.Record
	// EarlierFailure is set if the commit has failed already, which keeps the jobs from running.
	EarlierFailure *proof.Failure
	// Validation is the evidence for the logbook.
	Validation *logbook.Validation
}

const (
	treeDrift      = "tree_drift"
	generatedDrift = "generated_drift"
)

// FailedStage is the stage at which the run failed, or empty.
func (o Outcome) FailedStage() string {
	switch {
	case o.Drift != "":
		return o.Drift
	case o.Run != nil:
		return o.Run.FailedStage()
	}
	return ""
}

// Message is the one line that tells of a pass.
func (o Outcome) Message() string {
	if o.Proof == nil {
		return ""
	}
	return "Proof: " + o.Proof.Proof.Line
}

// attempt is one try at proving the checkout's HEAD.
type attempt struct {
	checkout *checkout.State
	request  Request
	caller   runner.Caller
	baseline checkout.Baseline
	evidence *evidence.Evidence
	reuse    *reuse.Decision
	outcome  Outcome
}

// Commit proves the checkout's HEAD.
func Commit(ctx context.Context, s *checkout.State, request Request, caller runner.Caller) (Outcome, error) {
	a := &attempt{checkout: s, request: request, caller: caller, evidence: evidence.New(evidence.FullGate)}
	err := a.prove(ctx)
	return a.conclude(), err
}

// Preview changes nothing and runs no job. Its outcome has the forecast, and the
// Proof or the earlier failure that would keep the jobs from running.
func Preview(ctx context.Context, s *checkout.State, request Request, caller runner.Caller) (Outcome, error) {
	a := &attempt{checkout: s, request: request, caller: caller, evidence: evidence.New(evidence.FullGate)}
	err := a.preview(ctx)
	return a.conclude(), err
}

func (a *attempt) preview(ctx context.Context) error {
	if err := requireProvable(a.checkout, a.request); err != nil {
		return err
	}
	if err := a.observe(); err != nil {
		return err
	}
	if err := a.outcome.Forecast.Review.Declare(a.request.Answers, time.Now()); err != nil {
		return err
	}
	// A new answer would void the Proof that rests on the old one.
	if len(a.outcome.Forecast.Review.Events.Declared) == 0 {
		a.outcome.Proof = standingProof(a.checkout, a.request)
	}
	a.outcome.EarlierFailure = standingFailure(a.checkout, a.request)
	return a.decideReuse(ctx, true)
}

func (a *attempt) prove(ctx context.Context) error {
	if err := requireProvable(a.checkout, a.request); err != nil {
		return err
	}
	if earlier := standingProof(a.checkout, a.request); earlier != nil && !a.request.Answers.Any() {
		a.outcome.Proof = earlier
		return nil
	}
	if err := a.updateInstalls(ctx); err != nil {
		return err
	}
	held, err := a.checkout.Lock(ctx, plan.DoneName)
	if err != nil {
		return err
	}
	defer held.Release()
	if err := a.observe(); err != nil {
		return err
	}
	if err := a.review(ctx); err != nil {
		return err
	}
	if err := a.storeAnswers(); err != nil {
		return err
	}
	// The answers may be those that the Proof already rests on.
	if earlier := standingProof(a.checkout, a.request); earlier != nil {
		a.outcome.Proof = earlier
		return nil
	}
	if failure := standingFailure(a.checkout, a.request); failure != nil {
		a.outcome.EarlierFailure = failure
		return repeatRefusal(failure, a.request)
	}
	// This spares the user a run whose Proof could not be stored.
	if err := proof.RequireReplaceable(a.checkout.Here.StateDir()); err != nil {
		return err
	}
	if err := a.checkout.RequireInstalls(); err != nil {
		return err
	}
	if err := a.decideReuse(ctx, false); err != nil {
		return err
	}
	if a.reuse.FirstToRun() != nil {
		if err := requireOwnCode(a.checkout); err != nil {
			return err
		}
	}
	a.reuse.KeepUsed()
	hooks := runner.Hooks{
		AfterFixer: a.requireUnchanged, BeforeBuilds: a.reuse.Watch, BeforeChecks: a.beforeChecks,
		OnFailure: a.onFailure,
	}
	run, err := runner.Start(a.checkout, a.outcome.Forecast.Plan, hooks, a.caller)
	if err != nil {
		return err
	}
	err = a.runJobs(ctx, run)
	return run.End(ctx, a.outcome.Message(), err)
}

// updateInstalls keeps a commit that changes a lockfile from passing with the dependencies of the one before.
func (a *attempt) updateInstalls(ctx context.Context) error {
	stale, err := a.checkout.StaleInstalls()
	if len(stale) == 0 {
		return err
	}
	return a.request.Install(ctx)
}

// observe reads the baseline and the forecast.
func (a *attempt) observe() error {
	var baselineErr, forecastErr error
	verb.Together(
		func() { a.baseline, baselineErr = a.checkout.ReadBaseline() },
		func() { a.outcome.Forecast, forecastErr = forecast.Read(a.checkout) },
	)
	if err := cmp.Or(baselineErr, forecastErr); err != nil {
		return err
	}
	for _, warning := range a.outcome.Forecast.Warnings {
		a.caller.Warn(warning)
	}
	return a.outcome.Forecast.Rules.RefuseLoosening()
}

// review runs the checkpoints' `when` commands, and adds the request's answers to the questions that remain.
func (a *attempt) review(ctx context.Context) (err error) {
	s, f := a.checkout, a.outcome.Forecast
	judge := checkpoints.Judge{
		Change: f.Change.Change, PolicyCommit: f.Rules.Commit,
		Dir: s.Here.Path, Scratch: filepath.Join(s.Here.StateDir(), "when"),
		Environment: func() ([]string, error) { return runner.Environment(s, a.caller) },
	}
	if !s.HasFiles() {
		judge.Environment = func() ([]string, error) { return nil, needsCheckout("a checkpoint has a when command") }
	}
	if f.Review, err = judge.Decide(ctx, f.Review, time.Now().UTC()); err != nil {
		return err
	}
	return f.Review.Declare(a.request.Answers, time.Now())
}

// storeAnswers records the review, and then refuses if a question is still open.
func (a *attempt) storeAnswers() error {
	if a.request.CI {
		return nil
	}
	review := a.outcome.Forecast.Review
	stored := proof.Review{Answers: review.Answers(), Decisions: review.Decisions}
	if err := stored.Store(a.checkout.Here.StateDir()); err != nil {
		return checkout.WriteError(err)
	}
	a.outcome.AnswersStored = true
	return review.RequireAnswers(a.request.Rerun)
}

func (a *attempt) runJobs(ctx context.Context, run *runner.Run) error {
	ran, err := run.Execute(ctx)
	a.outcome.Run = ran
	// If nothing ran, the verdict rests only on the index, from which the keys were made.
	if err == nil && (!ran.AllReused() || !a.baseline.IndexIsCommits()) {
		err = a.requireUnchanged("")
	}
	if err != nil {
		a.afterFailure(ctx)
		return err
	}
	a.storePasses(ctx)
	return a.recordProof()
}

func (a *attempt) afterFailure(ctx context.Context) {
	ran := a.outcome.Run
	// An interruption alone is no verdict.
	if len(ran.Failed()) == 0 && ctx.Err() != nil {
		return
	}
	if a.outcome.Drift != "" {
		a.warnIf(a.reuse.HideContradicted(ran), "cannot hide the earlier passes")
	}
	stayedClean := false
	if len(ran.Failed()) > 0 {
		drift, err := a.baseline.Drift()
		stayedClean = drift == nil && err == nil
	}
	a.warnIf(recordFailure(a.checkout, ran, stayedClean), "cannot record the failure")
	// The checks that did pass need not run again once the failure is mended.
	if stayedClean && ctx.Err() == nil {
		a.storePasses(ctx)
	}
}

func (a *attempt) recordProof() error {
	made := newProof(a.checkout, a.request, a.baseline, a.outcome.Forecast, a.outcome.Run)
	passed, err := recordPass(a.checkout, made)
	if err != nil {
		return checkout.WriteError(err)
	}
	a.outcome.Proof = passed
	if !a.request.CI {
		a.warnIf(closeEmergencies(a.checkout, a.outcome.Forecast.Owed, passed), "cannot settle an emergency landing")
	}
	return nil
}

// requireUnchanged fails the run if the checkout is no longer the commit that it began as.
// fixer is the label of the fix job that has just run, if one has.
func (a *attempt) requireUnchanged(fixer string) error {
	drift, err := a.baseline.Drift()
	if drift == nil {
		return err
	}
	a.outcome.Drift = treeDrift
	if strings.HasPrefix(fixer, config.GeneratorLabel) {
		a.outcome.Drift = generatedDrift
	}
	return drift.Failure(fixer)
}

func (a *attempt) beforeChecks() error {
	planned := a.outcome.Forecast.Plan
	a.reuse.Watch()
	if a.reuse.FirstToRun() == nil {
		return nil
	}
	hasBuilt := func(j plan.Job) bool { return j.Group() == plan.BuildGroup && j.Reused == nil }
	if slices.ContainsFunc(planned.Jobs, hasBuilt) {
		if err := a.requireUnchanged(""); err != nil {
			return err
		}
	}
	a.evidence.Capture(a.checkout, planned, func() (checkout.Index, error) { return a.baseline.Index, nil })
	return nil
}

// onFailure does not wait for the end of the run: the other jobs may go on for long, and nothing may land meanwhile.
func (a *attempt) onFailure(label string) {
	// If this fails, recordFailure tries again and reports that.
	_ = proof.Withdraw(a.checkout.Here.StateDir())
	a.warnIf(a.reuse.Hide(label), "cannot hide the earlier passes of "+label)
}

func (a *attempt) warnIf(err error, problem string) {
	if err != nil {
		a.caller.Warn(problem + ": " + err.Error())
	}
}

// conclude completes the outcome with the evidence.
func (a *attempt) conclude() Outcome {
	var planned plan.Plan
	if a.outcome.Forecast != nil {
		planned = a.outcome.Forecast.Plan
	}
	var ended []operation.Job
	if a.outcome.Run != nil {
		ended = a.outcome.Run.Jobs.Records()
	}
	a.outcome.Validation = a.evidence.Conclude(planned, ended)
	return a.outcome
}
