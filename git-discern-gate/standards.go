package main

import (
	"slices"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/rules"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/git-discern-gate/internal/standards"
	"git-discern/git-discern-gate/internal/view"
	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type standardsOptions struct {
	pin, force bool
	names      []string
}

// measure is `standards`.
func measure(call *verb.Call, opts standardsOptions) (verb.Report, error) {
	ctx, s, v, err := begin(call, "")
	if err != nil {
		return verb.Report{}, err
	}
	if opts.pin && !call.DryRun() {
		if s, err = afterKilledPin(call, s); err != nil {
			return verb.Report{}, err
		}
	}
	chosen, err := chooseStandards(call, s, opts.names)
	if err != nil {
		return verb.Report{}, err
	}
	if len(chosen) == 0 {
		const advice = "Add [standards.NAME] to discern.toml, with run, direction and limit."
		return v.NothingToRun("No standard is configured.", advice, ""), nil
	}
	if err := refuseUncommitted(s, opts); err != nil {
		return verb.Report{}, err
	}
	var baseline checkout.Baseline
	var details []string
	if opts.pin {
		if baseline, err = standards.PreparePin(s); err != nil {
			return verb.Report{}, err
		}
		details = append(details, "Each limit that the measurement beats is then tightened in discern.toml.")
	}
	p := plan.Standards(s.Config, chosen)
	if call.DryRun() {
		return view.Plan(p.Name+" in "+s.Name(), p, details...), nil
	}

	held, err := s.Lock(ctx, p.Name)
	if err != nil {
		return verb.Report{}, err
	}
	defer held.Release()
	run, err := runner.Start(s, p, runner.Hooks{}, callerOf(call))
	if err != nil {
		return verb.Report{}, err
	}
	ran, err := run.Execute(ctx)
	logRun(call, ran)
	hideFailed(ctx, call, s, ran)
	var pinned *standards.Pinned
	if err == nil && opts.pin {
		// The commit's hooks may run the gate themselves.
		held.Release()
		pinned = &standards.Pinned{}
		// A standard that was not named is measured too if another reads its output.
		pins := slices.DeleteFunc(standards.Pins(ran.Measurements()), func(pin logbook.Pin) bool {
			return standards.Named(chosen, pin.Standard) == nil
		})
		*pinned, err = standards.Pin(s, baseline, pins, call.Progress)
		call.Facts.Pins = pinned.Pins
	}
	if err != nil {
		return verb.Report{}, v.Failure(run.End(ctx, "", err), view.NewRunData(ran))
	}
	report := view.StandardsHeld(ran, pinned)
	return report, run.End(ctx, report.Message, nil)
}

// afterKilledPin undoes the edit of a pin that was killed before its commit, so that this one can make it again.
func afterKilledPin(call *verb.Call, s *checkout.State) (*checkout.State, error) {
	undone, err := standards.UndoKilledPin(s)
	if !undone || err != nil {
		return s, err
	}
	call.Progress("undid what an interrupted pin left in discern.toml")
	return checkout.Observe("", project.Open)
}

func chooseStandards(call *verb.Call, s *checkout.State, names []string) ([]config.Standard, error) {
	inForce, err := rules.Read(s)
	if err != nil {
		return nil, err
	}
	warn(call, inForce.Warnings)
	if err := inForce.RefuseLoosening(); err != nil {
		return nil, err
	}
	return standards.Choose(inForce.Standards, names)
}

func refuseUncommitted(s *checkout.State, opts standardsOptions) error {
	switch {
	case len(s.Uncommitted) == 0:
		return nil
	case opts.pin:
		return s.DirtyRefusal("a pin is for a commit")
	case opts.force:
		return nil
	}
	forced := append([]string{"git", "discern", "standards", "--force"}, opts.names...)
	return s.DirtyRefusal("the numbers would be those of no commit").
		Hint("Or measure the work as it is.", text.Command(forced...))
}
