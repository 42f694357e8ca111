package config

import (
	"reflect"
	"slices"

	"github.com/BurntSushi/toml"
)

// Setting is what a file makes of one key.
type Setting struct {
	// Value is what the verbs read: a string, a number, a bool or a list of strings.
	// It is nil for a key that is not in the file and has no default, for one without effect, and for a table.
	Value any
	// InFile is true if the file has the key, be it under an earlier name.
	InFile bool
	// Keys are those that the file has in a table. It is nil for any other value.
	Keys []string
	// Nearest is set only for a key that no file can have, and is the one that was most likely meant.
	Nearest string
}

// Get finds a key as Set does. It asks the code that reads the file, and so has no list of keys or defaults.
func Get(content string, path ...string) (Setting, error) {
	if _, err := Parse(FileName, content); err != nil {
		return Setting{}, err
	}
	content, path, err := locate(content, path, false)
	if err != nil {
		return Setting{}, err
	}
	doc, err := openDocument(FileName, content)
	if err != nil {
		return Setting{}, err
	}
	doc.targets = map[string]any{}
	if _, err := readConfig(FileName, doc); err != nil {
		return Setting{}, err
	}
	tree, _ := decode(content)
	setting := Setting{InFile: lookUp(tree, path) != nil}
	for _, t := range doc.tables {
		depth := len(t.path)
		switch {
		case depth > len(path) || !slices.Equal(path[:depth], t.path):
		case depth == len(path):
			setting.Keys = append([]string{}, t.keys()...)
		case !t.openEnded && !slices.Contains(t.known, path[depth]):
			return Setting{Nearest: doc.nearestPath(t, path)}, nil
		}
	}
	if target := doc.targets[toml.Key(path).String()]; target != nil {
		setting.Value = reflect.ValueOf(target).Elem().Interface()
	}
	if !setting.InFile && setting.Value == "" {
		setting.Value = nil
	}
	return setting, nil
}

// nearestPath corrects the part of a path that a table does not know.
func (d *document) nearestPath(in *table, path []string) string {
	depth := len(in.path)
	nearest := d.nearest(in, path[depth])
	if slices.Contains(in.known, nearest) {
		return toml.Key(slices.Concat(path[:depth], []string{nearest}, path[depth+1:])).String()
	}
	return nearest
}
