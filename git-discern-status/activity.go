package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-discern/lib/finding"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

func (s *survey) readLogbook() {
	if s.project.Config.Logs() {
		s.recent = logbook.ReadRecent(s.project.StateDir())
	}
	for _, t := range s.shown() {
		t.logged = s.recent.Activity(t.branch, s.now)
		// The gate's own record needs no logbook, and no branch.
		if last := operation.Latest(s.project, t.Checkout); last != nil && last.State == operation.Running {
			t.operation = last
		}
	}
}

// running is the verb that is at work on the task, if there is one.
func (t *row) running() (verb string, since time.Time, epoch string) {
	switch begin := t.logged.Running; {
	case begin != nil:
		return begin.Verb, begin.At, begin.Epoch
	case t.operation != nil:
		return t.operation.Verb, t.operation.StartedAt, ""
	}
	return "", time.Time{}, ""
}

func (t *row) isRunning() bool { return t.logged.Running != nil || t.operation != nil }

// verdictVerbs say something about the task itself when they do not succeed.
var verdictVerbs = []string{"done", "prepare", "test", "standards", "update", "accept"}

// setback is the outcome of the last action, if that went wrong on the commit that is still checked out.
func (t *row) setback() string {
	last := t.logged.LastAction
	if last == nil || last.Outcome == logbook.OK || !slices.Contains(verdictVerbs, last.Verb) || !strings.HasPrefix(t.Head, cmp.Or(last.TargetHead, last.Head)) ||
		t.Main && (last.Verb == "accept" || last.Verb == "update") {
		return ""
	}
	// Neither Ctrl-C nor a verdict on uncommitted work that has gone says anything of the commit.
	if last.Error == string(result.Interrupted) || last.Clean == logbook.No && !t.dirty() {
		return ""
	}
	return last.Outcome
}

// activityData is part of a row.
type activityData struct {
	LastAction  *lastAction `json:"last_action,omitempty"`
	Running     *runData    `json:"running,omitempty"`
	Interrupted *runData    `json:"interrupted,omitempty"`
}

type lastAction struct {
	Verb        string    `json:"verb"`
	Outcome     string    `json:"outcome"`
	At          time.Time `json:"at"`
	FailedStage string    `json:"failed_stage,omitempty"`
}

type runData struct {
	Verb      string    `json:"verb"`
	Started   time.Time `json:"started"`
	ElapsedMS *int64    `json:"elapsed_ms,omitempty"`
	TypicalMS *int64    `json:"typical_duration_ms,omitempty"`
}

func (s *survey) activityData(t *row) (d activityData) {
	if last := t.logged.LastAction; last != nil {
		d.LastAction = &lastAction{last.Verb, last.Outcome, last.At, last.FailedStage}
	}
	if begin := t.logged.Running; begin != nil {
		d.Running = &runData{Verb: begin.Verb, Started: begin.At, ElapsedMS: new(max(0, s.now.Sub(begin.At).Milliseconds()))}
		if typical, known := s.recent.Typical(begin.Verb, begin.Epoch); known {
			d.Running.TypicalMS = new(typical.Milliseconds())
		}
	}
	if begin := t.logged.Interrupted; begin != nil {
		d.Interrupted = &runData{Verb: begin.Verb, Started: begin.At}
	}
	return d
}

func (s *survey) runningCell(p *page.Page, t *row) page.Cell {
	verb, since, epoch := t.running()
	what := verb
	if verb == "done" {
		what = "Gate"
	}
	elapsed := text.Duration(s.now.Sub(since))
	if typical, known := s.recent.Typical(verb, epoch); known && typical >= time.Second {
		elapsed += " (usually " + text.Duration(typical) + ")"
	}
	return page.Cell{Text: p.Join(what+" running", elapsed), Tone: page.Accent}
}

func (s *survey) activityCell(p *page.Page, t *row) page.Cell {
	active, last := t.lastActivity(), t.logged.LastAction
	switch {
	case t.isRunning():
		return s.runningCell(p, t)
	case t.logged.Interrupted != nil:
		return page.Cell{Text: p.Join(t.logged.Interrupted.Verb+" interrupted", text.Ago(t.logged.Interrupted.At, s.now)), Tone: page.Warn}
	case last != nil && last.Error == string(result.Interrupted) && !last.At.Before(active):
		return page.Cell{Text: p.Join(last.Verb+" interrupted", text.Ago(last.At, s.now)), Tone: page.Warn}
	case s.stateOf(t) == stale:
		return page.Cell{Text: p.Join("stale", text.Ago(active, s.now)), Tone: page.Warn}
	case t.setback() != "" && (t.queued == nil || t.setback() != logbook.Refused):
		what, tone := last.Verb+" "+last.Outcome, page.Warn
		if last.FailedStage != "" {
			what, tone = what+" at "+strings.ReplaceAll(last.FailedStage, "_", " "), page.Bad
		}
		return page.Cell{Text: p.Join(what, text.Ago(last.At, s.now)), Tone: tone}
	case last != nil && last.Outcome == logbook.OK && slices.Contains(verdictVerbs, last.Verb) && !last.At.Before(active):
		return page.Cell{Text: p.Join(last.Verb, text.Ago(last.At, s.now)), Tone: page.Dim}
	case !s.fleet:
		return page.Cell{}
	case active.IsZero():
		return page.Cell{Text: "unknown", Tone: page.Dim}
	}
	return page.Cell{Text: text.Ago(active, s.now), Tone: page.Dim}
}

func (s *survey) logbookAdvice() (all []advice) {
	if c := s.project.Config; s.fleet && c.Path != "" && !c.Logs() {
		return advise(forPrograms, "logbook-off", "", "The logbook is off, so rows have no last action.")
	}
	if s.here != nil {
		for _, hint := range finding.ForStatus(s.recent, s.here.Branch) {
			all = append(all, advice{hint, fromLogbook})
		}
	}
	return all
}
