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

// Version is the format that this release writes. A record carries it in a
// field named "version" or "schema_version".
const Version = 1

// largest bounds what is read and what is written alike. It leaves room for a removal's list of millions of paths.
const largest = 1 << 30

// ErrNewer means that a later release wrote the record.
var ErrNewer = errors.New("it was written by a newer git discern")

func load(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return nil, fmt.Errorf("%s: not a regular file of at most 1 GiB", path)
	}
	content, err := os.ReadFile(path)
	for _, version := range gjson.GetManyBytes(content, "version", "schema_version") {
		if version.Num > Version {
			return nil, fmt.Errorf("%s: %w", path, ErrNewer)
		}
	}
	return content, err
}

// Read returns the record at path, or nil if there is none.
func Read[T any](path string) (*T, error) {
	content, err := load(path)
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
func Write(path string, value any) error {
	if _, err := load(path); errors.Is(err, ErrNewer) {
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
	return renameio.WriteFile(path, append(content, '\n'), 0o666, renameio.WithTempDir(dir))
}

// Remove deletes the record at path, if there is one.
func Remove(path string) error {
	if _, err := load(path); errors.Is(err, ErrNewer) {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ReadAll reads every record in a folder, in the order of their names. The error
// tells of those that could not be read; the others are still returned.
func ReadAll[T any](dir string) (paths []string, values []*T, failures error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == ".json" {
			value, err := Read[T](path)
			if failures = errors.Join(failures, err); value != nil {
				paths, values = append(paths, path), append(values, value)
			}
		}
	}
	return paths, values, failures
}
