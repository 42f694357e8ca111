package proposal

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/layout"
	"git-discern/lib/config"
	"git-discern/lib/text"
)

// file is a discern.toml in the writing.
type file struct{ strings.Builder }

func (f *file) line(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

// list writes a key's list on one line if it fits there.
func (f *file) list(key string, items []string) {
	if short := config.List(items); len(key)+len(short) <= 90 {
		f.line("%s = %s", key, short)
		return
	}
	f.line("%s = [", key)
	for _, item := range items {
		f.line("  %q,", item)
	}
	f.line("]")
}

func (f *file) command(key string, commands []string) {
	if len(commands) == 1 {
		f.line("%s = %q", key, commands[0])
		return
	}
	f.list(key, commands)
}

// File is a discern.toml without [meta], and so a finished one. What would copy a
// secret, cost money or hold data is in it only as a comment.
func (p Proposal) File() string {
	var f file
	f.line("# Settings of git discern. After an edit, run `git discern doctor`.")
	p.writePassedOver(&f)
	f.line("\n[project]\nslug = %q", p.slug)
	p.writeRepository(&f)
	p.writeJobs(&f)
	p.writeWorktree(&f)
	p.writeInstalls(&f)
	p.writeEnv(&f)
	p.writeServers(&f)
	return f.String()
}

func (p Proposal) writePassedOver(f *file) {
	var reasons []string
	paths := map[string][]string{}
	for _, manifest := range p.PassedOver {
		if paths[manifest.Reason] == nil {
			reasons = append(reasons, manifest.Reason)
		}
		paths[manifest.Reason] = append(paths[manifest.Reason], text.Printable(manifest.Path))
	}
	const most = 10
	for _, reason := range reasons {
		f.line("#\n# Passed over (%s):", reason)
		for _, manifest := range paths[reason][:min(most, len(paths[reason]))] {
			f.line("#   %s", manifest)
		}
		if more := len(paths[reason]) - most; more > 0 {
			f.line("#   and %d more, which `git discern setup begin --print --json` lists", more)
		}
	}
}

func (p Proposal) writeRepository(f *file) {
	f.line("\n[repository]\ntrunk = %q", p.trunk)
	f.line("# If others review what reaches the trunk:\n# landing = %q", config.LandPullRequest)
	var ensure []string
	for _, project := range p.Projects {
		if len(project.Install) > 0 && len(project.Outputs) == 0 {
			ensure = append(ensure, layout.In(project.Dir, strings.Join(project.Install, " && ")))
		}
		for _, command := range project.AfterInstall {
			ensure = append(ensure, layout.In(project.Dir, command))
		}
	}
	if len(ensure) > 0 {
		f.line("# Run in each worktree, and here after each landing, even if no install had to run.")
		f.list("ensure", ensure)
	}
}

func (p Proposal) writeJobs(f *file) {
	f.line("\n# The gate runs these. Smoke is a quick proof that the program starts.\n[jobs]")
	// A program in another language may embed what a front end's build makes.
	var frontEnds, others []layout.Project
	for _, project := range p.Projects {
		if project.Kind() == layout.Node {
			frontEnds = append(frontEnds, project)
		} else {
			others = append(others, project)
		}
	}
	var example string
	for _, job := range config.KnownJobs {
		var commands []string
		for _, project := range slices.Concat(frontEnds, others) {
			switch command := project.Jobs[job]; {
			case command == "":
			case project.Dir == ".":
				commands = append(commands, command)
			default:
				// The commands of a job share one shell.
				commands = append(commands, "("+layout.In(project.Dir, command)+")")
			}
		}
		if len(commands) == 0 {
			f.line("# %s = \"\"", job)
			continue
		}
		f.command(job, commands)
		// A build would be a poor example: it runs whenever a later job does.
		if example == "" || job != "smoke" {
			example = withInputs(job, commands)
		}
	}
	if example != "" {
		f.line("# A job with inputs is not run again until one of them changes.")
		f.line("# For one that reads no documents:")
		f.line("# %s", example)
	}
}

// AllButDocuments are inputs that say what to leave out. A list of what to take would miss a folder added later.
const AllButDocuments = `["**", "!/*.md", "!docs/**"]`

func withInputs(job string, commands []string) string {
	run := config.List(commands)
	if len(commands) == 1 {
		run = fmt.Sprintf("%q", commands[0])
	}
	return fmt.Sprintf("%s = { run = %s, inputs = %s }", job, run, AllButDocuments)
}

func (p Proposal) writeWorktree(f *file) {
	f.line("\n# A new worktree has only what is committed.\n[worktree]")
	if len(p.Env.Keys) > 0 {
		f.line("# To copy values from the main checkout, if tasks may share them:")
		f.line("# inherit_env = %s", config.List(p.Env.Keys))
		if len(p.Env.files) > 0 {
			f.line("# env_files = %s", config.List(p.Env.files))
		}
	}
	if p.Env.hasNoFile {
		f.line("# Git ignores no env file, so none is written. If the app reads .env, ignore it and delete this key.")
		f.line("env_files = []")
	}
	if len(p.caches) > 0 {
		f.line("# Build output, which the removal of a task deletes. It saves other ignored files.")
		f.list("caches", p.caches)
	}
	if p.submodules {
		f.line("\n[worktree.setup]\nsteps = [\"git submodule update --init --recursive\"]")
	}
}

func (p Proposal) writeInstalls(f *file) {
	var names layout.Names
	for _, project := range p.Projects {
		if len(project.Outputs) == 0 {
			continue
		}
		fromRoot := func(paths []string) (joined []string) {
			for _, each := range paths {
				joined = append(joined, path.Join(project.Dir, each))
			}
			return joined
		}
		f.line("")
		if len(names) == 0 {
			f.line("# An install runs when its inputs change. Tasks get a copy of its outputs where that works.")
		}
		f.line("[worktree.install.%s]", names.For(project.Dir, project.Kind()))
		run := slices.Clone(project.Install)
		run[0] = layout.In(project.Dir, run[0])
		if len(run) > 1 && project.Dir != "." {
			// A first command with || in it would also run after a cd that failed.
			run = append([]string{text.Command("cd", project.Dir)}, project.Install...)
		}
		f.command("run", run)
		f.list("inputs", fromRoot(project.Inputs))
		f.list("outputs", fromRoot(project.Outputs))
	}
}

func (p Proposal) writeEnv(f *file) {
	if len(p.Env.own) == 0 {
		f.line("\n# To give each task's app a port of its own:\n# [worktree.env]\n# PORT = \"@port@\"")
		return
	}
	f.line("\n# Each task has its own values, in its env file and in the environment of its commands.\n[worktree.env]")
	for _, key := range slices.Sorted(maps.Keys(p.Env.own)) {
		f.line("%s = %q", key, p.Env.own[key])
	}
}

func (p Proposal) writeServers(f *file) {
	for i, server := range p.servers {
		f.line("")
		if i == 0 {
			f.line("# `git discern dev` starts these in a task, and waits until each listens on its port.")
		}
		var off string
		if server.Doubt != "" {
			off = "# "
			f.line("# %s", server.Doubt)
		}
		f.line("%[1]s[dev.%[2]s]\n%[1]srun = %[3]q\n%[1]sport = %[4]q", off, server.Name, server.Run, server.Port)
	}
}
