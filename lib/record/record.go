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

// The compiler copies these methods for each kind of record, so they leave the work to plain functions.

// Read returns the record at path, or nil if there is none.
func (f Format[T]) Read(path string) (*T, error) {
	value, err := read(int(f), path, new(T))
	record, _ := value.(*T)
	return record, err
}

// Write replaces the record at path, and makes its folder if need be. It refuses one that Read would refuse.
func (f Format[T]) Write(path string, value T) error { return write(int(f), path, value) }

// Remove deletes the record at path, if there is one.
func (f Format[T]) Remove(path string) error { return remove(int(f), path) }

// ReadAll reads every record in a folder, in the order of their names. The error
// tells of those that could not be read; the others are still returned.
func (f Format[T]) ReadAll(dir string) (paths []string, values []*T, failures error) {
	files, failures := jsonFiles(dir)
	for _, path := range files {
		value, err := f.Read(path)
		if failures = errors.Join(failures, err); value != nil {
			paths, values = append(paths, path), append(values, value)
		}
	}
	return paths, values, failures
}

// largest bounds what is read and what is written alike. It leaves room for a removal's list of millions of paths.
const largest = 1 << 30

// ErrNewer means that a later release wrote the record.
var ErrNewer = errors.New("it was written by a newer git discern")

func load(version int, path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return nil, fmt.Errorf("%s: not a regular file of at most 1 GiB", path)
	}
	content, err := os.ReadFile(path)
	for _, stored := range gjson.GetManyBytes(content, "version", "schema_version") {
		if stored.Num > float64(version) {
			return nil, fmt.Errorf("%s: %w", path, ErrNewer)
		}
	}
	return content, err
}

// read takes a pointer to an empty record, and returns a pointer of the same type, or nil.
func read(version int, path string, value any) (any, error) {
	content, err := load(version, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if bytes.Contains(content, []byte(standInPrefix)) {
		value = mapStrings(value, unescape)
	}
	return value, nil
}

func write(version int, path string, value any) error {
	if _, err := load(version, path); errors.Is(err, ErrNewer) {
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

func remove(version int, path string) error {
	if _, err := load(version, path); errors.Is(err, ErrNewer) {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// jsonFiles takes a missing folder for an empty one.
func jsonFiles(dir string) (paths []string, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}
