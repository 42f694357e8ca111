package main

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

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
	// rehearsals are the landings and probes, and parents says who started each
	// spawned run. Both go by invocation.
	rehearsals map[string]bool
	parents    map[string]string
}

func newContents() *contents {
	return &contents{months: map[int]bool{}, branches: map[string]bool{}, rehearsals: map[string]bool{}, parents: map[string]string{}}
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

// spareCollector keeps the garbage collector idle until memory gets tight. Nearly
// all that is read stays in use, at about half the size of the files.
func spareCollector(bytes int64) {
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(max(256<<20, bytes/4*3))
}

// readFiles reads side by side, and copies every byte to progress.
func readFiles(paths []string, since time.Time, progress io.Writer) (*contents, error) {
	var sections []io.Reader
	for _, path := range paths {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // sealed or rotated since it was listed
		} else if err != nil {
			return nil, err
		}
		defer file.Close()
		more, err := sectionsOf(file, sectionSize)
		if err != nil {
			return nil, err
		}
		sections = append(sections, more...)
	}
	parts, failures := make([]*contents, len(sections)), make([]error, len(sections))
	sideBySide(len(sections), func(i int) {
		parts[i] = newContents()
		failures[i] = parts[i].read(io.TeeReader(sections[i], progress), since)
	})
	if err := cmp.Or(failures...); err != nil {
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

const sectionSize = 4 << 20

// sectionsOf cuts a file between lines, so that the cores share even a single one.
func sectionsOf(file *os.File, size int64) (sections []io.Reader, _ error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	for start := int64(0); start < info.Size(); {
		end := start + size
		rest := bufio.NewReader(io.NewSectionReader(file, end, max(0, info.Size()-end)))
		for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
			var part []byte
			part, err = rest.ReadSlice('\n')
			end += int64(len(part))
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		sections, start = append(sections, io.NewSectionReader(file, start, min(end, info.Size())-start)), end
	}
	return sections, nil
}

func (c *contents) read(lines io.Reader, since time.Time) error {
	parser := newEventParser()
	return logbook.EachLine(lines, func(line []byte) {
		e := parser.parse(line)
		if e == nil {
			c.unparsed++
			return
		}
		switch {
		case e.Invocation == "":
		case e.accepts() || e.Verb == "worktree probe":
			c.rehearsals[e.Invocation] = true
		case e.Driver.SpawnedBy != "":
			c.parents[e.Invocation] = e.Driver.SpawnedBy
		}
		if !since.IsZero() && e.At.Before(since) {
			return
		}
		c.count(e)
		if e.Analyzed() || e.Branch != logbook.SetupBranch && slices.Contains([]string{"config-change", "pin", "prune"}, e.Kind) {
			c.kept = append(c.kept, parser.keep())
		}
	})
}

// rehearsed reports a run that a landing or a probe started, at any remove.
func (c *contents) rehearsed(run *event) bool {
	// The bound is for lines that name each other as parents.
	for parent, depth := run.Driver.SpawnedBy, 0; parent != "" && depth < 8; parent, depth = c.parents[parent], depth+1 {
		if c.rehearsals[parent] {
			return true
		}
	}
	return false
}

func (c *contents) count(e *event) {
	if c.events == 0 || dayOf(e.At) != dayOf(c.last) {
		c.months[e.At.Year()*12+int(e.At.Month())] = true
	}
	c.span(e.At, e.At, 1)
	if e.Branch == logbook.SetupBranch {
		c.setupEra++
	} else if e.Branch != "" && !c.branches[e.Branch] {
		c.branches[e.Branch] = true
	}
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
	maps.Copy(c.parents, part.parents)
}
