// Package layout finds the projects of a repository, at its root and in its folders, and
// says why it passed over each of the other manifests. It reads tracked files, and runs nothing.
package layout

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/lib/stack"
	"git-discern/lib/text"
)

// Project is one stack in one folder. The stack's paths and commands are relative to that folder.
type Project struct {
	stack.Stack
	// Dir is "." for the root.
	Dir string
}

// The kinds of project that other packages tell apart.
const (
	Go     = "Go"
	Node   = "Node"
	Python = "Python"
	Rust   = "Rust"
)

// Kind is the stack's name without its package manager.
func (p Project) Kind() string {
	kind, _, _ := strings.Cut(p.Name, " ")
	return kind
}

// Dirs are the project's folder and those of its workspace's members, relative to the root.
func (p Project) Dirs() []string {
	dirs := []string{p.Dir}
	for _, member := range p.Members {
		dirs = append(dirs, path.Join(p.Dir, member))
	}
	return dirs
}

// In is a command that runs in a folder below the root.
func In(dir, command string) string {
	if dir == "." {
		return command
	}
	return text.Command("cd", dir) + " && " + command
}

// Manifest is a file that describes a project, and from which nothing was taken.
type Manifest struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Layout is what a repository holds.
type Layout struct {
	// Projects has those of the root first.
	Projects   []Project
	PassedOver []Manifest
}

const (
	maxDepth = 3
	// maxFolders keeps a collection of unrelated projects from making every task install them all.
	maxFolders = 8
)

// manifestKinds gives no kind to the manifests of toolchains that setup knows no commands for.
var manifestKinds = map[string]string{
	"go.mod": Go, "go.work": Go, "package.json": Node, "Cargo.toml": Rust,
	"pyproject.toml": Python, "setup.py": Python, "Pipfile": Python, "requirements.txt": Python,
	"Gemfile": "", "composer.json": "", "pom.xml": "", "build.gradle": "", "build.gradle.kts": "", "mix.exs": "",
	"deno.json": "", "deno.jsonc": "", "pubspec.yaml": "", "Package.swift": "", "build.zig": "", "build.sbt": "",
	"Taskfile.yml": "", "Taskfile.yaml": "", "environment.yml": "", "*.csproj": "",
}

func kindOf(file string) (kind string, isManifest bool) {
	if kind, isManifest = manifestKinds[path.Base(file)]; isManifest {
		return kind, true
	}
	kind, isManifest = manifestKinds["*"+path.Ext(file)]
	return kind, isManifest
}

var asides = strings.Fields(`examples samples demos playground playgrounds templates test tests __tests__ testdata
	fixtures __fixtures__ bench benchmark benchmarks doc tools hack vendor third_party node_modules`)

// asideWords also count as the first or last word of a name, as in template-vue.
var asideWords = []string{"example", "sample", "demo", "template", "fixture", "docs"}

// IsAside reports a folder whose name says that it is not the project itself, or that lies in one.
func IsAside(dir string) bool {
	return dir != "." && slices.ContainsFunc(strings.Split(strings.ToLower(dir), "/"), func(name string) bool {
		words := strings.Split(strings.ReplaceAll(name, "_", "-"), "-")
		return slices.Contains(asides, name) || name[0] == '.' ||
			slices.Contains(asideWords, words[0]) || slices.Contains(asideWords, words[len(words)-1])
	})
}

// Find lists the projects. A folder is looked at after those above it, which may cover it.
func Find(files stack.Files) Layout {
	manifests := map[string][]string{}
	for _, file := range files.Paths {
		if _, isManifest := kindOf(file); isManifest {
			manifests[path.Dir(file)] = append(manifests[path.Dir(file)], file)
		}
	}
	s := search{files: files, folders: map[string]bool{}}
	for _, found := range stack.Detect(files) {
		s.Projects = append(s.Projects, Project{found, "."})
	}
	for _, dir := range slices.SortedFunc(maps.Keys(manifests), func(a, b string) int {
		return cmp.Or(depth(a)-depth(b), strings.Compare(a, b))
	}) {
		for _, manifest := range manifests[dir] {
			if reason := s.consider(manifest); reason != "" {
				s.PassedOver = append(s.PassedOver, Manifest{manifest, reason})
			}
		}
	}
	return s.Layout
}

func isBelow(above, dir string) bool { return above == "." || strings.HasPrefix(dir, above+"/") }

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return strings.Count(dir, "/") + 1
}

const nothingToDo = "nothing to install or run"

type search struct {
	Layout
	files stack.Files
	// folders are those below the root that have a project.
	folders map[string]bool
}

