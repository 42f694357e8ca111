package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-discern/lib/text"
)

// Finding a key's line costs a pass over the file, so only this many are reported.
const mostIssues = 20

// document is a parsed file, and what reading it has found so far.
type document struct {
	meta toml.MetaData
	top  toml.Primitive
	// order is each dotted key's place in the file.
	order         map[string]int
	tables        []*table
	substitutions []string
	issues        []Issue
	// formerIssues are faults under the earlier names of sections, which do not keep the file from loading.
	formerIssues []Issue
	ignored      []string
	checks       []checkTable
	// used are the keys that are read only because another one draws on them.
	used []string
	// targets, unless it is nil, collects for each dotted key a pointer to what it was read into.
	targets map[string]any
}

func newDocument(content string) (*document, error) {
	doc := &document{order: map[string]int{}}
	var err error
	if doc.meta, err = toml.Decode(content, &doc.top); err != nil {
		return nil, err
	}
	for i, key := range slices.Backward(doc.meta.Keys()) {
		// No table that is read lies deeper than worktree.resources.NAME.
		for depth := range min(len(key), 4) {
			doc.order[key[:depth+1].String()] = i
		}
	}
	return doc, nil
}

func (d *document) root() *table { return d.open(nil, d.top) }

func (d *document) open(path toml.Key, content toml.Primitive) *table {
	t := &table{doc: d, path: path, self: content}
	// Callers pass only tables, which always decode.
	_ = d.meta.PrimitiveDecode(content, &t.entries)
	d.tables = append(d.tables, t)
	return t
}

func (d *document) value(entry toml.Primitive) (value any) {
	// Every value fits an empty interface.
	_ = d.meta.PrimitiveDecode(entry, &value)
	return value
}

// lineProbe refuses any value: the library tells a key's line only in an error.
type lineProbe struct{}

func (lineProbe) UnmarshalTOML(any) error { return errors.ErrUnsupported }

func (d *document) line(entry toml.Primitive) int {
	refusal, _ := errors.AsType[toml.ParseError](d.meta.PrimitiveDecode(entry, &lineProbe{}))
	return refusal.Position.Line
}

func (d *document) substitute(s string) string {
	for pair := range slices.Chunk(d.substitutions, 2) {
		if strings.Contains(s, pair[0]) {
			s = strings.ReplaceAll(s, pair[0], pair[1])
			d.used = append(d.used, strings.Trim(pair[0], "${}"))
		}
	}
	return s
}

// nearest prefers a key of that very name under another heading to a lookalike.
func (d *document) nearest(in *table, key string) string {
	for _, t := range d.tables {
		if len(t.path) == 1 && slices.Contains(t.known, key) {
			return t.dotted(key)
		}
	}
	return text.Nearest(key, in.known)
}

// unknown lists the keys that nothing asked for.
func (d *document) unknown() (issues []Issue) {
	for _, t := range d.tables {
		for _, key := range t.keys() {
			if len(issues) < mostIssues && !t.openEnded && !slices.Contains(t.known, key) {
				message := fmt.Sprintf("unknown key; the nearest known one is %q", d.nearest(t, key))
				issues = append(issues, t.issue("unknown_key", key, message))
			}
		}
	}
	issues = append(issues, d.formerIssues...)
	slices.SortStableFunc(issues, func(a, b Issue) int { return a.Line - b.Line })
	return issues
}
