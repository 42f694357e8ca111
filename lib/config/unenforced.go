package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"git-discern/lib/text"
)

var checkSections = []string{"jobs", "scopes", "standards", "checkpoints", "acceptance", "generated"}

// noteUnenforced runs once the file is read. Ignoring a key that only
// narrows a checkpoint checks more, not less, so those are not listed.
func (c *Config) noteUnenforced(root *table) {
	for _, t := range root.doc.tables {
		c.noteTypos(t)
		if len(t.path) != 2 {
			continue
		}
		switch section, name := currentName(t.path[0]), t.path[1]; section {
		case "scopes":
			c.noteScope(t, name)
		case "standards":
			c.noteStandard(t, name)
		case "checkpoints":
			c.noteCheckpoint(t, name)
		}
	}
	c.noteNeeds(root.doc)
	// The original's [scripts] only names a folder, but in package.json that is where the checks are.
	if root.isTable("scripts") && holdsChecks(root.doc.value(root.entries["scripts"])) {
		c.note(root, "scripts", "holds checks, which would not run; they belong under [jobs]")
	}
	if root.isTable("generated") && len(root.doc.value(root.entries["generated"]).(map[string]any)) > 0 {
		c.note(root, "generated", "is not supported; run the generator as a job of the fix stage")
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

func (c *Config) noteScope(t *table, name string) {
	neverRuns := func(s Scope) bool { return s.Name == name && s.Neutral && s.Gate != "" }
	if t.has("gate") && t.has("neutral") && slices.ContainsFunc(c.Scopes, neverRuns) {
		c.note(t, "gate", "would never run, since the scope is neutral")
	}
}

func (c *Config) noteStandard(t *table, name string) {
	for _, key := range []string{"producer", "extract", "artifact", "per", "scale"} {
		if t.has(key) {
			c.note(t, key, "is not supported; have run print the final number")
		}
	}
	standard := c.Standards[slices.IndexFunc(c.Standards, func(s Standard) bool { return s.Name == name })]
	if standard.Run == "" && !t.has("producer") {
		c.note(t, "run", "is required")
	}
}

func (c *Config) noteCheckpoint(t *table, name string) {
	checkpoint := c.Checkpoints[slices.IndexFunc(c.Checkpoints, func(p Checkpoint) bool { return p.Name == name })]
	switch {
	case t.has("question_file"):
		c.note(t, "question_file", "is not supported; put the text in question")
	case strings.TrimSpace(checkpoint.Question) == "":
		c.note(t, "question", "is required; there are no built-in checkpoints")
	}
	switch {
	case t.has("scope") && t.has("paths"):
		c.note(t, "scope", "cannot be combined with paths")
	case t.has("scope") && !slices.ContainsFunc(c.Scopes, func(s Scope) bool { return s.Name == checkpoint.Scope }):
		c.note(t, "scope", "there is no scope %q", checkpoint.Scope)
	}
}
