package action

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"

	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/agent"
	"git-discern/lib/config"
	"git-discern/lib/result"
)

func (d Desk) atTerminal(title string, c verbs.Command) Plan {
	return just(Foreground{Title: title, Action: d.Runner.Action(title, c)})
}

// atOnce is for a command that the user can take back with another.
func (d Desk) atOnce(title string, c verbs.Command) Plan {
	run := Background{Title: title, Commands: []verbs.Command{c}}
	if d.Task != nil {
		run.Task = d.Task.Key
	}
	return just(run)
}

func (d Desk) newTask() Plan { return startForm("New task") }

func (d Desk) followUp() Plan {
	return startForm("New task on top of "+d.Task.Title(), "--from="+d.Task.Operand)
}

func startForm(title string, options ...string) Plan {
	fields := []Field{
		{Label: "Title", Help: "It also names the branch and the folder."},
		{Label: "Brief", Help: "Optional. A coding agent gets it as its first prompt."},
	}
	return just(Form{Title: title, Fields: fields, Then: func(values []string) Plan {
		command := verbs.Command{"worktree", "start", "--name=" + values[0]}.With(options...)
		if values[1] != "" {
			command = command.With("--brief=" + values[1])
		}
		return just(Background{Title: "Start " + values[0], Commands: []verbs.Command{command}})
	}})
}

func (d Desk) rename() Plan {
	t := d.Task
	fields := []Field{{Label: "Title", Value: t.Title(), Help: "Its id, branch and folder stay."}}
	return just(Form{Title: "Rename " + t.Title(), Fields: fields, Then: func(values []string) Plan {
		return d.atOnce("Rename "+t.Title(), verbs.Command{"worktree", "rename", t.Operand, "--", values[0]})
	}})
}

// InstalledAgents lists the agents that we know and that are on PATH, and those that the project defines.
func InstalledAgents(c *config.Config) (names []string) {
	for _, name := range agent.Names {
		if _, err := exec.LookPath(agent.Program(name)); err == nil {
			names = append(names, name)
		}
	}
	for _, defined := range c.Agents {
		if name := agent.Canonical(defined.Name); len(defined.Command) > 0 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// agent leaves the choice to worktree agent, which remembers each task's, and asks only if that cannot choose.
func (d Desk) agent() Plan {
	title, command := "Agent in "+d.Task.Title(), verbs.Command{"worktree", "agent", d.Task.Operand}
	return func(ctx context.Context) Step {
		switch preview := d.Runner.Look(ctx, command.With("--dry-run")); {
		case preview.OK:
			return d.atTerminal(title, command)(ctx)
		case preview.Error != result.Ambiguous:
			return Refusal{title, preview}
		}
		menu := Menu{Title: title}
		for _, name := range d.Agents {
			open := d.atTerminal(title, command.With("--agent="+name))
			menu.Options = append(menu.Options, Option{Label: name, Plan: open})
		}
		return menu
	}
}

func (d Desk) shell() Plan {
	shell := cmp.Or(os.Getenv("SHELL"), "/bin/sh")
	return d.atTerminal("Shell in "+d.Task.Title(), verbs.Command{"worktree", "exec", d.Task.Operand, "--", shell})
}

func (d Desk) pageDiff() Plan {
	return d.atTerminal("Diff of "+d.Task.Title(), verbs.Command{"worktree", "diff", d.Task.Operand})
}

func (d Desk) checks() Plan {
	t := d.Task
	p := proposal{title: "Run the checks of " + t.Title(), task: t, command: verbs.Command{"gate", "done", t.Operand}}
	if t.Proven() || len(t.FailedChecks) > 0 {
		p.command = p.command.With("--rerun")
		p.warn("This commit has a verdict already. Every check runs again.")
	}
	if t.Untrusted {
		p.warn("It holds someone else's commits, and the checks run their code as you.")
	}
	return d.ask(p)
}

func (d Desk) tests() Plan {
	command := verbs.Command{"gate", "test", d.Task.Operand}
	return d.ask(proposal{title: "Run the tests of " + d.Task.Title(), task: d.Task, command: command})
}

func (d Desk) update() Plan {
	t := d.Task
	p := proposal{title: "Update " + t.Title(), task: t, command: verbs.Command{"worktree", "update", t.Operand}}
	if t.Consent != "" {
		p.warn("It can land as it is. After an update it needs the checks again.")
	}
	return d.ask(p)
}

func (d Desk) toggleServers() Plan {
	t := d.Task
	if len(t.Servers) > 0 {
		return d.atOnce("Stop the servers of "+t.Title(), verbs.Command{"dev", "stop", t.Operand})
	}
	return d.atOnce("Start the servers of "+t.Title(), verbs.Command{"dev", "start", t.Operand})
}

func (d Desk) restartServers() Plan {
	return d.atOnce("Restart the servers of "+d.Task.Title(), verbs.Command{"dev", "restart", d.Task.Operand})
}

func (d Desk) releases() Plan {
	command := verbs.Command{"setup", "releases"}
	return just(Background{Title: "Check for updates", Commands: []verbs.Command{command}, ShowOutcome: true})
}
