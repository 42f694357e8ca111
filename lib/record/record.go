// Package record stores JSON files so that a kill leaves the old one or the
// new one, and an older release never destroys what a newer one wrote.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"
)

// Format is one kind of record, and its value is the version that this release reads and writes.
// Each kind declares its own, so that a change to one makes no other unreadable to older releases.
// A record carries the number in a field named "version" or "schema_version".
type Format[T any] int

// Version is for that field.
func (f Format[T]) Version() int { return int(f) }

// largest bounds what is read and what is written alike. It leaves room for a removal's list of millions of paths.
const largest = 1 << 30

// ErrNewer means that a later release wrote the record.
var ErrNewer = errors.New("it was written by a newer git discern")

func (f Format[T]) load(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return nil, fmt.Errorf("%s: not a regular file of at most 1 GiB", path)
	}
	content, err := os.ReadFile(path)
	for _, version := range gjson.GetManyBytes(content, "version", "schema_version") {
		if version.Num > float64(f) {
			return nil, fmt.Errorf("%s: %w", path, ErrNewer)
		}
	}
	return content, err
}

// Read returns the record at path, or nil if there is none.
func (f Format[T]) Read(path string) (*T, error) {
	content, err := f.load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	value := new(T)
	if err := json.Unmarshal(content, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if bytes.Contains(content, []byte(standInPrefix)) {
		value = mapStrings(value, unescape).(*T)
	}
	return value, nil
}

// Write replaces the record at path, and makes its folder if need be. It refuses one that Read would refuse.
func (f Format[T]) Write(path string, value T) error {
	if _, err := f.load(path); errors.Is(err, ErrNewer) {
		return err
	}
	content, err := json.MarshalIndent(mapStrings(value, escape), "", "  ")
	if err != nil {
		return err
	}
	if len(content) >= largest {
		return fmt.Errorf("%s: a record may have at most 1 GiB", path)
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	err = renameio.WriteFile(path, append(content, '\n'), 0o666, renameio.WithTempDir(dir))
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		// It names a temporary file, and an "open" that could be taken for a read.
		return &fs.PathError{Op: "write", Path: path, Err: failed.Err}
	}
	return err
}

// Remove deletes the record at path, if there is one.
func (f Format[T]) Remove(path string) error {
	if _, err := f.load(path); errors.Is(err, ErrNewer) {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ReadAll reads every record in a folder, in the order of their names. The error
// tells of those that could not be read; the others are still returned.
func (f Format[T]) ReadAll(dir string) (paths []string, values []*T, failures error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == ".json" {
			value, err := f.Read(path)
			if failures = errors.Join(failures, err); value != nil {
				paths, values = append(paths, path), append(values, value)
			}
		}
	}
	return paths, values, failures
}
