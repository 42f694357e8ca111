package config

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"git-discern/lib/text"

	"github.com/BurntSushi/toml"
)

// table reads typed values from one TOML table. A missing key leaves its target
// alone, and a wrong one adds an issue to the document.
type table struct {
	doc     *document
	path    toml.Key
	self    toml.Primitive
	entries map[string]toml.Primitive
	// known collects the keys that were asked for.
	known []string
	// openEnded tables have keys of the user's choosing.
	openEnded bool
}

func (t *table) dotted(key string) string { return append(slices.Clone(t.path), key).String() }

// keys are in the file's order.
func (t *table) keys() []string {
	places := make(map[string]int, len(t.entries))
	for key := range t.entries {
		places[key] = t.doc.order[t.dotted(key)]
	}
	return slices.SortedFunc(maps.Keys(places), func(a, b string) int { return places[a] - places[b] })
}

func (t *table) has(key string) bool {
	_, ok := t.entries[key]
	return ok
}

func (t *table) get(key string) (any, bool) {
	t.known = append(t.known, key)
	if !t.has(key) {
		return nil, false
	}
	return t.doc.value(t.entries[key]), true
}

// value is nil for a missing key. Unlike get, it does not make the key known.
func (t *table) value(key string) any {
	if !t.has(key) {
		return nil
	}
	return t.doc.value(t.entries[key])
}

// peek looks into a sub-table without making its keys known.
func (t *table) peek(section, key string) any {
	entries, _ := t.value(section).(map[string]any)
	return entries[key]
}

func (t *table) isTable(key string) bool {
	_, ok := t.value(key).(map[string]any)
	return ok
}

func (t *table) table(key string) *table {
	path := append(slices.Clone(t.path), key)
	if _, present := t.get(key); present && !t.isTable(key) {
		t.reject(key, "must be a table, such as [%s]", path)
	} else if present {
		return t.doc.open(path, t.entries[key])
	}
	absent := &table{doc: t.doc, path: path}
	t.doc.tables = append(t.doc.tables, absent)
	return absent
}

// names lists the keys of a table whose entries the user names.
func (t *table) names() []string {
	t.openEnded = true
	names := t.keys()
	for _, name := range names {
		if name == "" || strings.Trim(name, lowerCase+upperCase+digits+"_-") != "" {
			t.reject(name, "use only letters, digits, dashes and underscores in a name")
		}
	}
	return names
}

// spelling picks the key's earlier name if that is the one the file uses.
func (t *table) spelling(current, earlier string) string {
	t.known = append(t.known, current)
	if !t.has(earlier) {
		return current
	}
	if t.has(current) {
		t.reject(earlier, "is an earlier spelling of %s, which is set too; remove one", current)
	}
	return earlier
}

func (t *table) ignore(keys ...string) {
	for _, key := range keys {
		if _, present := t.get(key); present {
			t.doc.ignored = append(t.doc.ignored, t.dotted(key))
		}
	}
}

func (t *table) ignoreRest() {
	asked := slices.Clone(t.known)
	t.ignore(slices.DeleteFunc(t.keys(), func(key string) bool { return slices.Contains(asked, key) })...)
	t.openEnded = true
}

func (t *table) require(keys ...string) {
	for _, key := range keys {
		if t.entries != nil && !t.has(key) {
			t.reject(key, "is required")
		}
	}
}

func (t *table) reject(key, format string, args ...any) {
	if len(t.doc.issues) < mostIssues {
		t.doc.issues = append(t.doc.issues, t.issue("invalid_value", key, fmt.Sprintf(format, args...)))
	}
}

// issue points at the table's own line if the key is missing.
func (t *table) issue(kind, key, message string) Issue {
	entry, present := t.entries[key]
	if !present {
		entry = t.self
	}
	return Issue{Kind: kind, Key: t.dotted(key), Line: t.doc.line(entry), Message: message}
}

func read[T any](t *table, key string, into *T, wanted string, convert func(any) (T, bool)) {
	t.noteTarget(key, into)
	if value, present := t.get(key); present {
		if converted, ok := convert(value); ok {
			*into = converted
		} else {
			t.reject(key, "must be %s", wanted)
		}
	}
}

// optional reads a key that has no default. It returns nil if the key is missing.
func optional[T any](t *table, key string, read func(key string, into *T)) *T {
	value := new(T)
	read(key, value)
	if !t.has(key) {
		t.noteTarget(key, nil)
		return nil
	}
	return value
}

// noteTarget tells Get where a key's value is once the file has been read.
func (t *table) noteTarget(key string, pointer any) {
	if t.doc.targets != nil {
		t.doc.targets[t.dotted(key)] = pointer
	}
}

func as[T any](value any) (T, bool) {
	converted, ok := value.(T)
	return converted, ok
}

func asList(value any) (list []string, ok bool) {
	items, ok := value.([]any)
	for _, item := range items {
		s, isString := item.(string)
		list, ok = append(list, s), ok && isString
	}
	return list, ok
}

func (t *table) text(key string, into *string) { read(t, key, into, "a string", as[string]) }

func (t *table) flag(key string, into *bool) {
	read(t, key, into, "true or false, without quotes", as[bool])
}

func (t *table) list(key string, into *[]string) {
	read(t, key, into, `a list of strings, such as ["a", "b"]`, asList)
}

func (t *table) count(key string, into *int) {
	read(t, key, into, "a whole number, 0 or more", func(value any) (int, bool) {
		n, ok := value.(int64)
		return int(n), ok && n >= 0
	})
}

func (t *table) number(key string, into *float64) {
	read(t, key, into, "a number", func(value any) (float64, bool) {
		if n, ok := value.(int64); ok {
			return float64(n), true
		}
		n, ok := value.(float64)
		return n, ok && !math.IsNaN(n) && !math.IsInf(n, 0)
	})
}

func (t *table) choice(key string, into *string, choices ...string) {
	read(t, key, into, `"`+strings.Join(choices, `" or "`)+`"`, func(value any) (string, bool) {
		s, _ := value.(string)
		return s, slices.Contains(choices, s)
	})
}

// command reads a shell command, or a list that runs until one of them fails.
func (t *table) command(key string, into *string) {
	read(t, key, into, "a command or a list of commands", func(value any) (string, bool) {
		if single, ok := value.(string); ok {
			value = []any{single}
		}
		commands, ok := asList(value)
		commands = slices.DeleteFunc(commands, func(command string) bool {
			command = strings.TrimSpace(command)
			return command == "" || command == ":"
		})
		for i := range commands {
			// Left bare, a || or a # in one command would reach into its neighbours.
			if commands[i] = t.doc.substitute(commands[i]); len(commands) > 1 && strings.ContainsAny(commands[i],
				"|;&#\n") {
				commands[i] = "eval " + text.SingleQuote(commands[i])
			}
		}
		return strings.Join(commands, " && "), ok
	})
}
