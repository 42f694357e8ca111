// Package forecast works out what `done` would run and ask in a checkout. `done` then acts on
// the same Forecast that `impact` and `checkpoints` show, so they cannot disagree.
package forecast

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/checkpoints"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/rules"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/record"
	"git-discern/lib/scope"
	"git-discern/lib/verb"
)

// Forecast counts uncommitted work as a part of the change.
type Forecast struct {
	Change checkout.Change
	Impact scope.Impact
	Rules  rules.Rules
	// Owed are the emergency landings that HEAD contains, and that no pass has settled.
	Owed     []*landing.Exception
	Selected checks.Selection
	Plan     plan.Plan
	Review   checkpoints.Review
	// Warnings are for the user, and include those of Rules.
	Warnings []string
}

// Read changes nothing.
func Read(s *checkout.State) (*Forecast, error) {
	f := &Forecast{}
	var changeErr, rulesErr error
	verb.Together(
		func() { f.Change, changeErr = s.ReadChange() },
		func() { f.Rules, rulesErr = rules.Read(s) },
		func() { f.Owed = landing.Outstanding(s.Project, s.Here.Head) },
	)
	if err := cmp.Or(changeErr, rulesErr); err != nil {
		return nil, err
	}
	f.Warnings = append(f.Warnings, f.Rules.Warnings...)
	if _, err := landing.Exceptions(s.Project); err != nil {
		f.Warnings = append(f.Warnings, "the record of an emergency landing cannot be read, so the checks "+
			"that it owes may not run: "+err.Error()+". Once you have run those yourself, delete the file.")
	}
	f.Impact = f.Change.Impact(s.Config.Scopes)
	for _, other := range s.Config.Scopes {
		isChanged := slices.ContainsFunc(f.Impact.Changed, func(c config.Scope) bool { return c.Name == other.Name })
		if !isChanged && slices.Contains(s.AssumedScopes, other.Name) {
			f.Impact.Changed = append(f.Impact.Changed, other)
		}
	}
	f.Selected = checks.Select(s.Config, f.Impact, f.Owed)
	f.Plan = plan.Done(s.Config, f.Selected, f.Rules.Standards)

	stored, err := proof.ReadReview(s.Here.StateDir())
	if errors.Is(err, record.ErrNewer) {
		return nil, err
	}
	if err != nil {
		f.Warnings = append(f.Warnings,
			"the answers to checkpoints cannot be read, so the questions are asked again: "+err.Error())
	}
	f.Review, err = checkpoints.NewReview(f.Rules.Checkpoints, f.Change.Change, stored, time.Now().UTC())
	if err != nil {
		return nil, err
	}
	return f, nil
}
