// Package stack works out, from a project's committed files, how its dependencies
// are installed and its checks are run. It runs nothing.
package stack

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// Stack is one toolchain that the root of a project uses.
type Stack struct {
	Name string
	// Install fills Folder, which git does not carry from one checkout to the next.
	Install []string
	Folder  string
	// Jobs has a command for some of the known jobs.
	Jobs map[string]string
	// Malformed names a file that does not parse, and so suggests nothing.
	Malformed string
}

// Files are the tracked files of a checkout. An ignored lockfile is of no use to a fresh worktree.
type Files struct {
	// Paths are sorted.
	Paths []string
	Read  func(path string) string
}

// Tracked lists the files of the checkout at root.
func Tracked(root string) (Files, error) {
	output, err := git.Client{Dir: root}.Read("ls-files", "-z")
	return Files{Paths: git.Records(output), Read: func(path string) string {
		// What cannot be read suggests nothing.
		content, _ := os.ReadFile(filepath.Join(root, path))
		return string(content)
	}}, err
}

// Has reports whether any of the paths is tracked.
func (f Files) Has(paths ...string) bool { return f.first(paths...) != "" }

func (f Files) first(paths ...string) string {
	for _, path := range paths {
		if _, found := slices.BinarySearch(f.Paths, path); found {
			return path
		}
	}
	return ""
}

// text is the content of the first of the paths that is tracked, as an editor shows it.
func (f Files) text(paths ...string) string {
	path := f.first(paths...)
	if path == "" {
		return ""
	}
	return strings.ReplaceAll(strings.TrimPrefix(f.Read(path), "\ufeff"), "\r\n", "\n")
}

// Detect lists the project's stacks. A Makefile is the project's own word on how
// a job is run, so its targets replace the others' commands.
func Detect(files Files) (stacks []Stack) {
	targets := makeTargets(files)
	for _, detect := range []func(Files) Stack{golang, node, rust, python} {
		if found := detect(files); found.Name != "" {
			for job := range targets {
				delete(found.Jobs, job)
			}
			stacks = append(stacks, found)
		}
	}
	if len(targets) > 0 {
		stacks = append(stacks, Stack{Name: "Make", Jobs: targets})
	}
	return stacks
}

// byName picks, for each job, the first of its usual names that has a command.
func byName(command func(name string) string, names map[string][]string) map[string]string {
	jobs := map[string]string{}
	for job, usual := range names {
		if i := slices.IndexFunc(usual, func(name string) bool { return command(name) != "" }); i >= 0 {
			jobs[job] = command(usual[i])
		}
	}
	return jobs
}

func makeTargets(files Files) map[string]string {
	var targets []string
	// A rule has a colon or two, where an assignment has := or ::=.
	rule := regexp.MustCompile(`(?m)^([^\s#:=][^#:=\n]*)::?(?:$|[^:=\n][^=\n]*(?:$|[;#]))`)
	for _, match := range rule.FindAllStringSubmatch(files.text("GNUmakefile", "makefile", "Makefile"), -1) {
		targets = append(targets, strings.Fields(match[1])...)
	}
	return byName(func(name string) string {
		if slices.Contains(targets, name) {
			return "make " + name
		}
		return ""
	}, map[string][]string{
		"format": {"format", "fmt"}, "build": {"build", "all"}, "lint": {"lint"},
		"typecheck": {"typecheck"}, "test": {"test", "tests", "check"}, "smoke": {"smoke"},
	})
}

func golang(files Files) Stack {
	packages := "./..."
	switch {
	case files.Has("go.work"):
		// ./... stops at the edge of a module.
		packages = "$(go list -m -f {{.Path}}/...)"
	case !files.Has("go.mod"):
		return Stack{}
	}
	jobs := map[string]string{
		"format": "go fmt " + packages,
		// Without -o, a lone main package leaves its executable in the checkout.
		"build": "go build -o /dev/null " + packages,
		"lint":  "go vet " + packages,
		"test":  "go test " + packages,
	}
	if files.Has(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json") {
		jobs["lint"] = "golangci-lint run " + strings.Replace(packages, ".Path", ".Dir", 1)
	}
	return Stack{Name: "Go", Jobs: jobs}
}

func rust(files Files) Stack {
	if !files.Has("Cargo.toml") {
		return Stack{}
	}
	scope := " --workspace"
	if files.Has("Cargo.lock") {
		scope += " --locked"
	}
	return Stack{Name: "Rust", Jobs: map[string]string{
		"format": "cargo fmt --all",
		"build":  "cargo build" + scope,
		"lint":   "cargo clippy" + scope,
		"test":   "cargo test" + scope,
	}}
}
