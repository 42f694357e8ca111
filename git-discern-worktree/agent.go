package main

import (
	"context"
	"slices"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/launch"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const agentHelp = "claude, codex, gemini, cursor, copilot, or one of [agents] in discern.toml."

type agentOptions struct {
	task, agent string
	fresh       bool
	extra       []string
}

func (c declarations) declareAgent(args []string) {
	var opts agentOptions
	command := c.Command("agent", "Open a coding agent in a task, or continue its last conversation there.")
	c.handle(verb.WithDryRun(command), func(call *verb.Call) (verb.Report, error) {
		// The parser takes the first word after the dashes for the task, if none stands before them.
		if _, afterDashes := splitAtDashes(args); len(afterDashes) > len(opts.extra) {
			opts.task, opts.extra = "", afterDashes
		}
		return opts.open(call, args)
	})
	optionalTask(command, &opts.task)
	command.Arg("argument", "Pass these to the agent.").PlaceHolder("-- ARGUMENT...").StringsVar(&opts.extra)
	command.Flag("agent", agentHelp+" The default is the task's last.").PlaceHolder("NAME").StringVar(&opts.agent)
	command.Flag("new", "Begin a new conversation, with the task's brief.").BoolVar(&opts.fresh)
}

// requireFreeStdout refuses the options that promise a format for stdout, which the agent is about to take.
func requireFreeStdout(call *verb.Call, args []string) error {
	options, _ := splitAtDashes(args)
	for _, option := range []string{"--json", "--print-path"} {
		if slices.Contains(options, option) && !call.DryRun() {
			return result.Errorf(result.InvalidArguments, "%s cannot be used when an agent opens", option).
				Hint("Leave it out. With --dry-run, worktree agent --json gives the agent's command.", "")
		}
	}
	return nil
}

// open takes no lock and catches no signal, since the agent replaces this process.
func (opts agentOptions) open(call *verb.Call, args []string) (verb.Report, error) {
	if err := requireFreeStdout(call, args); err != nil {
		return verb.Report{}, err
	}
	w, err := open(call, "")
	if err != nil {
		return verb.Report{}, err
	}
	checkout, err := w.findTask(opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	if err := lookup.RequireFolder(w.project, checkout); err != nil {
		return verb.Report{}, err
	}
	setup, err := w.provisioner().Open(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	return opts.launch(w, setup)
}

// launch returns only from a dry run or a failure.
func (opts agentOptions) launch(w wiring, setup *provision.Setup) (verb.Report, error) {
	place := setup.Worktree.Place()
	checkout, id := place.Checkout, place.Identity.ID
	if setup.Outcome.Untrusted {
		return verb.Report{}, untrustedForAgent(id, opts.agent)
	}
	history, err := launch.ReadHistory(checkout)
	if err != nil {
		w.call.Warn("the agent begins afresh: " + err.Error())
	}
	agent, err := launch.Choose(place.Config, opts.agent, history)
	if err != nil {
		return verb.Report{}, err
	}
	metadata, err := task.ReadMetadata(checkout)
	if err != nil {
		w.call.Warn("the agent gets no brief: " + err.Error())
	}
	if warning := launch.Warning(agent.Name, checkout); warning != "" {
		w.call.Warn(warning)
	}
	session := launch.Session{
		Brief: metadata.Brief, Extra: opts.extra, Access: launch.Access(agent.Name, w.project.CommonDir, checkout),
		Continues: !opts.fresh && slices.Contains(history.Agents, agent.Name),
	}
	run := commands.Exec{Shell: w.shell(), Place: place, Argv: agent.Argv(session), Leaving: func() {
		if err := history.Add(checkout, agent.Name); err != nil {
			w.call.Warn("the task will not remember its agent: " + err.Error())
		}
		w.call.Record(verb.Report{})
	}}
	if w.call.DryRun() {
		step := plan.Step{Kind: "exec", Label: "agent", Note: text.Command(run.Argv...), Effect: run}
		return view.AgentPreview(step, view.AgentData{
			ID: id, Path: checkout.Path, Agent: agent.Name, Argv: run.Argv, Continues: session.Continues,
		}), nil
	}
	return verb.Report{}, run.Apply(context.Background())
}

func untrustedForAgent(id, agent string) error {
	again := []string{"agent", id}
	if agent != "" {
		again = append(again, "--agent="+agent)
	}
	return result.Errorf(result.PreconditionFailed,
		"%s is not trusted, and an agent would run the hooks and servers that its files name", id).
		Hint("If the owner has read the branch and trusts it:",
			cmdline.Worktree("setup", id, "--trust")+" && "+cmdline.Worktree(again...))
}
