// Package proposal writes the discern.toml that a repository's own files suggest.
package proposal

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/stack"
)

// Proposal is what a repository shows of the config that it needs.
type Proposal struct {
	slug, trunk string
	stacks      []stack.Stack
	submodules  bool
	// EnvKeys are the names, without values, that tasks could inherit.
	EnvKeys []string
}

// For reads the tracked files of the project's Here, and warns of what it had to guess or leave out.
func For(p *project.Project, warn func(string)) (Proposal, error) {
	files, err := stack.Tracked(p.Here.Path)
	if err != nil {
		return Proposal{}, err
	}
	found := Proposal{slug: p.Config.Project.Slug, stacks: stack.Detect(files), submodules: files.Has(".gitmodules")}
	if found.trunk, err = p.Trunk(); err != nil {
		return Proposal{}, err
	}
	if p.TrunkIsGuess() {
		warn("no branch has a usual name for a trunk, so " + found.trunk +
			" is taken for it; if it is not, name the right one in discern.toml")
	}
	for _, each := range found.stacks {
		if each.Malformed != "" {
			warn(each.Malformed + " does not parse, so no command is taken from it")
		}
	}
	isTracked := func(file string) bool { return files.Has(file) }
	envFiles := slices.DeleteFunc(config.Default().Worktree.EnvFiles, isTracked)
	if found.EnvKeys, err = project.InheritableKeys(p.Here.Path, envFiles); err != nil {
		warn("no env key is suggested: " + err.Error())
	}
	return found, nil
}

// StackNames lists the kinds of project that were found, such as Go.
func (p Proposal) StackNames() []string {
	names := []string{}
	for _, found := range p.stacks {
		names = append(names, found.Name)
	}
	return names
}

// File is a discern.toml without [meta], and so a finished one. What would copy a
// secret, cost money or hold data is in it only as a comment.
func (p Proposal) File() string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	line("# Settings of git discern. After an edit, run `git discern doctor`.")
	line("\n[project]\nslug = %q", p.slug)
	line("\n[repository]\ntrunk = %q", p.trunk)
	line("# If others review what reaches the trunk:\n# landing = %q", config.LandPullRequest)
	var install []string
	for _, found := range p.stacks {
		install = append(install, found.Install...)
	}
	if len(install) > 0 {
		line("# Run in each new worktree, and here after each landing.\nensure = %s", list(install))
	}

	line("\n# The gate runs these. Smoke is a quick proof that the program starts.\n[jobs]")
	for _, job := range config.KnownJobs {
		var commands []string
		for _, found := range p.stacks {
			if command := found.Jobs[job]; command != "" {
				commands = append(commands, command)
			}
		}
		switch len(commands) {
		case 0:
			line("# %s = \"\"", job)
		case 1:
			line("%s = %q", job, commands[0])
		default:
			line("%s = %s", job, list(commands))
		}
	}

	line("\n# A new worktree has only what is committed.\n[worktree]")
	if len(p.EnvKeys) > 0 {
		line("# To copy values from the main checkout, if tasks may share them:")
		line("# inherit_env = %s", config.List(p.EnvKeys))
	}
	line("# To put each task's own DISCERN_WORKTREE_PORT in its env file:\n# export_port = true")
	if p.submodules {
		line("\n[worktree.setup]\nsteps = [\"git submodule update --init --recursive\"]")
	}
	return out.String()
}

func list(commands []string) string {
	if short := config.List(commands); len(short) <= 80 {
		return short
	}
	var lines strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&lines, "  %q,\n", command)
	}
	return "[\n" + lines.String() + "]"
}
