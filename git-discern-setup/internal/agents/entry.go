package agents

import (
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/settings"
)

// mode is how an entry meets what a file has already.
type mode int

const (
	// exact replaces another value.
	exact mode = iota
	// ifMissing leaves another value alone.
	ifMissing
	// atLeast raises a lower number.
	atLeast
	// listed adds items to a list.
	listed
	// owned writes nothing. It marks a table that is removed whole, with any keys that the user has added to it.
	owned
	// schema is ifMissing for a key that the rest of the file needs, and so is removed last of all.
	schema
)

// entry is one thing that an agent needs in one file.
type entry struct {
	file  string
	path  settings.Path
	mode  mode
	value any
	items []any
	// command, for a list of hooks, tells ours from the others, whatever the user has changed around it.
	command string
	// unless reports that the file has something of the user's, which the entry must not disturb.
	unless func(*settings.Document) bool
	// warning is for an entry that unless has stopped, if the agent then lacks something.
	warning string
}

// part is a value or one item of a list: the unit in which entries are compared and removed.
type part struct {
	entry
	item any
}

func partsOf(entries []entry) (parts []part) {
	for _, e := range entries {
		if e.mode != listed {
			parts = append(parts, part{entry: e})
		}
		for _, item := range e.items {
			parts = append(parts, part{e, item})
		}
	}
	return parts
}

// id names the part in the record.
func (p part) id() string {
	id := p.file + " " + p.path.String()
	if p.mode == listed && p.command == "" {
		id += " " + settings.Canonical(p.item)
	}
	return id
}

func (p part) index(d *settings.Document) int {
	return slices.IndexFunc(d.List(p.path), func(item any) bool {
		if p.command != "" {
			return strings.Contains(settings.Canonical(item), p.command)
		}
		return settings.Canonical(item) == settings.Canonical(p.item)
	})
}

func (p part) isIn(d *settings.Document) bool {
	if p.mode == listed {
		return p.index(d) >= 0
	}
	return d.Get(p.path) != nil
}

func (e entry) apply(d *settings.Document) error {
	switch present := d.Get(e.path); {
	case e.mode == owned:
		return nil
	case e.mode == listed:
		missing := slices.DeleteFunc(slices.Clone(e.items), func(item any) bool { return part{e, item}.isIn(d) })
		if len(missing) == 0 {
			return nil
		}
		return d.Append(e.path, missing...)
	case present == nil, e.mode == atLeast && number(present) < number(e.value),
		e.mode == exact && settings.Canonical(present) != settings.Canonical(e.value):
		return d.Set(e.path, e.value)
	}
	return nil
}

// number is 0 for anything else.
func number(value any) float64 {
	switch n := value.(type) {
	case int:
		return float64(n)
	case int64:
		return float64(n)
	case float64:
		return n
	}
	return 0
}

func (p part) remove(d *settings.Document) error {
	switch p.mode {
	case listed:
		i := p.index(d)
		if i < 0 {
			return nil
		}
		if group, _ := d.List(p.path)[i].(map[string]any); len(asList(group["hooks"])) > 1 {
			// The user has put a hook of their own beside ours.
			return nil
		}
		return d.RemoveItem(p.path, i)
	case schema:
		if root, _ := d.Get(nil).(map[string]any); len(root) > 1 {
			return nil
		}
	}
	return d.Delete(p.path)
}

func asList(value any) []any {
	items, _ := value.([]any)
	return items
}
