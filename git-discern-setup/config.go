package main

// The commands in this file read and set keys of discern.toml.

import (
	"os"

	"github.com/mattn/go-isatty"

	"git-discern/git-discern-setup/internal/commits"
	"git-discern/git-discern-setup/internal/keys"
	"git-discern/git-discern-setup/internal/view"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

func declareConfig(app *verb.App, opts *options) {
	const keyHelp = "A dotted key, such as gate.timeout or jobs.test.inputs."
	group := app.Command("config", "Read or set a key of discern.toml.")

	command := group.Command("get", "Print a key's value, or its default. A list has one item on each line.")
	command.Arg("key", keyHelp).Required().StringVar(&opts.name)

	command = verb.WithDryRun(group.Command("set",
		"Set a key. Comments and layout stay, and a file that would not load is not written."))
	command.Arg("key", keyHelp).Required().StringVar(&opts.name)
	command.Arg("value", `Text, a number, true or false. Write a list as '["a", "b"]', and a whole table as `+
		`'{ run = "make api", paths = ["api/"] }'. Put -- before a value that begins with a dash.`).
		Required().StringVar(&opts.value)

	command = verb.WithDryRun(group.Command("set-job", "Give a job of the gate its command. Its other keys stay."))
	command.Arg("job", "format, build, lint, typecheck, test, smoke, or a name of your own.").
		Required().StringVar(&opts.name)
	command.Arg("run", `A shell command in quotes, or a list of them such as '["make", "make check"]'.`).
		PlaceHolder("COMMAND").Required().StringVar(&opts.value)
	command.Flag("stage", "When a job of your own runs: fix, build, check or test.").StringVar(&opts.stage)
}

func getKey(call *verb.Call, key string) (verb.Report, error) {
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return verb.Report{}, err
	}
	reading, err := keys.Get(p, key)
	if err != nil {
		return verb.Report{}, err
	}
	return view.Value(reading, isatty.IsTerminal(os.Stdout.Fd())), nil
}

func setKey(call *verb.Call, opts options) (verb.Report, error) {
	return editConfig(call, opts.name, func(p *project.Project, content string) (string, error) {
		if err := keys.RequireReal(p, opts.name, opts.value); err != nil {
			return "", err
		}
		return keys.Set(content, opts.name, opts.value)
	})
}

func setJob(call *verb.Call, opts options) (verb.Report, error) {
	return editConfig(call, "jobs."+opts.name, func(_ *project.Project, content string) (string, error) {
		return keys.SetJob(content, opts.name, opts.value, opts.stage)
	})
}

func editConfig(
	call *verb.Call, key string, change func(p *project.Project, content string) (string, error),
) (verb.Report, error) {
	p, err := openCheckout(call)
	if err != nil {
		return verb.Report{}, err
	}
	ctx := call.Begin()
	if !call.DryRun() {
		// An agent may set several keys at once, and each edit must begin with the one before it.
		held, err := lock.Take(ctx, p.LockPath("config"), call.Command, func(string) error { return nil })
		if err != nil {
			return verb.Report{}, err
		}
		defer held.Release()
	}
	edit, err := keys.Open(p)
	if err != nil {
		return verb.Report{}, err
	}
	if edit.New, err = change(p, edit.Old); err != nil {
		return verb.Report{}, err
	}
	var actions []verb.Action
	if edit.New != edit.Old {
		write := func() error { return commits.Write(p.Here.Path, edit.Path, edit.New) }
		actions = append(actions, verb.Action{Kind: "git", Label: "write", Note: edit.Path, Do: write})
	}
	if call.DryRun() {
		return view.EditPreview(key, edit, actions), nil
	}
	return view.Edited(key, edit, p), call.Execute(ctx, actions)
}
