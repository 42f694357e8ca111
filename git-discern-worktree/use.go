package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (c commands) declareUse() {
	var name, first, second string
	var argv []string

	rename := c.Command("rename", "Change a task's title. Its id and branch stay.")
	c.effect(rename, func(r *run) (verb.Report, error) {
		if second == "" {
			return retitle(r, "", first)
		}
		return retitle(r, first, second)
	})
	rename.Arg("task", "The default is the one you stand in.").PlaceHolder("[TASK]").Required().StringVar(&first)
	rename.Arg("title", "Up to 120 characters.").StringVar(&second)

	path := c.Command("path", "Print the path of a task's worktree.")
	c.query(path, func(call *verb.Call) (verb.Report, error) {
		call.OnlyLooks()
		p, checkout, err := find(call, name)
		if err != nil {
			return verb.Report{}, err
		}
		render := func(p *page.Page) { p.Verbatim(checkout.Path) }
		return verb.Report{Data: named{task.ID(p, checkout), checkout.Path}, Render: render}, nil
	})
	optionalTask(path, &name)

	exec := c.Command("exec", "Run a command in a task's worktree, with its identity in the environment.")
	c.query(verb.WithDryRun(exec), func(call *verb.Call) (verb.Report, error) { return execIn(call, name, argv) })
	exec.Arg("task", "The task.").Required().StringVar(&name)
	exec.Arg("command", "The program and its arguments. No shell reads them.").
		PlaceHolder("-- COMMAND...").Required().StringsVar(&argv)
}

func find(call *verb.Call, name string) (*project.Project, project.Checkout, error) {
	p, err := call.Open("")
	if err != nil {
		return nil, project.Checkout{}, err
	}
	checkout, err := (&run{Call: call, project: p}).findTask(name)
	if err == nil {
		err = requireLinked(p, checkout)
	}
	return p, checkout, err
}

func retitle(r *run, name, title string) (verb.Report, error) {
	title, err := checkWording("title", cmp.Or(title, " "), longestTitle)
	if err != nil {
		return verb.Report{}, err
	}
	checkout, err := r.linked(name)
	if err != nil {
		return verb.Report{}, err
	}
	metadata, err := task.ReadMetadata(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	metadata.Title = title
	id := task.ID(r.project, checkout)
	write := verb.Action{Kind: "task-metadata", Label: "title", Note: title}
	write.Do = func() error { return metadata.Write(checkout) }
	return r.perform("Rename "+id, []verb.Action{write}, func() verb.Report {
		return say(metadata.Summarize(id, checkout.Branch, nil), "Renamed "+id+".")
	})
}

// execIn becomes the command, which so gets the terminal, the signals and the exit code to itself.
func execIn(call *verb.Call, name string, argv []string) (verb.Report, error) {
	p, checkout, err := find(call, name)
	if err != nil {
		return verb.Report{}, err
	}
	s, err := (&run{Call: call, project: p}).setupOf(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	if call.DryRun() {
		action := verb.Action{Kind: "exec", Label: "run", Note: text.Command(argv...), Do: func() error { return nil }}
		return verb.Preview("Run in "+checkout.Path, []verb.Action{action}), nil
	}
	if err := os.Chdir(checkout.Path); err != nil {
		return verb.Report{}, err
	}
	if err := os.Setenv("PWD", checkout.Path); err != nil {
		return verb.Report{}, err
	}
	isolated := p.Isolate(project.EnvironAs(s.identity, s.config.Worktree.ResourceNames()), checkout.Path)
	// Once the command runs we are gone, so this cannot wait for a failure.
	for _, warning := range []string{isolated.Dropped, isolated.Warning} {
		if warning != "" {
			call.Warn(warning)
		}
	}
	env := isolated.Variables
	program, err := lookPath(argv[0], env)
	if err == nil {
		call.Record(verb.Report{})
		if err = syscall.Exec(program, argv, env); errors.Is(err, syscall.ENOEXEC) {
			// As a shell does with a script that has no #! line.
			err = syscall.Exec("/bin/sh", append([]string{"sh", program}, argv[1:]...), env)
		}
	}
	failure := result.Errorf(result.InvalidValue, "cannot run %q: %v", argv[0], cmp.Or(errors.Unwrap(err), err)).
		Hint("For pipes and variables, run a shell: -- sh -c 'COMMAND'", "")
	failure.Exit = 127
	return verb.Report{}, failure
}

// lookPath finds a program on the PATH of env, which becomes ours too.
func lookPath(program string, env []string) (string, error) {
	path := ""
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			path = value
		}
	}
	if err := os.Setenv("PATH", path); err != nil {
		return "", err
	}
	return exec.LookPath(program)
}
