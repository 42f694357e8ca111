package main

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"git-discern/lib/logbook"
)

// contents is what a logbook, or one file of it, holds.
type contents struct {
	// kept are the events that reports look into. The others are only counted.
	kept                       []*event
	events, unparsed, setupEra int
	first, last                time.Time
	months                     map[int]bool
	branches                   map[string]bool
	// rehearsals are the invocations whose children work on a temporary worktree.
	rehearsals map[string]bool
	// Most lines are looks, and most passes leave them out.
	looks, actions block
}

func newContents() *contents {
	return &contents{months: map[int]bool{}, branches: map[string]bool{}, rehearsals: map[string]bool{}}
}

func monthPaths(dir string) (paths []string, _ error) {
	names, err := logbook.MonthFiles(dir)
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths, err
}

func totalSize(paths []string) (bytes int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// tuneCollector trades memory for time on a small logbook, and time for memory on
// a large one. Nearly all that is read stays in use, so collecting frees little.
func tuneCollector(bytes int64) {
	if bytes < 128<<20 {
		debug.SetGCPercent(800)
	} else {
		debug.SetGCPercent(25)
	}
}

// workers is capped because each holds tables that grow with the logbook.
func workers() int { return min(runtime.GOMAXPROCS(0), 4) }

// readFiles reads side by side, and copies every byte to progress.
func readFiles(paths []string, since time.Time, progress io.Writer) (*contents, error) {
	parts := make([]*contents, len(paths))
	var readers errgroup.Group
	readers.SetLimit(workers())
	for i, path := range paths {
		parts[i] = newContents()
		readers.Go(func() error { return parts[i].read(path, since, progress) })
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	whole := newContents()
	var kept [][]*event
	for _, part := range parts {
		whole.merge(part)
		kept = append(kept, part.kept)
	}
	whole.kept = slices.Concat(kept...)
	byTime := func(a, b *event) int { return a.At.Compare(b.At) }
	if !slices.IsSortedFunc(whole.kept, byTime) {
		slices.SortStableFunc(whole.kept, byTime)
	}
	return whole, nil
}

func (c *contents) read(path string, since time.Time, progress io.Writer) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // sealed or rotated since it was listed
	} else if err != nil {
		return err
	}
	defer file.Close()
	parser := newEventParser()
	return logbook.EachLine(io.TeeReader(file, progress), func(line []byte) {
		e, ok := parser.parse(line)
		if !ok {
			c.unparsed++
			return
		}
		if e.Invocation != "" && (e.Verb == "accept" || e.Verb == "worktree probe") {
			c.rehearsals[e.Invocation] = true
		}
		if !e.At.Before(since) {
			c.add(&e)
		}
	})
}

func (c *contents) add(e *event) {
	if c.events == 0 || dayOf(e.At) != dayOf(c.last) {
		c.months[e.At.Year()*12+int(e.At.Month())] = true
	}
	c.span(e.At, e.At, 1)
	if e.Branch == logbook.SetupBranch {
		c.setupEra++
		return
	}
	if e.Branch != "" && !c.branches[e.Branch] {
		c.branches[e.Branch] = true
	}
	if e.Analyzed() || slices.Contains([]string{"config-change", "pin", "prune"}, e.Kind) {
		e.Invocation = ""
		into := &c.actions
		if e.Looking() {
			into = &c.looks
		}
		c.kept = append(c.kept, into.store(e))
	}
}

// block holds neighbours in time together in memory, which speeds every pass over them.
type block []event

func (b *block) store(e *event) *event {
	if len(*b) == cap(*b) {
		*b = make(block, 0, min(2*cap(*b)+16, 2048))
	}
	*b = append(*b, *e)
	return &(*b)[len(*b)-1]
}

func (c *contents) span(first, last time.Time, events int) {
	if events > 0 && (c.events == 0 || first.Before(c.first)) {
		c.first = first
	}
	if events > 0 && (c.events == 0 || last.After(c.last)) {
		c.last = last
	}
	c.events += events
}

func (c *contents) merge(part *contents) {
	c.span(part.first, part.last, part.events)
	c.unparsed += part.unparsed
	c.setupEra += part.setupEra
	maps.Copy(c.months, part.months)
	maps.Copy(c.branches, part.branches)
	maps.Copy(c.rehearsals, part.rehearsals)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
