package commands

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"git-discern/lib/project"
	"git-discern/lib/result"
)

// Exec replaces this process by a program, which so gets the terminal, the signals and the exit code to itself.
type Exec struct {
	Shell Shell
	Place Place
	Argv  []string
	// Leaving is called when the program is found, as the last chance to write anything down.
	Leaving func()
}

// Apply returns only if the program cannot be run.
func (e Exec) Apply(context.Context) error {
	dir := e.Place.Checkout.Path
	if err := os.Chdir(dir); err != nil {
		return err
	}
	if err := os.Setenv("PWD", dir); err != nil {
		return err
	}
	isolated := e.Shell.Project.Isolate(project.Environ(), dir)
	// Once the program runs this process is gone, so the warnings cannot wait for a failure.
	for _, warning := range []string{isolated.Dropped, isolated.Warning} {
		if warning != "" {
			e.Shell.Reporter.Warn(warning)
		}
	}
	// Of two entries with one name a program may read the first, and Environ keeps only the last.
	env := (&exec.Cmd{Env: append(isolated.Variables, e.Place.ownVariables()...)}).Environ()
	err := e.replaceProcess(env)
	failure := result.Errorf(result.InvalidValue, "cannot run %q: %w", e.Argv[0], cmp.Or(errors.Unwrap(err), err)).
		Hint("For pipes and variables, run a shell: -- sh -c 'COMMAND'", "")
	failure.Exit = 127
	return failure
}

func (e Exec) replaceProcess(env []string) error {
	program, err := lookPath(e.Argv[0], env)
	if err != nil {
		return err
	}
	e.Leaving()
	err = syscall.Exec(program, e.Argv, env)
	if !errors.Is(err, syscall.ENOEXEC) {
		return err
	}
	// A shell does the same with a script that has no #! line.
	return syscall.Exec("/bin/sh", append([]string{"sh", program}, e.Argv[1:]...), env)
}

// lookPath finds a program on the PATH of env, which becomes this process's too.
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
