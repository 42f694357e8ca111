// Package stack works out, from a project's committed files, how its dependencies
// are installed and its checks are run. It runs nothing.
package stack

import (
	"slices"
	"strings"
)

// Stack is one toolchain that the root of a project uses.
type Stack struct {
	Name string
	// Install fills Folder, which git does not carry from one checkout to the next.
	Install []string
	Folder  string
	// Inputs and Outputs make Install a [worktree.install.NAME]. Without them, it has to run in each checkout.
	Inputs, Outputs []string
	// AfterInstall does what a copy of the outputs leaves undone, such as the project's own install scripts.
	AfterInstall []string
	// Manager is the package manager, and Runner goes before the name of a program that it has installed.
	Manager, Runner string
	// Members are the folders of a workspace's packages, which Install and Jobs take care of.
	Members []string
	// Jobs has a command for some of the known jobs.
	Jobs map[string]string
	// Malformed names a file that does not parse, and so suggests nothing.
	Malformed string
}

// Detect lists the project's stacks. A Makefile or a justfile is the project's own word on how a job is
// run, so it replaces the others' commands. Beside a justfile, a Makefile is likely to be the older of the two.
func Detect(files Files) (stacks []Stack) {
	for _, detect := range []func(Files) Stack{golang, node, rust, python} {
		if found := detect(files); found.Name != "" {
			stacks = append(stacks, found)
		}
	}
	for _, runner := range []Stack{{Name: "Make", Jobs: makeTargets(files)}, {Name: "Just", Jobs: justRecipes(files)}} {
		for job := range runner.Jobs {
			for _, other := range stacks {
				delete(other.Jobs, job)
			}
		}
		if len(runner.Jobs) > 0 {
			stacks = append(stacks, runner)
		}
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
