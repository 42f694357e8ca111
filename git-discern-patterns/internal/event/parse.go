package event

import (
	"hash/maphash"
	"math"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-patterns/internal/agent"
	"git-discern/lib/logbook"
)

// Events without optional fields share these, and nothing writes to them.
var (
	noDetails = new(Details)
	noExtras  = new(logbook.Extras)
)

// Parser reads lines into one reused Event, so each goroutine needs its own.
type Parser struct {
	entries  logbook.Parser
	details  *Details
	advice   Advice
	checkUse CheckUse
	entry    logbook.Entry
	event    Event
	// lastLook is the entry of the latest kept run that only looked. The next one shares it if they are equal.
	lastLook *logbook.Entry

	consents    memo[*logbook.Consent]
	landings    memo[logbook.Landing]
	names       memo[[]string]
	diagnostics memo[[]Diagnostic]
	executions  memo[storedExecution]
}

// NewParser returns a parser that is ready for its first line.
func NewParser() *Parser {
	p := new(Parser)
	p.entries.Other = p.parseDetail
	return p
}

// Parse returns nil for a line that cannot be read. The event is valid until the next call.
func (p *Parser) Parse(line []byte) *Event {
	var ok bool
	p.details, p.advice, p.checkUse = noDetails, 0, CheckUse{}
	p.entry, ok = p.entries.Parse(line)
	if !ok || p.entry.Kind == KindPin && p.details.Pinned == "" {
		return nil
	}
	if p.entry.Branch == "HEAD" {
		// Every detached checkout is logged as HEAD, and they must not count as one task.
		p.entry.Branch = ""
	}
	p.event = Event{Entry: &p.entry, At: p.entry.At, Details: p.details, advice: p.advice}
	return &p.event
}

// CheckUse is what the line that was parsed last says of one check, if it is a completion about one.
func (p *Parser) CheckUse() (_ CheckUse, ok bool) {
	return p.checkUse, p.entry.Kind == KindCompletion && p.checkUse.isSet
}

// Keep returns a lasting copy of the event that was parsed last, with its agent worked out.
func (p *Parser) Keep() *Event {
	var e *Event
	if p.entry.Looking() {
		e = p.keepLook()
	} else {
		// Side by side in memory, the two are quicker to read, and every report reads them many times.
		both := &struct {
			event Event
			entry logbook.Entry
		}{p.event, p.entry}
		both.event.Entry, both.entry.Invocation = &both.entry, ""
		e = &both.event
	}
	by := e.By()
	e.ByPerson, e.Automated = by == logbook.ByHuman, by == logbook.ByAutomation
	// A run that another verb or the desk started may inherit an agent's environment, but is not the agent's doing.
	if !e.Automated && !e.ByPerson {
		e.Agent = agent.OfDriver(e.Driver)
	}
	return e
}

// keepLook drops all that no report uses, since most lines are of runs that only looked.
func (p *Parser) keepLook() *Event {
	e, entry := p.event, p.entry
	entry.Invocation, entry.At, entry.Duration, entry.Head, entry.Extras = "", time.Time{}, 0, "", noExtras
	if p.lastLook == nil || *p.lastLook != entry {
		p.lastLook = new(entry)
	}
	e.Entry = p.lastLook
	if len(e.Tips) == 0 {
		e.Details = noDetails
	}
	return &e
}

// writableDetails gives the current line details of its own, when its first optional field turns up.
func (p *Parser) writableDetails() *Details {
	if p.details == noDetails {
		p.details = new(Details)
	}
	return p.details
}

// parseDetail takes a field that logbook.Parser does not know. An invalid one makes the line unreadable.
func (p *Parser) parseDetail(key string, value gjson.Result) (valid bool) {
	switch key {
	case "hint_ids":
		p.advice, valid = parseAdvice(value)
		return valid
	case "tip_ids":
		return decode(value, &p.writableDetails().Tips)
	case "change":
		p.writableDetails().Change, valid = parseChange(value)
		return valid
	case "consent":
		return p.consents.decode(value, &p.writableDetails().Consent)
	case "update":
		return decode(value, &p.writableDetails().Update)
	case "landing":
		// History corrects some landings, so each event has its own.
		p.writableDetails().Landing = new(logbook.Landing)
		return p.landings.decode(value, p.details.Landing)
	case "scopes":
		return p.names.decode(value, &p.writableDetails().Scopes)
	case "within":
		return p.names.decode(value, &p.writableDetails().within)
	case "closed":
		return decode(value, &p.writableDetails().Closed)
	case "diagnostics":
		return p.diagnostics.decode(value, &p.writableDetails().Diagnostics)
	case "standards":
		return decode(value, &p.writableDetails().Readings) && !slices.ContainsFunc(p.details.Readings, tooLarge)
	case "sections":
		return decode(value, &p.writableDetails().Sections)
	case "standard":
		return decode(value, &p.writableDetails().Pinned)
	case "observation":
		p.checkUse = parseCheckUse(value)
	case "removed":
		return decode(value, &p.writableDetails().Rotated)
	case "validation":
		p.writableDetails().Validation = p.parseValidation(value)
		return p.details.Validation != nil
	case "merges":
		var stored struct {
			Version  int
			Attempts []MergeAttempt
		}
		// The format says to ignore a bad merges block and keep the rest of its line.
		if decode(value, &stored) && stored.Version == 1 {
			p.writableDetails().Merges = stored.Attempts
		}
	}
	return true
}

// parseChange takes only whole sizes that are not negative, and too small for their totals to overflow.
func parseChange(field gjson.Result) (change *logbook.Change, valid bool) {
	change = new(logbook.Change)
	return change, walk(field, func(key string, value gjson.Result) bool {
		size := int(value.Num)
		switch key {
		case "files":
			change.Files = size
		case "insertions":
			change.Insertions = size
		case "deletions":
			change.Deletions = size
		case "commits":
			change.Commits = size
		default:
			return true
		}
		return value.Type == gjson.Number && float64(size) == value.Num && size >= 0 && size <= math.MaxInt32
	})
}

// parseCheckUse reads a completion's observation. Most kinds are not about one check, and give the zero value.
func parseCheckUse(observation gjson.Result) (use CheckUse) {
	walk(observation.Get("fact"), func(key string, value gjson.Result) bool {
		switch {
		case key == "kind":
			use.isSet = value.Str == logbook.CompletionProducer
		case key == "use":
			use.Executed, use.Reused = value.Str == logbook.Executed, value.Str == logbook.Reused
		case key == "duration_ms" && value.Num > 0 && value.Num <= math.MaxInt32:
			use.DurationMS = value.Num
		}
		return true
	})
	if id := observation.Get("id").Str; id != "" {
		use.ID = maphash.String(hashSeed, id)
	}
	return use
}

// tooLarge reports a reading from which a difference could come out infinite, which JSON cannot hold.
func tooLarge(r Reading) bool {
	const largest = 1e100
	return r.Value != nil && math.Abs(*r.Value) > largest || r.Limit != nil && math.Abs(*r.Limit) > largest
}
