package logbook

import (
	"encoding/json"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
)

const (
	// largestNumber is far above any true count or time, and keeps sums of them in range.
	largestNumber = 1e12
	memoSize      = 4096
)

var noDriver, noExtras = new(Driver), new(Extras)

// Parser reads lines. Entries share their repeated names and drivers, so that a
// million of them stay small. It is for one goroutine.
type Parser struct {
	// Other, if set, is offered each field that Entry has no place for, and says
	// whether it is sound. Its arguments are valid only during the call.
	Other func(key string, value gjson.Result) bool

	names   map[string]string
	drivers map[string]knownDriver
	signals map[string][]Signal
	// last is the entry of the line before. A line repeats much of it, and comparing is quicker than a lookup.
	last Entry
	// lastDriver is the latest sound one.
	lastDriver knownDriver
	// sound turns false at the first field of the wrong type.
	sound bool
}

// Parse returns false for a line that is not a schema-1 event of a known kind and shape.
func (p *Parser) Parse(line []byte) (Entry, bool) {
	// Copying each line would double the memory of a long read. What is kept is cloned.
	view := unsafe.String(unsafe.SliceData(line), len(line))
	if !strings.HasPrefix(view, "{") {
		return Entry{}, false
	}
	entry := Entry{Driver: noDriver, Extras: noExtras, Duration: -1}
	var version float64
	var dated bool
	p.sound = true
	fields := members{rest: view, trusted: p.lastDriver.text}
	for p.sound && fields.next() {
		switch key, value := &fields.key, &fields.value; {
		case value.Type == gjson.Null:
		case key.Str == "schema":
			version = value.Num
		case key.Str == "at":
			at, err := time.Parse(time.RFC3339, value.Str)
			entry.At, dated = at.UTC(), err == nil
		default:
			p.field(&entry, key.Str, value)
		}
	}
	p.last = entry
	return entry, fields.complete && p.sound && version == schema && dated && entry.complete()
}

func (e *Entry) complete() bool {
	switch e.Kind {
	case "verb":
		known := e.Outcome == OK || e.Outcome == Failed || e.Outcome == Partial || e.Outcome == Refused
		return known && e.Verb != "" && e.Duration >= 0
	case "begin":
		return e.Verb != "" && e.Invocation != ""
	case "config-change", "pin", "prune", "completion":
		return true
	}
	return false
}

func (p *Parser) field(e *Entry, key string, value *gjson.Result) {
	switch key {
	case "kind":
		e.Kind = p.nameLike(p.last.Kind, value)
	case "verb":
		e.Verb = p.nameLike(p.last.Verb, value)
	case "invocation":
		e.Invocation = p.textLike(p.last.Invocation, value)
	case "branch":
		e.Branch = p.nameLike(p.last.Branch, value)
	case "head":
		e.Head = p.textLike(p.last.Head, value)
	case "outcome":
		e.Outcome = p.nameLike(p.last.Outcome, value)
	case "epoch":
		e.Epoch = p.nameLike(p.last.Epoch, value)
	case "writer":
		e.Writer = p.nameLike(p.last.Writer, value)
	case "surface":
		surface := p.text(value)
		e.MCP, e.fromDesk = surface == "mcp", surface == "desk"
	case "driver":
		e.Driver = p.sharedDriver(value)
	case "clean":
		e.Clean = p.answer(value)
	case "look":
		e.look = p.answer(value)
	case "dry_run":
		e.DryRun = p.answer(value) == Yes
	case "duration_ms":
		e.Duration = p.milliseconds(value)
	case "waited_ms":
		extras := e.ownExtras()
		extras.Waited, extras.Capped = p.milliseconds(value), true
	case "error":
		e.ownExtras().Error = p.name(value)
	case "failed_stage":
		e.ownExtras().FailedStage = p.name(value)
	case "target":
		e.ownExtras().Target = p.name(value)
	case "target_head":
		e.ownExtras().TargetHead = strings.Clone(p.text(value))
	case "gate_ran":
		e.ownExtras().GateRan = p.answer(value)
	case "lock_boundary":
		if lock := p.name(value); lock != "none" {
			e.ownExtras().lock = lock
		}
	case "flags":
		e.ownExtras().Flags = list(p, value, func(flag gjson.Result) string { return p.name(&flag) })
	case "steps":
		e.ownExtras().Steps = list(p, value, p.step)
	case "checkpoints":
		p.expect(json.Unmarshal([]byte(value.Raw), &e.ownExtras().Checkpoints) == nil)
	default:
		p.expect(p.Other == nil || p.Other(key, *value))
	}
}

