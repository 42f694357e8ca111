package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"git-discern/lib/envfile"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Issue is something wrong with one key.
type Issue struct {
	Kind    string `json:"kind,omitempty"`
	Key     string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// In words the issue as found in the named file.
func (i Issue) In(file string) string {
	if i.Line > 0 {
		file = fmt.Sprintf("%s:%d", file, i.Line)
	}
	if i.Key == "" {
		return file + ": " + i.Message
	}
	return file + ": " + i.Key + ": " + i.Message
}

// Parse reads the content of a discern.toml. The file's name is for messages.
func Parse(file, content string) (*Config, error) {
	doc, err := openDocument(file, content)
	if err != nil {
		return nil, err
	}
	return readConfig(file, doc)
}

func openDocument(file, content string) (*document, error) {
	if len(content) > maxFileSize {
		return nil, tooLarge(file)
	}
	if line := lineTooDeep(content); line > 0 {
		message := fmt.Sprintf("is nested deeper than the limit of %d levels", maxDepth)
		return nil, invalid(result.InvalidConfig, file, []Issue{{Kind: "invalid_value", Line: line, Message: message}})
	}
	// A multi-line command would otherwise keep the CRs of a Windows editor.
	doc, err := newDocument(strings.ReplaceAll(content, "\r\n", "\n"))
	if err != nil {
		issue := Issue{Kind: "syntax", Message: err.Error()}
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			issue.Key, issue.Line, issue.Message = syntax.LastKey, syntax.Position.Line, syntax.Message
		}
		return nil, invalid(result.InvalidTOML, file, []Issue{issue})
	}
	return doc, nil
}

func readConfig(file string, doc *document) (*Config, error) {
	c := Default()
	c.Path = file
	root := doc.root()
	c.readProject(root.table("project"))
	c.readRepository(root.table("repository"))
	c.readMap(root.table("map"))
	worktree := root.table("worktree")
	c.readWorktree(worktree)
	c.readTrunkDistance(root.table("checkout").table("trunk_distance"))
	c.readChecks(root)
	c.readDev(root.table("dev"))
	c.readAgents(root)
	c.readMeta(root.table("meta"))
	c.readSetup(root.table("setup"))
	c.readFormerSetup(root, worktree)
	c.readFeatures(root)
	root.ignore("instructions", "guidance", "skills", "coupling", "scripts")
	if len(doc.issues) > 0 {
		return nil, invalid(result.InvalidConfig, file, doc.issues)
	}
	c.Unknown = doc.unknown()
	c.noteUnenforced(root)
	c.Ignored = c.withoutEffect(root)
	return c, nil
}

func invalid(slug result.Slug, file string, issues []Issue) error {
	slices.SortStableFunc(issues, func(a, b Issue) int { return a.Line - b.Line })
	lines := make([]string, len(issues))
	for i, issue := range issues {
		lines[i] = issue.In(file)
	}
	err := result.Errorf(slug, "%s", strings.Join(lines, "\n")).Hint(editAdvice(file, issues[0].Line))
	err.Data = struct {
		Issues []Issue `json:"issues"`
	}{issues}
	return err
}

// editAdvice gives the command that shows a faulty line. The file is a path, or COMMIT:PATH for a committed one.
func editAdvice(file string, line int) (advice, command string) {
	lines := fmt.Sprintf("%d,%dp", max(1, line-2), line+2)
	if !filepath.IsAbs(file) && strings.HasSuffix(file, ":"+FileName) {
		return "The fault is in a commit. Commit a mended " + FileName + " on top of it. This shows the place.",
			text.Command("git", "show", file) + " | " + text.Command("sed", "-n", lines)
	}
	return "Edit " + FileName + ", then run the command again. This shows the place.", text.Command("sed", "-n", lines,
		file)
}

func (c *Config) readProject(t *table) {
	t.text("name", &c.Project.Name)
	t.text("slug", &c.Project.Slug)
	t.flag(t.spelling("record_logbook", "logbook"), &c.Project.RecordLogbook)
	t.ignore("gotchas_doc", "todo")
	c.readAgentNames(t)
	c.readFormerProject(t)
	if slug := c.Project.Slug; slug != "" && !ValidSlug(slug) {
		t.reject("slug", "use lower-case letters, digits and dashes, and no dash first")
	}
}

// ValidSlug reports whether s can be a project's slug.
func ValidSlug(s string) bool {
	return s != "" && s[0] != '-' && strings.Trim(s, lowerCase+digits+"-") == ""
}

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"
)

