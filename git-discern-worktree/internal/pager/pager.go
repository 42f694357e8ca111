// Package pager shows long output as git would show a diff.
package pager

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"git-discern/lib/git"
)

// ForDiff is the shell command that `git diff` would page through. It is empty if the user wants none.
func ForDiff(client git.Client) (string, error) {
	// The setting is a boolean, or else a pager of its own.
	setting, err := git.Line(client.Read("config", "--type=bool-or-str", "--default=true", "--get", "pager.diff"))
	if err != nil || setting == "false" {
		return "", err
	}
	command := setting
	// Git lets this variable win, and sets it for --no-pager.
	if _, overruled := os.LookupEnv("GIT_PAGER"); overruled || setting == "true" {
		command, err = git.Line(client.Read("var", "GIT_PAGER"))
	}
	if command == "cat" {
		return "", err
	}
	return command, err
}

// Show returns when the pager has ended. As with git, it is no failure if that reads only a part.
func Show(command, content string) error {
	cmd := exec.Command("sh", "-c", command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(content), os.Stdout, os.Stderr
	// These are git's defaults, which let colour through. Of two values for a name, the last counts.
	cmd.Env = append([]string{"LESS=FRX", "LV=-c"}, git.Environ()...)
	// Ctrl-C is the pager's to act on. If we ended, the shell and the pager would share the terminal.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT)
	defer signal.Stop(signals)
	err := cmd.Run()
	const notExecutable, notFound = 126, 127
	if exit := cmd.ProcessState.ExitCode(); cmd.ProcessState == nil || exit == notExecutable || exit == notFound {
		return fmt.Errorf("cannot run the pager %q: %w", command, err)
	}
	return nil
}
