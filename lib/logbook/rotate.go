package logbook

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const (
	monthLayout = "2006-01.jsonl"
	monthsKept  = 24
	maxLineSize = 1 << 20
)

// MonthFile is where a logbook keeps the events of a moment.
func MonthFile(dir string, at time.Time) string {
	return filepath.Join(dir, at.UTC().Format(monthLayout))
}

// MonthFiles names the month files of a logbook, oldest first.
func MonthFiles(dir string) (names []string, _ error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if _, err := time.Parse(monthLayout, entry.Name()); err == nil && entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

var lineReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, maxLineSize+len("\r\n")) }}

// EachLine passes on every line that is not blank. A line over the limit of 1 MiB
// arrives as nil. The bytes are valid only during the call.
func EachLine(r io.Reader, visit func(line []byte)) error {
	reader := lineReaders.Get().(*bufio.Reader)
	defer lineReaders.Put(reader)
	reader.Reset(r)
	for {
		line, err := reader.ReadSlice('\n')
		oversized := false
		for errors.Is(err, bufio.ErrBufferFull) {
			oversized = true
			_, err = reader.ReadSlice('\n')
		}
		if oversized {
			visit(nil)
		} else if line = trimLine(line); len(line) > 0 {
			visit(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func trimLine(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

type pruneEvent struct {
	header
	Removed []digest `json:"removed"`
}

// digest is what outlives a month file.
type digest struct {
	File     string         `json:"file"`
	Events   int            `json:"events"`
	OK       int            `json:"ok,omitempty"`
	Failed   int            `json:"failed,omitempty"`
	Partial  int            `json:"partial,omitempty"`
	Refused  int            `json:"refused,omitempty"`
	ByVerb   map[string]int `json:"by_verb,omitempty"`
	Unparsed int            `json:"unparsed,omitempty"`
}

// rotate removes all but the newest month files. It spares the current one,
// which a wrong clock can make the oldest, and any that it cannot count first.
func rotate(dir, current string) (removed []digest) {
	names, _ := MonthFiles(dir)
	for _, name := range names[:max(0, len(names)-monthsKept)] {
		path := filepath.Join(dir, name)
		if counts, err := digestOf(path); err == nil && name != current && os.Remove(path) == nil {
			removed = append(removed, counts)
		}
	}
	return removed
}

func digestOf(path string) (digest, error) {
	d := digest{File: filepath.Base(path), ByVerb: map[string]int{}}
	file, err := os.Open(path)
	if err != nil {
		return d, err
	}
	defer file.Close()
	outcomes := map[string]*int{OK: &d.OK, Failed: &d.Failed, Partial: &d.Partial, Refused: &d.Refused}
	err = EachLine(file, func(line []byte) {
		d.Events++
		fields := gjson.GetManyBytes(line, "schema", "kind", "verb", "outcome")
		outcome, known := outcomes[fields[3].Str]
		switch isVerb := fields[1].Str == "verb"; {
		case !gjson.ValidBytes(line) || fields[0].Num != schema || isVerb && !known:
			d.Unparsed++
		case isVerb:
			*outcome++
			d.ByVerb[fields[2].Str]++
		}
	})
	return d, err
}
