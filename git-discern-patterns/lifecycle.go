package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"git-discern/lib/lock"
	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// lifecycle is one of the two ways to empty the active logbook.
type lifecycle struct {
	name, title, question, yes string
	archives                   bool
}

var (
	sealing   = lifecycle{"seal", "Seal the logbook", "Move this history into an archive?", "Archive", true}
	resetting = lifecycle{"reset", "Reset the logbook", "Delete this history for good?", "Delete", false}
)

// scope is what a seal or reset would take, and the data of its preview.
type scope struct {
	*survey
	Source      string `json:"source"`
	Destination string `json:"destination,omitempty"`
	// Recovers are the folders of unfinished runs, which a seal takes along.
	Recovers []string `json:"recovers,omitempty"`
	InFlight []string `json:"in_flight,omitempty"`
	// at names the archive, so that it gets the name that was shown.
	at time.Time
}

func (l lifecycle) command() string { return "git discern patterns " + l.name }

func (l lifecycle) run(call *verb.Call) (verb.Report, error) {
	// A line about this run would straddle the old history and the new, so none is recorded.
	p, err := project.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	if !call.DryRun() && !call.Interactive() {
		return verb.Report{}, result.Errorf(result.ConfirmationRequired, "%s must be confirmed at a terminal", l.name).
			Hint("Run it yourself: not in CI, and with no pipe, --json, --markdown or --plain.", "").
			Hint("A preview works anywhere.", l.command()+" --dry-run")
	}
	reviewed, err := l.observe(p.StateDir())
	if err != nil {
		return verb.Report{}, err
	}
	if call.DryRun() {
		return l.preview(reviewed), nil
	}
	if reviewed.empty() && len(reviewed.Recovers) == 0 {
		return said("The active logbook is empty, so there is nothing to " + l.name + "."), nil
	}
	if err := l.refuseInFlight(reviewed); err != nil {
		return verb.Report{}, err
	}
	call.Show(verb.Report{Render: func(p *page.Page) {
		p.Title(l.title)
		p.Fields(l.describe(reviewed)...)
	}})
	// With no recorder this writes nothing. It keeps a signal from stopping the work halfway.
	ctx := call.Begin()
	if !call.Confirm(ctx, l.question, "Keep", l.yes) {
		return said("Kept. Nothing was changed."), context.Cause(ctx)
	}
	return l.apply(call, p.StateDir(), reviewed)
}

func (l lifecycle) observe(stateDir string) (*scope, error) {
	s := &scope{Source: logbook.Dir(stateDir), at: time.Now()}
	if info, err := os.Lstat(s.Source); err == nil && !info.IsDir() {
		return nil, result.Errorf(result.PreconditionFailed, "%s is not a folder", s.Source).
			Hint("If it is a link, put the folder itself in its place.", "")
	}
	var err error
	if s.survey, err = surveyFolder(s.Source); err != nil {
		return nil, err
	}
	if l.archives {
		s.Destination, s.Recovers = freeArchivePath(stateDir, s.at), stranded(stateDir)
	}
	recent := logbook.ReadRecent(stateDir)
	for _, invocation := range sortedKeys(s.unfinished) {
		if begin := s.unfinished[invocation]; recent.Fate(begin, s.at) == logbook.Running {
			s.InFlight = append(s.InFlight, fmt.Sprintf("%s on %s (began %s)", begin.Verb, cmp.Or(begin.Branch, "no branch"), text.Ago(begin.At, s.at)))
		}
	}
	return s, nil
}

func (l lifecycle) refuseInFlight(s *scope) error {
	if len(s.InFlight) == 0 {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "a run is in flight: %s", text.List(s.InFlight, 3)).
		Hint("Let it end, then try again.", l.command())
}

func (l lifecycle) describe(s *scope) []page.Field {
	events := grouped(s.Events)
	if s.Unparsed > 0 {
		events += ", and " + counted(s.Unparsed, "unreadable line")
	}
	fields := []page.Field{
		{Label: "Events", Value: events},
		{Label: "Dates", Value: dates(s.FirstAt, s.LastAt)},
		{Label: "Files", Value: text.List(s.Files, len(s.Files))},
		{Label: "Size", Value: text.Size(s.Bytes)},
		{Label: "From", Value: s.Source},
		{Label: "To", Value: s.Destination},
		{Label: "Kept", Value: when(!l.archives, "the sealed archives, and all else outside that folder")},
		{Label: "Recovers", Value: text.List(s.Recovers, len(s.Recovers))},
		{Label: "In flight", Value: text.List(s.InFlight, 3), Tone: page.Warn},
	}
	return where(fields, func(field page.Field) bool { return field.Value != "" })
}

