package improvement

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/keys"
	"git-discern/git-discern-setup/internal/proposal"
	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/text"
)

const setupRule = "setup"

// specs have weights that add up to 100. Of two steps that gain the same, the earlier is taken.
var specs = []struct {
	category, id, title string
	weight              int
	why                 string
	judge               func(Facts) Verdict
}{
	{"gate", "test", "Tests", 25, "Without tests, a Proof says little.", judgeJob("test")},
	{"gate", "lint", "Static checks", 15, "A static check finds in seconds what a test may never reach.",
		judgeJob("lint", "typecheck")},
	{"worktrees", "install", "A shared install", 10, "With a shared install, a new task copies its dependencies.",
		judgeInstalls},
	{"gate", "format", "A formatter", 10, "With a formatter, tasks do not conflict over layout.", judgeJob("format")},
	{"gate", "inputs", "Inputs of the tests", 10, "Tests that have inputs are not run again for an edit elsewhere.",
		judgeInputs},
	{"setup", setupRule, "A finished setup", 10, "Tasks go by the config that the trunk has.", judgeSetup},
	{"standards", "standard", "A standard", 5, "A standard keeps a number from getting worse.", judgeStandards},
	{"gate", "smoke", "A smoke job", 5, "A smoke job shows that the program starts in a fresh worktree.",
		judgeJob("smoke")},
	{"guidance", "agents", "Coding agents", 10, "An agent that is set up works in a task, and asks only to land.",
		judgeAgents},
}

func passed(detail string) Verdict { return Verdict{Status: Pass, Detail: detail} }

// edit is a config command, for the checkout that has the file.
func (f Facts) edit(words ...string) string {
	git := []string{"git"}
	if f.ConfigHome != "" {
		git = append(git, "-C", f.ConfigHome)
	}
	return text.Command(slices.Concat(git, []string{"discern", "setup", "config"}, words)...)
}

func judgeSetup(f Facts) Verdict {
	switch c := f.Config; {
	case len(c.Unenforced) > 0:
		return Verdict{Fail, "the gate stops at " + c.Unenforced[0].Key, "Mend the config. This says how.",
			"git discern doctor"}
	case c.Path == "":
		return Verdict{Fail, "no " + config.FileName, f.SetupNext.Text, f.SetupNext.Command}
	case f.SetupNext.Text != "":
		return Verdict{Fail, "unfinished or unproven", f.SetupNext.Text, f.SetupNext.Command}
	}
	return passed("done")
}

// judgeJob is for a rule that any one of the known jobs meets. So does a job of the project's own in that stage,
// unless it is about the smoke job, which shares its stage with the tests.
func judgeJob(names ...string) func(Facts) Verdict {
	stage := map[string]string{"lint": "check", "test": "test"}[names[0]]
	return func(f Facts) Verdict {
		var wired []string
		for _, job := range f.Config.Jobs {
			isOwn := !slices.Contains(config.KnownJobs, job.Name)
			if slices.Contains(names, job.Name) || isOwn && job.Stage == stage {
				wired = append(wired, job.Name)
			}
		}
		isWaived := func(name string) bool { return slices.Contains(f.Config.Setup.NotApplicable, name) }
		switch {
		case len(wired) > 0:
			return passed("runs " + text.List(wired, 4))
		case isWaived(names[0]):
			return Verdict{Status: NotApplicable, Detail: "listed in setup.not_applicable"}
		}
		for _, job := range f.Proposed.Jobs {
			if slices.Contains(names, job.Name) && !isWaived(job.Name) {
				return Verdict{Fail, "no job", "Add the command that the repository shows.",
					f.edit("set-job", job.Name, job.Run)}
			}
		}
		action := fmt.Sprintf("The repository shows no command for it. Set one with config set-job %s, or if there "+
			"can be none, list %[1]s in setup.not_applicable. The brief says more.", names[0])
		return Verdict{Fail, "no job", action, state.SetupCommand("brief")}
	}
}

