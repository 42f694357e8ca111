package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type doneOptions struct {
	rerun, ci bool
	declarations
}

// attempt is one `done`.
type attempt struct {
	*workspace
	doneOptions
	baseline baseline
	change   change
	review   review
	jobs     []*job
	evidence *evidence
	// owed are the emergency landings that this commit contains, and no pass has settled.
	owed []*landing.Exception
}

func done(call *verb.Call, opts doneOptions) (verb.Report, error) {
	call.Facts.GateRan = new(false)
	ctx, w, err := begin(call)
	if err != nil {
		return verb.Report{}, err
	}
	a := &attempt{workspace: w, doneOptions: opts, evidence: w.newEvidence(fullGate)}
	report, err := a.carryOut(ctx)
	if call.Facts.Validation = a.evidence.conclude(a.jobs); err != nil && ctx.Err() == nil {
		err = a.advised(err)
	}
	return report, err
}

func (a *attempt) carryOut(ctx context.Context) (verb.Report, error) {
	if err := cmp.Or(a.check(a.ci), a.requireCommit(), a.requireChecks(), a.requireClean()); err != nil {
		return verb.Report{}, err
	}
	if earlier := a.reusable(); earlier != nil && !a.any() && !a.call.DryRun() {
		return a.report(earlier, nil), nil
	}
	if !a.call.DryRun() {
		turn, err := a.takeTurn(ctx)
		if err != nil {
			return verb.Report{}, err
		}
		defer turn.Release()
	}
	if err := a.plan(); err != nil {
		return verb.Report{}, err
	}
	if a.call.DryRun() {
		return a.preview(), nil
	}
	if err := a.settleCheckpoints(); err != nil {
		return verb.Report{}, err
	}
	// The answers may be those that the Proof already rests on.
	if earlier := a.reusable(); earlier != nil {
		return a.report(earlier, nil), nil
	}
	if err := cmp.Or(a.refuseRepeat(), a.requireOwnFormat()); err != nil {
		return verb.Report{}, err
	}
	return a.conduct(ctx, a.jobs, func(r *runner) (verb.Report, error) { return a.prove(ctx, r) })
}

func (a *attempt) requireChecks() error {
	if a.Config.HasChecks() {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "no job is configured, so there is nothing to prove").Hint(addJobAdvice(`test = "COMMAND"`), "")
}

func (a *attempt) requireClean() error {
	if len(a.uncommitted) == 0 {
		return nil
	}
	return a.dirtyRefusal("Proof is for a commit").Hint("Or check the work as it is, without Proof.", "git discern prepare && git discern test")
}

// requireOwnFormat spares a run whose Proof could not be stored.
func (a *attempt) requireOwnFormat() error {
	if _, err := record.Read[struct{}](a.inspect().Path); errors.Is(err, record.ErrNewer) {
		return unwritable(err)
	}
	return nil
}

// conditions are what a verdict depends on, besides the commit. The config is
// among them since it need not be a part of that commit.
func (a *attempt) conditions() string {
	c := a.Config
	return fingerprint(a.Here.Branch, a.trunk.Name, a.trunk.Tips(), c.Jobs, c.Scopes, c.Standards, c.Checkpoints)
}

func (a *attempt) inspect() proof.Inspection {
	return proof.Inspect(a.Here.StateDir(), a.Here.Head, true)
}

func (a *attempt) reusable() *proof.Record {
	if found := a.inspect(); !a.rerun && found.Status == proof.Honored && found.Record.Completion.Conditions == a.conditions() {
		return found.Record
	}
	return nil
}

func (a *attempt) plan() error {
	var rules policy
	var treeErr, changeErr, policyErr error
	verb.Together(
		func() { a.baseline, treeErr = a.readBaseline() },
		func() { a.change, changeErr = a.readChange() },
		func() { rules, policyErr = a.readPolicy() },
	)
	if err := cmp.Or(treeErr, changeErr, policyErr, a.refuseLoosening(rules)); err != nil {
		return err
	}
	a.owed = a.outstanding()
	a.jobs = wholeGate(a.Config, a.withOwedScopes(a.change.impact(a.Config.Scopes)), rules.standards)
	if len(a.jobs) == 0 {
		// A pass of no check would prove nothing.
		a.jobs = gatesOf(scope.Everything(a.Config.Scopes))
	}
	stored, err := a.readAnswers()
	if err != nil {
		return err
	}
	a.review = newReview(rules.checkpoints, a.change, stored, time.Now().UTC())
	return a.review.declare(a.declarations, time.Now())
}

func (a *attempt) settleCheckpoints() error {
	if a.ci {
		return nil
	}
	if err := proof.WriteAnswers(a.Here.StateDir(), a.review.answers()); err != nil {
		return unwritable(err)
	}
	a.call.Facts.Checkpoints = a.review.events
	if len(a.review.open()) > 0 {
		return withData(a.review.refusal(a.rerun), doneData{Checkpoints: a.review.data(), Awaiting: idsOf(a.review.open())})
	}
	return nil
}

