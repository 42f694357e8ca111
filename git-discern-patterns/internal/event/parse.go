package event

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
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
	entries logbook.Parser
	details *Details
	advice  Advice
	entry   logbook.Entry
	event   Event
	// lastLook is the entry of the latest kept run that only looked. The next one shares it if they are equal.
	lastLook *logbook.Entry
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
	p.details, p.advice = noDetails, 0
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

// Keep returns a lasting copy of the event that was parsed last, with its agent worked out.
// Most lines are of runs that only looked, so it drops from those all that no report uses.
func (p *Parser) Keep() *Event {
	e, entry := p.event, p.entry
	entry.Invocation = ""
	if entry.Looking() {
		entry.At, entry.Duration, entry.Head, entry.Extras = time.Time{}, 0, "", noExtras
		if p.lastLook == nil || *p.lastLook != entry {
			p.lastLook = new(entry)
		}
		e.Entry = p.lastLook
		if len(e.Tips) == 0 {
			e.Details = noDetails
		}
	} else {
		e.Entry = new(entry)
	}
	by := entry.By()
	e.ByPerson, e.Automated = by == logbook.ByHuman, by == logbook.ByAutomation
	// A run that another verb or the desk started may inherit an agent's environment, but is not the agent's doing.
	if !e.Automated && !e.ByPerson {
		e.Agent = agent.OfDriver(entry.Driver)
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
	decode := func(into any) bool { return json.Unmarshal([]byte(value.Raw), into) == nil }
	switch key {
	case "hint_ids":
		p.advice, valid = parseAdvice(value)
		return valid
	case "tip_ids":
		return decode(&p.writableDetails().Tips)
	case "change":
		return decode(&p.writableDetails().Change) && canBeSummed(p.details.Change)
	case "consent":
		return decode(&p.writableDetails().Consent)
	case "update":
		return decode(&p.writableDetails().Update)
	case "landing":
		return decode(&p.writableDetails().Landing)
	case "scopes":
		return decode(&p.writableDetails().Scopes)
	case "within":
		return decode(&p.writableDetails().within)
	case "closed":
		return decode(&p.writableDetails().Closed)
	case "diagnostics":
		return decode(&p.writableDetails().Diagnostics)
	case "standards":
		return decode(&p.writableDetails().Readings) && !slices.ContainsFunc(p.details.Readings, tooLarge)
	case "sections":
		return decode(&p.writableDetails().Sections)
	case "standard":
		return decode(&p.writableDetails().Pinned)
	case "observation":
		if fact := value.Get("fact"); fact.Get("kind").Str == logbook.CompletionProducer {
			use := &CheckUse{ID: strings.Clone(value.Get("id").Str), Use: strings.Clone(fact.Get("use").Str)}
			if ms := fact.Get("duration_ms").Num; ms > 0 && ms <= math.MaxInt32 {
				use.DurationMS = ms
			}
			p.writableDetails().CheckUse = use
		}
	case "removed":
		return decode(&p.writableDetails().Rotated)
	case "validation":
		var stored storedValidation
		if !decode(&stored) || stored.Version != 1 {
			return false
		}
		p.writableDetails().Validation = stored.compact()
	case "merges":
		var stored struct {
			Version  int
			Attempts []MergeAttempt
		}
		// The format says to ignore a bad merges block and keep the rest of its line.
		if decode(&stored) && stored.Version == 1 {
			p.writableDetails().Merges = stored.Attempts
		}
	}
	return true
}

// canBeSummed reports sizes that are not negative, and too small for their totals to overflow.
func canBeSummed(c *logbook.Change) bool {
	return min(c.Files, c.Insertions, c.Deletions, c.Commits) >= 0 &&
		max(c.Files, c.Insertions, c.Deletions, c.Commits) <= math.MaxInt32
}

// tooLarge reports a reading from which a difference could come out infinite, which JSON cannot hold.
func tooLarge(r Reading) bool {
	const largest = 1e100
	return r.Value != nil && math.Abs(*r.Value) > largest || r.Limit != nil && math.Abs(*r.Limit) > largest
}
