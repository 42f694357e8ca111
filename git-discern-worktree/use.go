package main

import (
	"cmp"
	"context"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/create"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (c declarations) declareUse() {
	var name, first, second string
	var argv []string

	command := c.Command("rename", "Change a task's title. Its id and branch stay.")
	c.effect(command, func(ctx context.Context, w wiring) (verb.Report, error) {
		if second == "" {
			return rename(ctx, w, "", first)
		}
		return rename(ctx, w, first, second)
	})
	command.Arg("task", "The default is the one you stand in.").PlaceHolder("[TASK]").Required().StringVar(&first)
	command.Arg("title", "Up to 120 characters.").StringVar(&second)

	command = c.Command("path", "Print the path of a task's worktree.")
	c.query(command, func(_ context.Context, w wiring) (verb.Report, error) {
		checkout, err := w.finder().Folder(name)
		if err != nil {
			return verb.Report{}, err
		}
		return view.Path(task.ID(w.project, checkout), checkout.Path), nil
	})
	optionalTask(command, &name)

	command = c.Command("exec",
		"Run a command in a task's worktree, with its identity and variables in the environment.")
	c.handle(verb.WithDryRun(command), func(call *verb.Call) (verb.Report, error) { return execIn(call, name, argv) })
	command.Arg("task", "The task.").Required().StringVar(&name)
	command.Arg("command", "The program and its arguments. No shell reads them.").
		PlaceHolder("-- COMMAND...").Required().StringsVar(&argv)
}

func rename(ctx context.Context, w wiring, name, title string) (verb.Report, error) {
	// An empty title is refused as a blank one is.
	title, err := naming.Title(cmp.Or(title, " "))
	if err != nil {
		return verb.Report{}, err
	}
	checkout, err := w.findTask(name)
	if err != nil {
		return verb.Report{}, err
	}
	step, metadata, err := create.RetitleStep(checkout, title)
	if err != nil {
		return verb.Report{}, err
	}
	id := task.ID(w.project, checkout)
	return w.perform(ctx, "Rename "+id, []plan.Step{step}, func() verb.Report {
		return view.Sentence(metadata.Summarize(id, checkout.Branch, nil), "Renamed "+id+".")
	})
}

// execIn takes no lock and catches no signal, since the program replaces this process.
func execIn(call *verb.Call, name string, argv []string) (verb.Report, error) {
	w, err := open(call, "")
	if err != nil {
		return verb.Report{}, err
	}
	checkout, err := w.finder().Folder(name)
	if err != nil {
		return verb.Report{}, err
	}
	setup, err := w.provisioner().Open(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	run := commands.Exec{
		Shell: w.shell(), Place: setup.Worktree.Place(), Argv: argv, Leaving: func() { call.Record(verb.Report{}) },
	}
	if call.DryRun() {
		step := plan.Step{Kind: "exec", Label: "run", Note: text.Command(argv...), Effect: run}
		return view.Preview("Run in "+checkout.Path, []plan.Step{step}), nil
	}
	return verb.Report{}, run.Apply(context.Background())
}
