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
)

const (
	monthLayout = "2006-01.jsonl"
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
