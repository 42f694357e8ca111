package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"git-discern/lib/text"
)

var checkSections = []string{"jobs", "scopes", "standards", "checkpoints", "acceptance", "generated"}

// noteUnenforced runs once the file is read.
func (c *Config) noteUnenforced(root *table) {
	for _, t := range root.doc.tables {
		c.noteTypos(t)
		if len(t.path) != 2 {
			continue
		}
		switch section, name := currentName(t.path[0]), t.path[1]; section {
		case "scopes":
			c.warnOfIdleGate(t, name)
		case "standards":
			c.noteStandard(t, name)
		case "checkpoints":
			c.noteCheckpoint(t, name)
		case "generated":
			if !t.has("paths") || !t.has("run") {
				c.noteTable(t, "needs both paths and run")
			}
		}
	}
	c.noteNeeds(root.doc)
	// The original's [scripts] only names a folder, but in package.json that is where the checks are.
	if root.isTable("scripts") && holdsChecks(root.doc.value(root.entries["scripts"])) {
		c.note(root, "scripts", "holds checks, which would not run; they belong under [jobs]")
	}
	for _, issue := range root.doc.formerIssues {
		if section, _, _ := strings.Cut(issue.Key, "."); slices.Contains(checkSections, currentName(section)) {
			issue.Kind = "unenforced"
			c.Unenforced = append(c.Unenforced, issue)
		}
	}
	slices.SortStableFunc(c.Unenforced, func(a, b Issue) int { return a.Line - b.Line })
}

func (c *Config) note(t *table, key, format string, args ...any) {
	if len(c.Unenforced) < mostIssues {
		c.Unenforced = append(c.Unenforced, t.issue("unenforced", key, fmt.Sprintf(format, args...)))
	}
}

// noteTable is for what a table lacks, where there is no key to point at.
func (c *Config) noteTable(t *table, message string) {
	if len(c.Unenforced) < mostIssues {
		issue := Issue{Kind: "unenforced", Key: t.path.String(), Line: t.doc.line(t.self), Message: message}
		c.Unenforced = append(c.Unenforced, issue)
	}
}

// noteTypos lists the unknown keys among the checks, and those elsewhere that were meant as checks.
func (c *Config) noteTypos(t *table) {
	amongChecks := len(t.path) > 0 && slices.Contains(checkSections, currentName(t.path[0]))
	mayHoldChecks := len(t.path) == 0 || t.path.String() == "gate"
	if t.openEnded || !amongChecks && !mayHoldChecks {
		return
	}
	for _, key := range t.keys() {
		switch {
		case len(c.Unenforced) >= mostIssues:
			return
		case slices.Contains(t.known, key):
		case amongChecks || len(t.path) == 0 && resemblesOneOf(checkSections, key):
			c.note(t, key, "is unknown; the nearest known key is %q", text.Nearest(key, t.known))
		case resemblesOneOf(checkWords, key) || holdsChecks(t.value(key)):
			c.note(t, key, "is unknown, and looks like checks, which would not run; they belong under [jobs]")
		}
	}
}

// checkWords are what people and other tools call a table of checks, or one check.
var checkWords = slices.Concat(KnownJobs, []string{
	"jobs", "checks", "capabilities", "ratchets", "tests", "linters", "gates", "stages", "ci", "verify", "validation",
})

func resemblesOneOf(words []string, key string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return len(key) < 2*len(word) && levenshtein.ComputeDistance(strings.ToLower(key), word) <= len(word)/4
	})
}

// holdsChecks reports whether a value has, at any depth, a key that only a check would have.
func holdsChecks(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, holdsChecks)
	case []map[string]any:
		return slices.ContainsFunc(value, func(table map[string]any) bool { return holdsChecks(table) })
	case map[string]any:
		for key, inner := range value {
			_, isString := inner.(string)
			_, isList := inner.([]any)
			if (isString || isList) && slices.Contains(checkKeys, strings.ToLower(key)) || holdsChecks(inner) {
				return true
			}
		}
	}
	return false
}

var checkKeys = slices.Concat(KnownJobs, []string{"run", "command", "cmd", "gate", "direction", "question"})

// warnOfIdleGate does not stop the gate, since the original takes such a scope and does not run its gate either.
func (c *Config) warnOfIdleGate(t *table, name string) {
	scope := c.Scopes[slices.IndexFunc(c.Scopes, func(s Scope) bool { return s.Name == name })]
	if !scope.Neutral || scope.Gate == "" || len(c.Unknown) >= mostIssues {
		return
	}
	for _, d := range c.Dependencies {
		if slices.Contains(d.Needs, scope.Selector()) {
			return
		}
	}
	c.Unknown = append(c.Unknown, t.issue("without_effect", "gate", "would never run, since the scope is neutral"))
}