// ValidInBranch reports whether s is free of what git forbids anywhere in a
// branch name, and does not begin like an option.
func ValidInBranch(s string) bool {
	return !strings.HasPrefix(s, "-") && !strings.ContainsAny(s, ` ~^:?*[\`) && !strings.ContainsFunc(s,
		unicode.IsControl) &&
		!strings.Contains(s, "..") && !strings.Contains(s, "@{")
}

func (c *Config) readRepository(t *table) {
	r := &c.Repository
	for key, value := range map[string]*string{"trunk": &r.Trunk, "branch_prefix": &r.BranchPrefix} {
		t.text(key, value)
		if !ValidInBranch(*value) {
			t.reject(key, "git does not allow %q in a branch name", *value)
		}
	}
	t.choice("landing", &r.Landing, LandLocal, LandPullRequest)
	t.list("ensure", &r.Ensure)
	// The first release took any value here, so a wrong one is only a warning.
	c.readFormer(t.doc, func() {
		t.choice(t.spelling("proof_notes_mode", "proof_notes"), &r.ProofNotesMode, NotesLocal, NotesFetch)
	})
	t.ignore("receipt_notes")
}

func (c *Config) readMap(t *table) {
	t.text("dir", &c.Map.Dir)
	c.Map.Dir = path.Clean(c.Map.Dir) + "/"
	t.ignoreRest()
}

func (c *Config) readMeta(t *table) {
	// The original had counted to 24 when it began again at 1. These are the earlier files whose names we know.
	schema := optional(t, "schema_version", t.count)
	if schema != nil && *schema > 1 && (*schema < 20 || *schema > 24) {
		t.reject("schema_version", "this git discern reads only version 1")
	}
	if bootstrapped := optional(t, "bootstrapped", t.flag); bootstrapped != nil {
		c.Meta.Bootstrapped, c.Meta.Unfinished = *bootstrapped, !*bootstrapped
	}
	var completion string
	t.text("setup_completion", &completion)
	c.Meta.Unproven = completion == "unproven"
	t.text("managed_version", &c.Meta.ManagedVersion)
	t.ignoreRest()
}

func (c *Config) readSetup(t *table) {
	t.list("not_applicable", &c.Setup.NotApplicable)
	for _, name := range c.Setup.NotApplicable {
		if !slices.Contains(KnownJobs, name) {
			t.reject("not_applicable", "%q is not one of %s", name, strings.Join(KnownJobs, ", "))
		}
	}
	t.ignoreRest()
}

func (c *Config) readTrunkDistance(t *table) {
	d := &c.TrunkDistance
	d.WarnBehind, d.FailBehind = optional(t, "warn_behind", t.count), optional(t, "fail_behind", t.count)
	if d.WarnBehind != nil && d.FailBehind != nil && *d.FailBehind < *d.WarnBehind {
		t.reject("fail_behind", "must not be less than warn_behind")
	}
}

func (c *Config) readWorktree(t *table) {
	w := &c.Worktree
	t.text("root", &w.Root)
	t.list("inherit_env", &w.InheritEnv)
	for _, key := range w.InheritEnv {
		if !envfile.ValidKey(key) {
			t.reject("inherit_env", "lists the names of keys, without values or wildcards")
		}
	}
	t.list("caches", &w.Caches)
	t.flag(t.spelling("export_port", "port"), &w.ExportPort)
	t.ignore("track_ignored_drift", "ignored_file_drift")

	t.list("env_files", &w.EnvFiles)
	listed := map[string]bool{}
	for i, file := range w.EnvFiles {
		w.EnvFiles[i] = path.Clean(file)
		folded := strings.ToLower(w.EnvFiles[i])
		switch {
		case !filepath.IsLocal(file) || folded == "." || slices.Contains(strings.Split(folded, "/"), ".git"):
			t.reject("env_files", "%q is not a file inside the project", file)
		case listed[folded]:
			t.reject("env_files", "%q is listed twice", file)
		}
		listed[folded] = true
	}

	w.readInstalls(t)
	w.readEnv(t.table("env"))

	setup := t.table("setup")
	setup.list("steps", &w.Steps)
	setup.list("ensure", &w.Ensure)

	resources := t.table("resources")
	for _, name := range resources.names() {
		t := resources.table(name)
		r := Resource{Name: name, Required: true, Prunable: true}
		t.text("create", &r.Create)
		t.text("destroy", &r.Destroy)
		t.text("ensure", &r.Ensure)
		t.flag("required", &r.Required)
		t.flag(t.spelling("prunable", "gc"), &r.Prunable)
		t.count("retries", &r.Retries)
		if r.Retries > 5 {
			t.reject("retries", "the limit is 5")
		}
		w.Resources = append(w.Resources, r)
	}
}