func (e *Entry) ownExtras() *Extras {
	if e.Extras == noExtras {
		e.Extras = new(Extras)
	}
	return e.Extras
}

// knownDriver is a driver with the JSON that it was read from.
type knownDriver struct {
	*Driver
	text string
}

func (p *Parser) sharedDriver(object *gjson.Result) *Driver {
	if object.Raw == p.lastDriver.text {
		return p.lastDriver.Driver
	}
	known := remember(&p.drivers, object.Raw, &p.sound, func() knownDriver {
		return knownDriver{p.driver(object), strings.Clone(object.Raw)}
	})
	if p.sound {
		p.lastDriver = known
	}
	return known.Driver
}

func (p *Parser) driver(object *gjson.Result) *Driver {
	driver := new(Driver)
	p.expect(object.IsObject())
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "session":
			driver.Session = strings.Clone(p.text(&value))
		case "spawned_by":
			driver.SpawnedBy = strings.Clone(p.text(&value))
		case "tty":
			driver.TTY = p.answer(&value) == Yes
		case "ci":
			driver.CI = p.answer(&value) == Yes
		case "mcp_client":
			p.expect(json.Unmarshal([]byte(value.Raw), &driver.Client) == nil)
		case "agent_signals":
			driver.AgentSignals = remember(&p.signals, value.Raw, &p.sound, func() (signals []Signal) {
				p.expect(json.Unmarshal([]byte(value.Raw), &signals) == nil)
				return signals
			})
		}
		return true
	})
	return driver
}

func (p *Parser) step(object gjson.Result) (step Step) {
	p.expect(object.IsObject())
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "label":
			step.Label = p.name(&value)
		case "kind":
			step.Kind = p.name(&value)
		case "outcome":
			step.Outcome = p.name(&value)
		case "group":
			step.Group = p.name(&value)
		case "duration_s":
			step.DurationS = p.number(&value)
		}
		return true
	})
	return step
}

func list[T any](p *Parser, array *gjson.Result, read func(gjson.Result) T) []T {
	p.expect(array.IsArray())
	items := make([]T, 0, 16)
	array.ForEach(func(_, element gjson.Result) bool {
		items = append(items, read(element))
		return true
	})
	return append([]T(nil), items...)
}

// remember returns what was last built for key, or builds it and, if it is sound, keeps it.
func remember[T any](memo *map[string]T, key string, sound *bool, build func() T) T {
	value, known := (*memo)[key]
	if known {
		return value
	}
	if *memo == nil || len(*memo) >= memoSize {
		*memo = map[string]T{}
	}
	if value = build(); *sound {
		(*memo)[strings.Clone(key)] = value
	}
	return value
}

func (p *Parser) expect(holds bool) { p.sound = p.sound && holds }

func (p *Parser) text(value *gjson.Result) string {
	p.expect(value.Type == gjson.String || value.Type == gjson.Null)
	return value.Str
}

func (p *Parser) name(value *gjson.Result) string {
	return remember(&p.names, p.text(value), &p.sound, func() string { return strings.Clone(value.Str) })
}

// nameLike is name, for a field that is likely to have a certain value.
func (p *Parser) nameLike(likely string, value *gjson.Result) string {
	if p.text(value) == likely {
		return likely
	}
	return p.name(value)
}

// textLike is the same for a field whose values are too many to remember.
func (p *Parser) textLike(likely string, value *gjson.Result) string {
	if p.text(value) == likely {
		return likely
	}
	return strings.Clone(value.Str)
}

func (p *Parser) number(value *gjson.Result) float64 {
	p.expect(value.Type == gjson.Null || value.Type == gjson.Number && value.Num >= 0 && value.Num < largestNumber)
	return value.Num
}

func (p *Parser) milliseconds(value *gjson.Result) time.Duration {
	return time.Duration(p.number(value) * float64(time.Millisecond))
}

func (p *Parser) answer(value *gjson.Result) Answer {
	switch value.Type {
	case gjson.True:
		return Yes
	case gjson.False:
		return No
	}
	p.expect(value.Type == gjson.Null)
	return Unknown
}
