package prove

import (
	"errors"
	"slices"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/forecast"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
)

// newProof is for a run in which every job passed, and the checkout stayed at its baseline.
func newProof(
	s *checkout.State, request Request, baseline checkout.Baseline, f *forecast.Forecast, ran *runner.Result,
) *proof.Record {
	passed := &proof.Record{
		Head: s.Here.Head,
		Mode: proof.Report,
		Completion: proof.Completion{
			At:         time.Now().UTC(),
			Conditions: conditions(s),
			TrunkTip:   s.Trunk.Tip().ID,
			Partial:    baseline.Index.Partial,
			Scopes:     f.Impact.Names(),
			Decisions:  f.Review.Decisions,
		},
		Proof: proof.Summary{Branch: s.Here.Branch, Trunk: s.Trunk.Name},
	}
	if !request.CI {
		passed.Mode, passed.Evidence = proof.Strict, f.Review.Answers()
	}
	if size := f.Change.Size; size != nil {
		passed.Proof.Diffstat = &proof.Diffstat{
			FilesTotal: size.Files, Insertions: size.Insertions, Deletions: size.Deletions,
		}
	}
	for _, j := range ran.Jobs {
		if j.Planned.Kind != plan.KindStandard {
			check := proof.Check{Label: j.Label, DurationS: j.DurationS, ReusedFrom: j.ReusedFrom()}
			passed.Completion.Checks = append(passed.Completion.Checks, check)
		}
	}
	for _, measurement := range ran.Measurements() {
		passed.Completion.Standards = append(passed.Completion.Standards, measurement.ForProof())
	}
	return passed
}

// recordPass returns the Proof that the checkout now has. One that only reports never replaces one that can land.
func recordPass(s *checkout.State, passed *proof.Record) (*proof.Record, error) {
	if err := proof.ForgetFailure(s.Here.StateDir()); err != nil {
		return nil, err
	}
	if found := inspectProof(s); passed.Mode == proof.Report && found.Status == proof.Honored {
		return found.Record, nil
	}
	if err := passed.Store(s.Here.StateDir()); err != nil {
		return nil, err
	}
	return passed, landing.Rejudge(s.Here, passed)
}

// recordFailure withdraws an earlier Proof, since the newest verdict wins. It tries
// every step even if one fails, because each alone keeps the commit from landing.
func recordFailure(s *checkout.State, ran *runner.Result, stayedClean bool) error {
	withdrawErr := proof.Withdraw(s.Here.StateDir())
	// A failure in a checkout that changed meanwhile says nothing about the commit.
	if len(ran.Failed()) == 0 || !stayedClean {
		return withdrawErr
	}
	failure := proof.Failure{
		Head: s.Here.Head, Conditions: conditions(s), At: time.Now().UTC(), Failed: ran.Failed(), Handle: ran.Handle,
	}
	storeErr := failure.Store(s.Here.StateDir())
	submissionErr := landing.Rejudge(s.Here, nil)
	return errors.Join(withdrawErr, storeErr, submissionErr)
}

// closeEmergencies closes each emergency landing whose skipped checks have all passed now.
// A check that was deleted has not.
func closeEmergencies(s *checkout.State, owed []*landing.Exception, passed *proof.Record) error {
	labels := passed.Labels()
	stillOwed := func(skipped landing.Skipped) bool { return !slices.Contains(labels, skipped.Check) }
	var failures []error
	for _, emergency := range owed {
		if !slices.ContainsFunc(emergency.Exceptions, stillOwed) {
			emergency.ResolvedBy = passed.Head
			failures = append(failures, emergency.Write(s.Project))
		}
	}
	return errors.Join(failures...)
}