// refuseRepeat keeps a flaky check from being retried until it passes, unless the user says so.
func (a *attempt) refuseRepeat() error {
	last := proof.LastFailure(a.Here.StateDir())
	if a.rerun || last == nil || last.Head != a.Here.Head || last.Conditions != a.conditions() {
		return nil
	}
	again := "git discern done --rerun"
	if a.ci {
		again += " --ci"
	}
	refusal := result.Errorf(slugUnchangedTreeRerun, "%s failed on %s %s, and nothing has changed since",
		text.List(last.Failed, 5), git.ShortID(last.Head), text.Ago(last.At, time.Now())).
		Hint("See that run, and commit a fix.", text.Command("git", "discern", "progress", last.Handle)).
		Hint("If the cause lay outside the commit, run the gate again.", again)
	return withData(refusal, runData{Handle: last.Handle, Failed: last.Failed})
}

func (a *attempt) prove(ctx context.Context, r *runner) (verb.Report, error) {
	a.call.Facts.GateRan = new(true)
	r.afterFixer = a.holdStill
	// The other jobs may go on for long, and nothing may land meanwhile. A fault is reported at the end.
	r.onFailure = func() { _ = proof.Withdraw(a.Here.StateDir()) }
	r.beforeChecks = func() error {
		if slices.ContainsFunc(a.jobs, func(j *job) bool { return j.group() == buildGroup }) {
			if err := a.holdStill(nil); err != nil {
				return err
			}
		}
		a.evidence.capture(a.jobs, func() (index, error) { return a.baseline.index, nil })
		return nil
	}
	err := r.run(ctx)
	a.call.Facts.Standards = readings(a.jobs)
	if err == nil {
		err = a.holdStill(nil)
	}
	if err != nil {
		if r.red() || ctx.Err() == nil {
			a.recordFailure(r)
		}
		return verb.Report{}, withData(err, a.data(nil, r))
	}
	passed, err := a.recordPass()
	if err != nil {
		return verb.Report{}, unwritable(err)
	}
	a.settle(passed)
	return a.report(passed, r), nil
}

const treeDrift = "tree_drift"

// holdStill fails the run if the checkout is no longer the commit that it began as.
func (a *attempt) holdStill(fixer *job) error {
	moved, err := a.baseline.drift()
	if moved == nil {
		return err
	}
	a.call.Facts.FailedStage = treeDrift
	if fixer == nil {
		return moved.failure(a.Here.Head, "")
	}
	return moved.failure(a.Here.Head, fixer.Label)
}

// recordFailure withdraws an earlier Proof: the newest verdict wins.
func (a *attempt) recordFailure(r *runner) {
	stateDir := a.Here.StateDir()
	err := proof.Withdraw(stateDir)
	// A failure in a checkout that changed meanwhile says nothing about the commit.
	if moved, readErr := a.baseline.drift(); r.red() && moved == nil && readErr == nil {
		failed := labels(inState(a.jobs, result.StepFailed))
		failure := proof.Failure{Head: a.Here.Head, Conditions: a.conditions(), At: time.Now().UTC(), Failed: failed, Handle: r.record.Handle}
		err = errors.Join(err, failure.Store(stateDir), landing.Rejudge(a.Here, nil))
	}
	if err != nil {
		a.call.Warn("cannot record the failure: " + err.Error())
	}
}

func (a *attempt) recordPass() (*proof.Record, error) {
	passed := &proof.Record{
		Head: a.Here.Head, Mode: proof.Report,
		Completion: proof.Completion{At: time.Now().UTC(), Conditions: a.conditions(), TrunkTip: a.trunk.Tip().ID, Partial: a.baseline.index.partial, Scopes: a.call.Facts.Scopes},
		Proof:      proof.Summary{Branch: a.Here.Branch, Trunk: a.trunk.Name},
	}
	if size := a.change.size; size != nil {
		passed.Proof.Diffstat = &proof.Diffstat{FilesTotal: size.Files, Insertions: size.Insertions, Deletions: size.Deletions}
	}
	for _, j := range a.jobs {
		if j.kind == measurement {
			passed.Completion.Standards = append(passed.Completion.Standards, j.reading())
		} else {
			passed.Completion.Checks = append(passed.Completion.Checks, proof.Check{Label: j.Label, DurationS: j.DurationS})
		}
	}
	if !a.ci {
		passed.Mode, passed.Evidence = proof.Strict, a.review.answers()
	}
	if err := proof.ForgetFailure(a.Here.StateDir()); err != nil {
		return nil, err
	}
	if found := a.inspect(); a.ci && found.Status == proof.Honored {
		return found.Record, nil
	}
	if err := passed.Store(a.Here.StateDir()); err != nil {
		return nil, err
	}
	return passed, landing.Rejudge(a.Here, passed)
}
