// Package git runs the git on PATH and parses its machine formats.
package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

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
	// BaseEnv, if set, stands in for our own environment. It is for a call that runs the hooks of a checkout.
	BaseEnv []string
	// Env adds NAME=VALUE pairs to git's environment.
	Env []string
	// Progress, if set, is given what a write that succeeded printed on stderr, which is where git
	// sends the output of hooks. What a failed one printed is in its Error.
	Progress func(message string)

	ctx     context.Context
	fetches bool
}

// WithContext returns a client whose calls end when ctx does, and then fail with its cause. Git is asked
// to stop, not killed, so it gives its locks up. A write that fails in this way may have had its effect.
func (c Client) WithContext(ctx context.Context) Client {
	c.ctx = ctx
	return c
}

// Fetching returns a client whose reads may fetch the objects that a partial clone lacks.
// It is for commands that have an effect. One that only looks must not use the network.
func (c Client) Fetching() Client {
	c.fetches = true
	return c
}

// WithoutHooks is for bookkeeping, in which no hook has a part. Even a write of a scratch index runs
// one, and with a relative core.hooksPath that is a file of the checkout, which may be a stranger's.
func (c Client) WithoutHooks() Client {
	c.Settings = append(slices.Clone(c.Settings), "core.hooksPath="+os.DevNull)
	return c
}

// Error is a git process that failed.
type Error struct {
	Args []string
	// Exit is -1 if git was killed or never started.
	Exit    int
	Message string
	// Write is true if the call was meant to change the repository.
	Write bool
	// Locks are git's lock files that stood in the way of a write. They may be a running git's, so they stay.
	Locks []string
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
	env := []string{"GIT_OPTIONAL_LOCKS=0"}
	if !c.fetches {
		env = append(env, "GIT_NO_LAZY_FETCH=1")
	}
	return c.run(call{args: args, input: input, env: env})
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
func (c Client) Write(args ...string) (string, error) { return c.WriteFrom("", args...) }

// WriteFrom is Write with input on git's stdin.
func (c Client) WriteFrom(input string, args ...string) (string, error) {
	return c.run(call{args: args, input: input, write: true})
}

// Line is the one-line answer of Read or Write, without its newline.
func Line(output string, err error) (string, error) { return strings.TrimSuffix(output, "\n"), err }

var executable = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

// call is one run of git.
type call struct {
	args, env []string
	input     string
	write     bool
}

// stopDelay is how long a git that was asked to stop, and its hooks, are waited for.
const stopDelay = 2 * time.Second

func (c Client) run(call call) (string, error) {
	path, err := executable()
	if err != nil {
		return "", ErrNotInstalled
	}
	ctx := c.ctx
	if ctx == nil {
		ctx = context.Background()
	}
	args := append(c.options(), call.args...)
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	base := c.BaseEnv
	if base == nil {
		base = Environ()
	}
	cmd.Env = slices.Concat(base, call.env, c.Env)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if call.input != "" {
		cmd.Stdin = strings.NewReader(call.input)
	}
	cmd.Cancel = func() error {
		// Set only now, since the delay would also cut short the output of a git that ended by itself.
		cmd.WaitDelay = stopDelay
		return cmd.Process.Signal(syscall.SIGTERM)
	}
	var locks []string
	if call.write {
		locks, err = c.runNoted(cmd, locksOf(call.args, call.input))
	} else {
		err = cmd.Run()
	}
	said := strings.TrimSpace(stderr.String())
	if err == nil {
		if call.write && said != "" && c.Progress != nil {
			c.Progress(said)
		}
		return stdout.String(), nil
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	message := strings.TrimPrefix(said, "fatal: ")
	if message == "" {
		message = "git: " + err.Error()
	}
	exit := cmd.ProcessState.ExitCode()
	return stdout.String(), &Error{Args: args, Exit: exit, Message: message, Write: call.write, Locks: locks}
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