func (l lifecycle) preview(s *scope) verb.Report {
	plan := &result.Plan{Title: l.title, Steps: []result.Step{}}
	plan.Details = collect(l.describe(s), func(field page.Field) string { return field.Label + ": " + field.Value })
	step := func(label, note string) {
		plan.Steps = append(plan.Steps, result.Step{Kind: "logbook", Label: label, Disposition: "run", Note: note})
	}
	for _, folder := range s.Recovers {
		step("recover", folder)
	}
	if !s.empty() {
		step("detach", s.Source)
		if l.archives {
			step("publish", s.Destination)
		}
		step("remove", "the detached month files")
	}
	hint := result.Hint{ID: "confirm-at-terminal", Text: "To go ahead, run it at a terminal, where it asks first.", Command: l.command()}
	if len(plan.Steps) == 0 {
		hint = result.Hint{ID: "logbook-empty", Text: "There is nothing to " + l.name + "."}
	} else if len(s.InFlight) > 0 {
		hint.Text = "It is refused while a run is in flight. Afterwards, run it at a terminal."
	}
	return verb.Report{Data: s, Plan: plan, Hints: []result.Hint{hint}, Render: func(p *page.Page) {
		p.Title(l.title + " (dry run)")
		p.Fields(l.describe(s)...)
		p.Hints("Next", []result.Hint{hint})
	}}
}

func (l lifecycle) apply(call *verb.Call, stateDir string, reviewed *scope) (verb.Report, error) {
	// Taken only now, so that an unanswered question holds up nobody.
	held, err := lock.Try(filepath.Join(stateDir, "logbook.lock"), l.name)
	if err != nil {
		return verb.Report{}, result.Errorf(result.WriteDenied, "%v", err)
	} else if held == nil {
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "another seal or reset is at work").Hint("Let it end, then try again.", l.command())
	}
	defer held.Release()
	current, err := l.observe(stateDir)
	if err != nil {
		return verb.Report{}, err
	}
	if current.fingerprint != reviewed.fingerprint {
		return verb.Report{}, l.changed()
	}
	folders := current.Recovers
	if !current.empty() {
		folder, err := detach(stateDir, l.name)
		if err != nil {
			return verb.Report{}, result.Errorf(result.ApplyFailed, "the logbook could not be moved, and is as it was: %v", err)
		}
		folders = append(folders, folder)
	}
	var archives []string
	for _, folder := range folders {
		var archive string
		if l.archives {
			archive, err = publish(stateDir, folder, reviewed.at)
		} else {
			err = l.checkDetached(stateDir, folder, reviewed)
		}
		if err == nil {
			err = discardAndTell(call, folder)
		}
		if err != nil {
			return verb.Report{}, l.unfinished(folder, err)
		}
		if archive != "" {
			archives = append(archives, filepath.Base(archive))
		}
	}
	return l.done(current, archives), nil
}

func (l lifecycle) changed() error {
	return result.Errorf(result.PreconditionFailed, "the logbook changed while you were deciding, so nothing was done").
		Hint("Review it as it is now.", l.command())
}

// checkDetached keeps a reset from deleting a line that came between the last look and the move.
func (l lifecycle) checkDetached(stateDir, folder string, reviewed *scope) error {
	months, err := settle(folder)
	if err != nil {
		return err
	}
	detached, err := surveyFiles(months)
	if err != nil || detached.fingerprint == reviewed.fingerprint {
		return err
	}
	// This fails if a recorder has already started a new logbook.
	if os.Rename(folder, logbook.Dir(stateDir)) != nil {
		return fmt.Errorf("the logbook changed at the last moment")
	}
	return l.changed()
}

func discardAndTell(call *verb.Call, folder string) error {
	kept, err := discard(folder)
	if kept {
		call.Warn("files that are not part of the logbook were left in " + folder)
	}
	return err
}

func (l lifecycle) unfinished(folder string, err error) error {
	if !exists(folder) {
		return err
	}
	return result.Errorf(result.ApplyFailed, "the %s did not finish: %v\nthe history is in %s", l.name, err, folder).
		Hint("Once the cause is mended, a seal archives what is there.", sealing.command())
}

func (l lifecycle) done(s *scope, archives []string) verb.Report {
	switch {
	case !l.archives:
		return said("Deleted " + counted(s.Events, "event") + ". The archives are kept.")
	case len(archives) == 0:
		return said("That history was in an archive already. Its leftovers are removed.")
	}
	return said("Sealed as "+text.List(archives, len(archives))+".", readArchiveHint("Read it at any time.", archives[len(archives)-1]))
}

func said(message string, hints ...result.Hint) verb.Report {
	return verb.Report{Message: message, Hints: hints, Render: func(p *page.Page) {
		p.Text(page.Normal, message)
		p.Hints("Next", hints)
	}}
}
