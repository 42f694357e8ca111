package main

import (
	"cmp"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type standardsOptions struct {
	pin, force bool
	names      []string
}

type standardsData struct {
	runData
	Pinned []logbook.Pin `json:"pinned,omitempty"`
	// Commit holds the pinned limits.
	Commit string `json:"commit,omitempty"`
}

var pinHint = result.Hint{ID: "pin_standards", Text: "A standard does better than its limit. Hold it there.", Command: "git discern standards --pin"}

func standards(call *verb.Call, opts standardsOptions) (verb.Report, error) {
	ctx, w, err := begin(call)
	if err != nil {
		return verb.Report{}, err
	}
	rules, err := w.readPolicy()
	if err := cmp.Or(err, w.refuseLoosening(rules)); err != nil {
		return verb.Report{}, err
	}
	chosen, err := choose(rules.standards, opts.names)
	switch {
	case err != nil:
		return verb.Report{}, err
	case len(chosen) == 0:
		return nothingToRun("No standard is configured.", "Add [standards.NAME] to discern.toml, with run, direction and limit."), nil
	case len(w.uncommitted) > 0 && opts.pin:
		return verb.Report{}, w.dirtyRefusal("a pin is for a commit")
	case len(w.uncommitted) > 0 && !opts.force:
		return verb.Report{}, w.dirtyRefusal("the numbers would be those of no commit").
			Hint("Or measure the work as it is.", text.Command(append([]string{"git", "discern", "standards", "--force"}, opts.names...)...))
	}
	// A number may come from what the build leaves.
	jobs := append(jobsOf(w.Config, "build"), measurementsOf(chosen)...)
	var start baseline
	var details []string
	if opts.pin {
		if start, err = w.readyToPin(); err != nil {
			return verb.Report{}, err
		}
		details = append(details, "Each limit that the measurement beats is then tightened in discern.toml.")
	}
	if call.DryRun() {
		return preview("standards in "+w.name(), jobs, "", details...), nil
	}
	turn, err := w.takeTurn(ctx)
	if err != nil {
		return verb.Report{}, err
	}
	defer turn.Release()
	// Whoever asks for the numbers wants them all.
	w.Config.Gate.FailFast = false
	return w.conduct(ctx, jobs, func(r *runner) (verb.Report, error) {
		err := r.run(ctx)
		call.Facts.Standards = readings(jobs)
		data := standardsData{runData: r.data()}
		if err == nil && opts.pin {
			// The commit's hooks may run the gate themselves.
			turn.Release()
			data.Pinned, data.Commit, err = start.pin(data.Standards)
			call.Facts.Pins = data.Pinned
		}
		if err != nil {
			return verb.Report{}, withData(err, data)
		}
		return data.report(opts.pin), nil
	})
}

func choose(all []config.Standard, names []string) ([]config.Standard, error) {
	for _, name := range names {
		if standardNamed(all, name) == nil {
			return nil, result.Errorf(slugUnknownStandard, "there is no standard %q", name).Hint("See which there are.", "git discern standards --dry-run --force")
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s config.Standard) bool { return len(names) > 0 && !slices.Contains(names, s.Name) }), nil
}

func (d standardsData) report(pinning bool) verb.Report {
	message := text.Count(len(d.Standards), "standard") + " held"
	var hints []result.Hint
	switch {
	case d.Commit != "":
		message += "; " + text.Count(len(d.Pinned), "limit") + " pinned in commit " + git.ShortID(d.Commit)
		hints = append(hints, result.Hint{ID: "prove_pin", Text: "The new commit needs Proof of its own.", Command: "git discern done"})
	case len(d.Pinned) > 0:
		message += "; " + text.Count(len(d.Pinned), "limit") + " pinned in discern.toml"
		hints = append(hints, result.Hint{
			ID: "commit_pin", Text: "This checkout is on the trunk, so committing that is left to you.",
			Command: text.Command("git", "commit", "-m", pinSubject(d.Pinned), "--", ":/"+config.FileName),
		})
	case pinning:
		message += "; no limit can be tightened"
	case slices.ContainsFunc(d.Standards, func(r logbook.Reading) bool { return r.PinEligible }):
		hints = append(hints, pinHint)
	}
	return verb.Report{Data: d, Message: message, Hints: hints, Render: func(p *page.Page) {
		p.Title(message)
		p.Gap()
		tightest := "COULD BE"
		if pinning {
			tightest = "PINNED AT"
		}
		var rows []page.Row
		for _, reading := range d.Standards {
			target := ""
			if reading.PinEligible {
				target = text.Number(*reading.PinTarget)
			}
			limit := proof.Bound(reading.Direction, reading.Limit)
			rows = append(rows, page.Row{Cells: []page.Cell{{Text: reading.Name}, {Text: text.Number(*reading.Value)}, {Text: limit}, {Text: target, Tone: page.Good}}})
		}
		p.Table([]page.Column{{Heading: "STANDARD", Elastic: true}, {Heading: "VALUE"}, {Heading: "LIMIT"}, {Heading: tightest}}, rows)
		p.Hints("Next action", hints)
	}}
}
