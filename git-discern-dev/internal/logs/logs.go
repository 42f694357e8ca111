// Package logs keeps the end of a server's output, in two files of a bounded size.
package logs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// fileSize is where the log is set aside as the older file, and a new one begun.
const fileSize = 1 << 20

// Path is the newer of a server's two files.
func Path(dir, name string) string { return filepath.Join(dir, name+".log") }

func older(path string) string { return path + ".1" }

// Clear deletes the log of an earlier run.
func Clear(path string) error {
	return errors.Join(os.RemoveAll(older(path)), os.RemoveAll(path))
}

// Capture copies output to the log until it ends. A full disk loses output, but never stalls the server.
func Capture(path string, output io.Reader) {
	for {
		// Servers print connection strings and tokens.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err == nil {
			_, err = io.CopyN(file, output, fileSize)
			file.Close()
		}
		switch {
		case err == nil:
			_ = os.Rename(path, older(path))
		case errors.Is(err, io.EOF):
			return
		default:
			if _, err := io.CopyN(io.Discard, output, fileSize); err != nil {
				return
			}
		}
	}
}

// Reader returns the lines of a log as they come.
type Reader struct {
	path string
	file *os.File
	// pending is output that has not been returned yet, such as the start of a line.
	pending []byte
}

// NewReader begins at the oldest line that is kept.
func NewReader(path string) *Reader {
	// Most logs have no older file.
	kept, _ := os.ReadFile(older(path))
	return &Reader{path: path, pending: kept}
}

// Lines returns the whole lines that were written since the last call.
func (r *Reader) Lines() ([]string, error) {
	if err := r.read(); err != nil {
		return nil, err
	}
	end := bytes.LastIndexByte(r.pending, '\n')
	if end < 0 && len(r.pending) < fileSize {
		return nil, nil
	} else if end < 0 {
		return r.Rest(), nil
	}
	lines := strings.Split(string(r.pending[:end]), "\n")
	r.pending = r.pending[end+1:]
	return lines, nil
}

// Rest returns a last line that has no newline.
func (r *Reader) Rest() (lines []string) {
	if len(r.pending) > 0 {
		lines = []string{string(r.pending)}
	}
	r.pending = nil
	return lines
}

func (r *Reader) read() error {
	if r.file != nil {
		// This look comes before the read, so that the end of a file that was set aside is not missed.
		replaced := r.isReplaced()
		if err := r.drain(); err != nil || !replaced {
			return err
		}
		r.Close()
	}
	file, err := os.Open(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	r.file = file
	return r.drain()
}

func (r *Reader) isReplaced() bool {
	opened, _ := r.file.Stat()
	inPlace, err := os.Stat(r.path)
	return err == nil && !os.SameFile(opened, inPlace)
}

func (r *Reader) drain() error {
	fresh, err := io.ReadAll(r.file)
	r.pending = append(r.pending, fresh...)
	return err
}

// Close gives up the open file.
func (r *Reader) Close() {
	if r.file != nil {
		r.file.Close()
		r.file = nil
	}
}

// Tail returns the last lines of a log, at most that many.
func Tail(path string, most int) ([]string, error) {
	reader := NewReader(path)
	defer reader.Close()
	lines, err := reader.Lines()
	lines = append(lines, reader.Rest()...)
	return lines[max(0, len(lines)-most):], err
}