// judgeInputs looks at the test stage alone: it takes the longest, and a formatter or a linter may read documents.
func judgeInputs(f Facts) Verdict {
	var reusable, lacking, commands []string
	for _, job := range f.Config.Jobs {
		switch {
		case job.Stage != "test":
		case checks.WhyNeverReused(f.Config, job.Selector()) == "":
			reusable = append(reusable, job.Name)
		default:
			lacking = append(lacking, job.Name)
			if len(f.Config.Dependencies[job.Selector()].Inputs) == 0 {
				commands = append(commands, f.edit("set", job.Selector()+".inputs", proposal.AllButDocuments))
			}
		}
	}
	switch {
	case len(reusable)+len(lacking) == 0:
		return Verdict{Status: NotApplicable, Detail: "no job in the test stage"}
	case len(lacking) == 0:
		return passed(text.List(reusable, 4) + " can be reused")
	}
	verdict := Verdict{failedBeside(reusable), "never reused: " + text.List(lacking, 4),
		"If they read neither docs/ nor the Markdown at the root, say so.", strings.Join(commands, " && ")}
	if len(commands) == 0 {
		verdict.Action, verdict.Command = "See why their inputs are not enough.", "git discern doctor"
	}
	return verdict
}

// failedBeside is the status of a rule that some things fail, and the given ones pass.
func failedBeside[T any](passing []T) string {
	if len(passing) > 0 {
		return Partial
	}
	return Fail
}

func judgeInstalls(f Facts) Verdict {
	present := f.Config.Worktree.Installs
	missing := slices.DeleteFunc(slices.Clone(f.Proposed.Worktree.Installs), func(wanted config.Install) bool {
		return slices.ContainsFunc(present, func(other config.Install) bool {
			return other.Name == wanted.Name || slices.Contains(other.Outputs, wanted.Outputs[0])
		})
	})
	switch {
	case f.Config.WorktreesOff:
		return Verdict{Status: NotApplicable, Detail: "features.worktrees is false"}
	case len(present)+len(missing) == 0:
		return Verdict{Status: NotApplicable, Detail: "nothing is known to install into a checkout"}
	case len(missing) == 0:
		return passed(text.Count(len(present), "install"))
	}
	var folders, commands []string
	for _, install := range missing {
		table := fmt.Sprintf("{ run = %s, inputs = %s, outputs = %s }",
			keys.Quote(install.Run), config.List(install.Inputs), config.List(install.Outputs))
		folders = append(folders, install.Outputs[0])
		commands = append(commands, f.edit("set", "worktree.install."+install.Name, table))
	}
	// A copy of an install runs none of its scripts, so those have to run beside it.
	ensure := slices.Clone(f.Config.Repository.Ensure)
	for _, command := range f.Proposed.Repository.Ensure {
		if !slices.Contains(ensure, command) {
			ensure = append(ensure, command)
		}
	}
	if len(ensure) > len(f.Config.Repository.Ensure) {
		commands = append(commands, f.edit("set", "repository.ensure", config.List(ensure)))
	}
	return Verdict{failedBeside(present), "none makes " + text.List(folders, 4),
		"Add the install, and take out any setup command that does the same.", strings.Join(commands, " && ")}
}

func judgeStandards(f Facts) Verdict {
	if n := len(f.Config.Standards); n > 0 {
		return passed(text.Count(n, "standard"))
	}
	run := "echo DISCERN_METRIC todos $(git " + text.Command(todoSearch...) + " | wc -l)"
	table := fmt.Sprintf(`{ run = %s, needs = [], direction = "down", limit = %d }`, keys.Quote(run), f.Todos)
	action := fmt.Sprintf("Choose one, such as coverage. This one fails the gate if the lines with a TODO "+
		"grow beyond today's %d.", f.Todos)
	return Verdict{Fail, "none", action, f.edit("set", "standards.todos", table)}
}

func judgeAgents(f Facts) Verdict {
	const onlyBriefed = "AGENTS.md teaches the loop, but no agent is set up"
	switch {
	case len(f.AgentsSetUp) > 0:
		return passed("set up: " + strings.Join(f.AgentsSetUp, ", "))
	case !f.Briefed:
		return Verdict{Fail, "none is set up", "Teach them the loop in AGENTS.md first.", "git discern refresh"}
	case len(f.AgentsInstalled) == 0:
		return Verdict{Partial, onlyBriefed, "None is on PATH, so name the one that you use.",
			state.SetupCommand("agents", "-h")}
	}
	// These settings are permissions, and so the owner's to give.
	return Verdict{Partial, onlyBriefed, "See what that would allow them, and run it without --dry-run if you agree.",
		state.SetupCommand("agents", "--dry-run")}
}
