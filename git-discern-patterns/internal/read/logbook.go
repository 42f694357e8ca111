package read

import (
	"io"
	"maps"
	"slices"
	"time"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/logbook"
)

// Logbook is what some logbook files hold.
type Logbook struct {
	// Events are those that findings and stats can use, oldest first. Begin lines,
	// previews, runs in CI and everything on the setup branch are only counted.
	Events []*event.Event
	// CheckUses are what the completions say of single checks, in the order of the files.
	CheckUses []event.CheckUse
	// Span covers every readable event, whether or not it is in Events.
	Span Span
	// Unparsed counts the unreadable lines, and OnSetupBranch the events made while adopting the project.
	Unparsed, OnSetupBranch int

	months   map[int]bool
	branches map[string]bool
	// landingsAndProbes is the set of their invocation ids.
	landingsAndProbes map[string]bool
	// parents maps the invocation id of a run to that of the run that started it.
	parents map[string]string
}

func newLogbook() *Logbook {
	return &Logbook{
		months:            map[int]bool{},
		branches:          map[string]bool{},
		landingsAndProbes: map[string]bool{},
		parents:           map[string]string{},
	}
}

// Months counts the calendar months that have an event.
func (l *Logbook) Months() int { return len(l.months) }

// Branches counts the branches that have an event, without the setup branch.
func (l *Logbook) Branches() int { return len(l.branches) }

// InsideLandingOrProbe reports a run that a landing or a probe started, directly or through other runs.
func (l *Logbook) InsideLandingOrProbe(run *event.Event) bool {
	// Damaged lines can name each other as parents, and the limit ends such a loop.
	const maxDepth = 8
	parent := run.Driver.SpawnedBy
	for depth := 0; parent != "" && depth < maxDepth; depth++ {
		if l.landingsAndProbes[parent] {
			return true
		}
		parent = l.parents[parent]
	}
	return false
}

// Lines reads the events from since onward. It reads its sources in parallel, so each must hold whole lines.
func Lines(since time.Time, sources ...io.Reader) (*Logbook, error) {
	type outcome struct {
		part *Logbook
		err  error
	}
	outcomes := list.MapParallel(sources, func(source io.Reader) outcome {
		part := newLogbook()
		return outcome{part, part.read(source, since)}
	})
	whole := newLogbook()
	var events [][]*event.Event
	for _, outcome := range outcomes {
		if outcome.err != nil {
			return nil, outcome.err
		}
		whole.addCounts(outcome.part)
		events = append(events, outcome.part.Events)
		whole.CheckUses = append(whole.CheckUses, outcome.part.CheckUses...)
	}
	whole.Events = slices.Concat(events...)
	byTime := func(a, b *event.Event) int { return a.At.Compare(b.At) }
	if !slices.IsSortedFunc(whole.Events, byTime) {
		slices.SortStableFunc(whole.Events, byTime)
	}
	return whole, nil
}

func (l *Logbook) read(source io.Reader, since time.Time) error {
	parser := event.NewParser()
	return logbook.EachLine(source, func(line []byte) {
		e := parser.Parse(line)
		if e == nil {
			l.Unparsed++
			return
		}
		// A landing that began before since still has children after it.
		l.noteAncestry(e)
		if !since.IsZero() && e.At.Before(since) {
			return
		}
		l.count(e)
		if isUsable(e) {
			l.Events = append(l.Events, parser.Keep())
		} else if use, ok := parser.CheckUse(); ok && !e.Driver.CI && e.Branch != logbook.SetupBranch {
			l.CheckUses = append(l.CheckUses, use)
		}
	})
}

func isUsable(e *event.Event) bool {
	switch e.Kind {
	case event.KindConfigChange, event.KindPin, event.KindRotation:
		return e.Branch != logbook.SetupBranch
	}
	return e.Analyzed()
}

func (l *Logbook) noteAncestry(e *event.Event) {
	switch {
	case e.Invocation == "":
	case e.IsAccept() || e.Verb == "worktree probe":
		l.landingsAndProbes[e.Invocation] = true
	case e.Driver.SpawnedBy != "":
		l.parents[e.Invocation] = e.Driver.SpawnedBy
	}
}

func (l *Logbook) count(e *event.Event) {
	// Working out the month is slow, and an event on the day of an earlier one adds none.
	if l.Span.Events == 0 || event.DayOf(e.At) != event.DayOf(l.Span.last) {
		l.months[e.At.Year()*12+int(e.At.Month())] = true
	}
	l.Span.Add(e.At)
	if e.Branch == logbook.SetupBranch {
		l.OnSetupBranch++
	} else if e.Branch != "" && !l.branches[e.Branch] {
		l.branches[e.Branch] = true
	}
}

func (l *Logbook) addCounts(part *Logbook) {
	l.Span.merge(part.Span)
	l.Unparsed += part.Unparsed
	l.OnSetupBranch += part.OnSetupBranch
	maps.Copy(l.months, part.months)
	maps.Copy(l.branches, part.branches)
	maps.Copy(l.landingsAndProbes, part.landingsAndProbes)
	maps.Copy(l.parents, part.parents)
}

// Span counts events, and remembers the earliest and latest of their times.
type Span struct {
	Events      int
	first, last time.Time
}

// Add counts one event.
func (s *Span) Add(at time.Time) { s.merge(Span{1, at, at}) }

func (s *Span) merge(other Span) {
	if other.Events == 0 {
		return
	}
	if s.Events == 0 || other.first.Before(s.first) {
		s.first = other.first
	}
	if s.Events == 0 || other.last.After(s.last) {
		s.last = other.last
	}
	s.Events += other.Events
}

// Bounds gives the earliest and latest time as the logbook spells them. Both are empty without an event.
func (s *Span) Bounds() (first, last string) {
	if s.Events == 0 {
		return "", ""
	}
	return s.first.Format(logbook.TimeLayout), s.last.Format(logbook.TimeLayout)
}
