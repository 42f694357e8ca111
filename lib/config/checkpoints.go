package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Checkpoint is one [checkpoints.NAME]. A built-in one has its defaults filled in.
type Checkpoint struct {
	Name, Scope, Question, Mode string
	Paths                       []string
	// QuestionFile is the path of a committed file that holds the question, in place of Question.
	QuestionFile string
	// Teach and Reference are shown with the question.
	Teach, Reference string
	Trigger
	// GeneratedPaths are those of the generators, unless the checkpoint includes them. checks.Checkpoints sets them.
	GeneratedPaths []string
}

// Trigger is what must hold of a change besides that it touches a checkpoint's paths. The zero value always holds.
type Trigger struct {
	// These leave files out.
	ExcludePaths                  []string
	IncludeGenerated              bool
	Kinds                         []string
	AddsMatching, RemovesMatching []string
	NewDirectory, SimilarNewFile  bool
	// Binary is nil if text and binary files both count.
	Binary *bool

	// These are conditions on the change, or on the files that are left.
	UnlessChanged                                []string
	MinChangedFiles, MinChangedLines, MinCommits int
	DeletionDominant                             bool
	// When is a command that has the last word.
	When string
}

// The values of a checkpoint's kinds.
const (
	KindAdded    = "added"
	KindModified = "modified"
	KindDeleted  = "deleted"
)

func (c *Config) readCheckpoint(root, checkpoints *table, name string) {
	t := checkpoints.table(name)
	checkpoint := c.builtInCheckpoint(root, name)
	checkpoint.Name = name
	if paths := patterns(t); t.has("paths") || t.has("scope") {
		checkpoint.Paths = paths
	}
	t.noteTarget("paths", &checkpoint.Paths)
	t.text("scope", &checkpoint.Scope)
	if t.has("question_file") {
		checkpoint.Question = ""
	}
	t.text("question", &checkpoint.Question)
	t.file("question_file", &checkpoint.QuestionFile)
	t.choice("mode", &checkpoint.Mode, "stop", "advise")
	t.text("teach", &checkpoint.Teach)
	t.text("reference", &checkpoint.Reference)
	checkpoint.readFilters(t)
	checkpoint.readConditions(t)
	c.Checkpoints = append(c.Checkpoints, checkpoint)
}

func (r *Trigger) readFilters(t *table) {
	r.ExcludePaths = patternsAt(t, "exclude_paths")
	t.flag("include_generated", &r.IncludeGenerated)
	t.list("kinds", &r.Kinds)
	for _, kind := range r.Kinds {
		if !slices.Contains([]string{KindAdded, KindModified, KindDeleted}, kind) {
			t.reject("kinds", "%q is not one of added, modified and deleted", kind)
		}
	}
	for key, texts := range map[string]*[]string{
		"adds_matching": &r.AddsMatching, "removes_matching": &r.RemovesMatching,
	} {
		t.list(key, texts)
		if slices.ContainsFunc(*texts, func(text string) bool { return strings.Contains(text, "\n") }) {
			t.reject(key, "is looked for in single lines, so it cannot have a line break")
		}
	}
	t.flag("new_directory", &r.NewDirectory)
	t.flag("similar_new_file", &r.SimilarNewFile)
	r.Binary = optional(t, "binary", t.flag)
}

func (r *Trigger) readConditions(t *table) {
	if counterparts := patternsAt(t, "unless_changed"); t.has("unless_changed") {
		r.UnlessChanged = counterparts
	}
	t.noteTarget("unless_changed", &r.UnlessChanged)
	t.count("min_changed_files", &r.MinChangedFiles)
	t.count("min_changed_lines", &r.MinChangedLines)
	t.count("min_commits", &r.MinCommits)
	t.flag("deletion_dominant", &r.DeletionDominant)
	t.command("when", &r.When)
}

// file reads the path of one file, from the root of the checkout.
func (t *table) file(key string, into *string) {
	t.text(key, into)
	if _, isText := t.value(key).(string); !isText {
		return
	}
	if *into = path.Clean(t.doc.substitute(*into)); *into == "." || !filepath.IsLocal(*into) {
		t.reject(key, "must be the path of a file inside the project, from its root")
	}
}

func (c *Config) noteCheckpoint(t *table, name string) {
	checkpoint := c.Checkpoints[slices.IndexFunc(c.Checkpoints, func(p Checkpoint) bool { return p.Name == name })]
	switch {
	case t.has("question") && t.has("question_file"):
		c.note(t, "question_file", "cannot be combined with question")
	case strings.TrimSpace(checkpoint.Question+checkpoint.QuestionFile) == "":
		c.noteTable(t, "needs a question or a question_file")
	}
	switch {
	case t.has("scope") && t.has("paths"):
		c.note(t, "scope", "cannot be combined with paths")
	case t.has("scope") && !slices.ContainsFunc(c.Scopes, func(s Scope) bool { return s.Name == checkpoint.Scope }):
		c.note(t, "scope", "there is no scope %q", checkpoint.Scope)
	}
}
