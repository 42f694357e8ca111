// Package git runs the git on PATH and parses its machine formats.
package git

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"git-discern/lib/text"
)

// ErrNotInstalled means that PATH holds no git.
var ErrNotInstalled = errors.New("git is not on PATH")

// Client runs git for one checkout.
type Client struct {
	// Dir is where git starts. Empty means our own working directory.
	Dir string
	// GitDir and WorkTree, when set, spare git the search for the repository.
	GitDir, WorkTree string
	// Settings are NAME=VALUE pairs that overrule the user's git config.
	Settings []string
	// Env adds NAME=VALUE pairs to git's environment.
	Env []string
}

// Error is a git process that failed.
type Error struct {
	Args []string
	// Exit is -1 if git was killed or never started.
	Exit    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Command is the failed call, ready to paste.
func (e *Error) Command() string { return text.Command(append([]string{"git"}, e.Args...)...) }

// AnsweredNo tells the exit status 1 of a query from a real fault.
func AnsweredNo(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Exit == 1
}

// Read runs a command that must change nothing, and returns its stdout.
func (c Client) Read(args ...string) (string, error) { return c.ReadFrom("", args...) }

// ReadFrom is Read with input on git's stdin.
func (c Client) ReadFrom(input string, args ...string) (string, error) {
	// Without these, status rewrites the index and a partial clone goes to the network.
	return c.run(input, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1"}, args)
}

// ask is Read for a command that answers with its exit status.
func (c Client) ask(args ...string) (bool, error) {
	_, err := c.Read(args...)
	if AnsweredNo(err) {
		return false, nil
	}
	return err == nil, err
}

// Write runs a command that changes the repository, and returns its stdout.
func (c Client) Write(args ...string) (string, error) { return c.run("", nil, args) }

// WriteFrom is Write with input on git's stdin.
func (c Client) WriteFrom(input string, args ...string) (string, error) {
	return c.run(input, nil, args)
}

// Line is the one-line answer of Read or Write, without its newline.
func Line(output string, err error) (string, error) { return strings.TrimSuffix(output, "\n"), err }

var executable = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

func (c Client) run(input string, env, args []string) (string, error) {
	path, err := executable()
	if err != nil {
		return "", ErrNotInstalled
	}
	args = append(c.options(), args...)
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := exec.Command(path, args...)
	cmd.Env = slices.Concat(Environ(), env, c.Env)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	if err := cmd.Run(); err != nil {
		message := strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: ")
		if message == "" {
			message = "git: " + err.Error()
		}
		return stdout.String(), &Error{Args: args, Exit: cmd.ProcessState.ExitCode(), Message: message}
	}
	return stdout.String(), nil
}

func (c Client) options() (args []string) {
	if c.Dir != "" {
		args = append(args, "-C", c.Dir)
	}
	if c.GitDir != "" {
		args = append(args, "--git-dir="+c.GitDir)
	}
	if c.WorkTree != "" {
		args = append(args, "--work-tree="+c.WorkTree)
	}
	for _, setting := range c.Settings {
		args = append(args, "-c", setting)
	}
	return args
}

// The variables of `git rev-parse --local-env-vars` that say where a repository
// is. Those that carry `git -c` settings are the user's wish, and stay.
var locationVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// Environ is the environment for any child. Git exports its location to hooks,
// and a child that inherited it would act on the wrong checkout.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locationVariables, name)
	})
}

// Records splits the output of a command that was given -z.
func Records(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}

// Terminated is input for a command that was given -z.
func Terminated(records []string) string {
	if len(records) == 0 {
		return ""
	}
	return strings.Join(records, "\x00") + "\x00"
}
