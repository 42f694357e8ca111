package main

import (
	"encoding/json"
	"math"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/lib/logbook"
)

// event is a line of the logbook, with the fields that only these reports read.
type event struct {
	// Entry is shared by looks that differ in nothing that is reported but At.
	*logbook.Entry
	At time.Time
	// details is never nil.
	*details
	// agent is the one coding agent behind the run, if there is one.
	agent string
	// These are judged once, since nearly every detector asks.
	byPerson, automated bool
}

type details struct {
	change                 *logbook.Change
	consent                *logbook.Consent
	landing                *logbook.Landing
	update                 *logbook.Update
	validation             *validation
	scopes, within, closed []string
	diagnostics            []diagnostic
	readings               []reading
	merges                 []mergeAttempt
	// These belong to config-change, pin and prune events.
	sections []string
	pinned   string
	removed  []monthDigest
}

var noDetails = new(details)

func linesOf(size *logbook.Change) int { return size.Insertions + size.Deletions }

// The types below hold what other writers record, or leave out, and we do not.

type diagnostic struct {
	Tool, Rule string
	Count      uint32
}

type reading struct {
	Name, Direction, Verdict string
	Limit, Value             *float64
	PinEligible              bool `json:"pin_eligible"`
}

type mergeAttempt struct {
	Effort, Head, Incoming string
	Conflicts              []struct {
		Path      string
		Generated bool
	}
}

type monthDigest struct {
	File                string
	OK, Failed, Partial uint32
}

// eventParser is for one goroutine.
type eventParser struct {
	lines   logbook.Parser
	current *details
	entry   logbook.Entry
	event   event
	// look is the entry of the latest look that was kept.
	look *logbook.Entry
}

func newEventParser() *eventParser {
	p := new(eventParser)
	p.lines.Other = p.detail
	return p
}

// parse returns nil for a line that cannot be read. The event is valid until the next call.
func (p *eventParser) parse(line []byte) *event {
	var ok bool
	p.current = noDetails
	if p.entry, ok = p.lines.Parse(line); !ok || p.entry.Kind == "pin" && p.current.pinned == "" {
		return nil
	}
	if p.entry.Branch == "HEAD" {
		// Detached checkouts have nothing else in common.
		p.entry.Branch = ""
	}
	p.event = event{Entry: &p.entry, At: p.entry.At, details: p.current}
	return &p.event
}

var bareExtras = new(logbook.Extras)

// keep makes a lasting copy of the event that was parsed last. Most lines are
// looks, so of those it keeps as little as it can.
func (p *eventParser) keep() *event {
	e, entry := p.event, p.entry
	entry.Invocation = ""
	if entry.Looking() {
		entry.At, entry.Duration, entry.Head, entry.Extras, e.details = time.Time{}, 0, "", bareExtras, noDetails
		if p.look == nil || *p.look != entry {
			p.look = new(entry)
		}
		e.Entry = p.look
	} else {
		e.Entry = new(entry)
	}
	by := entry.By()
	e.byPerson, e.automated = by == logbook.ByHuman, by == logbook.ByAutomation
	// A child only inherits its parent's signals.
	if !e.automated {
		e.agent = agentOf(entry.Driver)
	}
	return &e
}

func (p *eventParser) own() *details {
	if p.current == noDetails {
		p.current = new(details)
	}
	return p.current
}

func (p *eventParser) detail(key string, value gjson.Result) (sound bool) {
	decode := func(into any) bool { return json.Unmarshal([]byte(value.Raw), into) == nil }
	switch key {
	case "change":
		return decode(&p.own().change) && plausible(p.current.change)
	case "consent":
		return decode(&p.own().consent)
	case "update":
		return decode(&p.own().update)
	case "landing":
		return decode(&p.own().landing)
	case "scopes":
		return decode(&p.own().scopes)
	case "within":
		return decode(&p.own().within)
	case "closed":
		return decode(&p.own().closed)
	case "diagnostics":
		return decode(&p.own().diagnostics)
	case "standards":
		return decode(&p.own().readings) && !slices.ContainsFunc(p.current.readings, reading.outOfRange)
	case "sections":
		return decode(&p.own().sections)
	case "standard":
		return decode(&p.own().pinned)
	case "removed":
		return decode(&p.own().removed)
	case "validation":
		var block validationBlock
		sound = decode(&block) && block.Version == 1
		p.own().validation = block.reduce()
		return sound
	case "merges":
		var block struct {
			Version  int
			Attempts []mergeAttempt
		}
		// The format lets a bad block go without its line.
		if decode(&block) && block.Version == 1 {
			p.own().merges = block.Attempts
		}
	}
	return true
}

// plausible keeps sums of sizes in range.
func plausible(c *logbook.Change) bool {
	return min(c.Files, c.Insertions, c.Deletions, c.Commits) >= 0 && max(c.Files, c.Insertions, c.Deletions, c.Commits) <= math.MaxInt32
}

// outOfRange reports a figure so large that a difference could be infinite, which JSON cannot hold.
func (r reading) outOfRange() bool {
	const largest = 1e100
	return r.Value != nil && math.Abs(*r.Value) > largest || r.Limit != nil && math.Abs(*r.Limit) > largest
}

// gain is how much better to is than from. It is 0 if the standard has no direction.
func (r reading) gain(from, to float64) float64 {
	switch r.Direction {
	case "up":
		return to - from
	case "down":
		return from - to
	}
	return 0
}

func (e *event) ok() bool { return e.Outcome == logbook.OK }

func (e *event) failed() bool { return e.Outcome == logbook.Failed || e.Outcome == logbook.Partial }

func (e *event) green() bool { return e.Verb == "done" && e.ok() }

func (e *event) cleanGreen() bool { return e.green() && e.Clean == logbook.Yes }

func (e *event) validates() bool { return e.Verb == "done" || e.Verb == "prepare" || e.Verb == "test" }

func (e *event) flagged(name string) bool { return slices.Contains(e.Flags, name) }

// rerun reports a run that was asked to ignore an earlier pass. Older writers call the flag confirmed.
func (e *event) rerun() bool { return e.flagged("rerun") || e.flagged("confirmed") }

// accepts reports a run of a command that can land a task.
func (e *event) accepts() bool { return e.Verb == "accept" || e.Verb == "accept emergency" }

// landed reports a run that moved the trunk. One that found its task landed by
// another is ok too, and other writers may not say which it was.
func (e *event) landed() bool {
	return e.accepts() && (e.ok() || e.Outcome == logbook.Partial) && (e.landing == nil || e.landing.TrunkLanded)
}

func (e *event) started() bool { return e.Verb == "start" && e.ok() && e.Target != "" }

// confinedTo names the scopes that hold all of a landing. Other writers list only those that it touches.
func (e *event) confinedTo() []string {
	if len(e.scopes) == 1 && e.scopes[0] != "code" && e.TargetHead == "" {
		return e.scopes
	}
	return e.within
}