// consider adds a manifest's project unless another covers it, or returns the reason to pass it over.
func (s *search) consider(manifest string) (reason string) {
	dir := path.Dir(manifest)
	kind, _ := kindOf(manifest)
	outer, isNested := s.enclosing(dir, kind)
	switch {
	case kind == "":
		return "setup knows no commands for this toolchain"
	case isNested && outer.Dir == dir && outer.Malformed != "":
		return outer.Malformed + " does not parse"
	case isNested && dir == "." && len(outer.Install) == 0 && !s.hasAnythingToRun(s.detect(dir, kind)):
		return nothingToDo
	case isNested && s.covers(outer, dir):
		return ""
	case IsAside(dir):
		return "in a folder for examples, tests, tools or documents"
	case isNested && slices.ContainsFunc(outer.Dirs()[1:], func(member string) bool { return isBelow(member, dir) }):
		return "inside a package of a workspace, and not a member itself"
	case depth(dir) > maxDepth:
		return "too deep in the repository"
	case !stack.IsPlainPath(dir):
		return "its folder's name would be misread in a command or a pattern"
	case len(s.folders) == maxFolders && !s.folders[dir]:
		return "setup wires no more folders"
	}
	found := s.detect(dir, kind)
	switch own := found[0]; {
	case own.Malformed != "":
		return own.Malformed + " does not parse"
	case s.hasAnythingToRun(found):
	case len(own.Install) == 0:
		return nothingToDo
	case isNested && len(outer.Install) > 0:
		return "no job or server of its own, inside another project"
	}
	for _, project := range found {
		maps.DeleteFunc(project.Jobs, func(job, _ string) bool { return s.rootRuns(job, dir) })
		s.Projects = append(s.Projects, project)
	}
	s.folders[dir] = true
	return ""
}

// enclosing finds the nearest project of a kind at or above a folder.
func (s *search) enclosing(dir, kind string) (Project, bool) {
	for _, p := range slices.Backward(s.Projects) {
		if p.Kind() == kind && (p.Dir == dir || isBelow(p.Dir, dir)) {
			return p, true
		}
	}
	return Project{}, false
}

// covers reports whether a project's own commands take care of a folder.
func (s *search) covers(p Project, dir string) bool {
	inside := s.files.In(p.Dir)
	switch {
	case slices.Contains(p.Dirs(), dir):
		return true
	case p.Kind() == Go:
		used := strings.Fields(strings.NewReplacer("./", "", `"`, "").Replace(inside.Text("go.work")))
		return slices.ContainsFunc(used, func(module string) bool { return path.Join(p.Dir, module) == dir })
	case p.Kind() == Rust:
		// Cargo refuses a package below a workspace that is neither its member nor set apart from it.
		return strings.Contains(inside.Text("Cargo.toml"), "[workspace") && !s.files.Has(path.Join(dir, "Cargo.lock"))
	}
	return false
}

// detect returns a folder's project of a kind, and then its Makefile's or justfile's if those are new.
func (s *search) detect(dir, kind string) (found []Project) {
	for _, each := range stack.Detect(s.files.In(dir)) {
		project := Project{each, dir}
		if project.Kind() == kind || project.isTaskRunner() && !s.folders[dir] {
			found = append(found, project)
		}
	}
	return found
}

func (p Project) isTaskRunner() bool { return p.Name == "Make" || p.Name == "Just" }

func (s *search) hasAnythingToRun(found []Project) bool {
	inside := s.files.In(found[0].Dir)
	scripts := gjson.Get(inside.Text("package.json"), "scripts")
	return slices.ContainsFunc(found, func(p Project) bool { return len(p.Jobs) > 0 }) ||
		scripts.Get("dev").Exists() || scripts.Get("start").Exists() || inside.Has("manage.py")
}

// rootRuns reports whether the root's command for a job is likely to run that job for a folder too.
func (s *search) rootRuns(job, dir string) bool {
	for _, root := range s.Projects {
		if root.Dir != "." || root.Jobs[job] == "" {
			continue
		}
		var definition string
		switch root.Kind() {
		case "Make":
			definition = s.files.Text("GNUmakefile", "makefile", "Makefile")
		case "Just":
			definition = s.files.Text("justfile", "Justfile", ".justfile", "JUSTFILE")
		case Node:
			definition = gjson.Get(s.files.Text("package.json"), "scripts").Raw
		}
		if namesFolder(definition, dir) {
			return true
		}
	}
	return false
}

// namesFolder looks for a folder as the argument of cd, or of an option such as -C or --prefix.
func namesFolder(script, dir string) bool {
	words := strings.FieldsFunc(script, func(r rune) bool { return strings.ContainsRune(" \t\n\"'\\=;&()@", r) })
	for i := 1; i < len(words); i++ {
		if path.Clean(words[i]) == dir && (words[i-1] == "cd" || words[i-1][0] == '-') {
			return true
		}
	}
	return false
}
