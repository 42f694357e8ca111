package verb

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"git-discern/lib/project"
	"git-discern/lib/result"
)

// Installed reports whether the dispatcher would find git-discern-VERB. Each
// executable can be packaged alone, so a hint must ask before it names another.
func Installed(verb string) bool { return siblingPath(verb) != "" }

// InstalledVersion asks another verb which release it is of.
func InstalledVersion(verb string) (string, error) {
	output, err := exec.Command(siblingPath(verb), "--version").Output()
	version, ok := strings.CutPrefix(strings.TrimSpace(string(output)), "git-discern-"+verb+" ")
	if err == nil && !ok {
		err = errors.New("its answer to --version is not ours")
	}
	return version, err
}

// siblingPath looks beside this executable, and then on PATH.
func siblingPath(verb string) string {
	name := "git-discern-" + verb
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path
		}
	}
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return ""
}

// Sibling is a run of another verb, which answers in JSON.
type Sibling struct {
	Verb string
	Args []string
	Dir  string
	// Env adds to an environment that has no checkout's identity in it.
	Env []string
	// Progress takes the verb's stderr.
	Progress io.Writer
	// For is set by a server or the desk, whose client the run belongs to.
	For *Caller
}

// RequireInstalled names the first of the verbs that is missing.
func RequireInstalled(verbs ...string) error {
	for _, verb := range verbs {
		if !Installed(verb) {
			return result.Errorf(result.PreconditionFailed, "this needs git-discern-%s, which is not installed", verb).
				Hint("Put that executable on PATH, or beside the others.", "")
		}
	}
	return nil
}

// Answer is what a sibling said, whether that is ok or not.
type Answer struct {
	// Result is the envelope.
	gjson.Result
	// Summary is the same result as Markdown. Only a run for a Caller has one.
	Summary string
}

// Command prepares the process with Args as they are, for a caller that reads its output as a stream.
func (s Sibling) Command(ctx context.Context) (*exec.Cmd, error) {
	if err := RequireInstalled(s.Verb); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, siblingPath(s.Verb), s.Args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.Dir, append(project.Environ(), s.Env...), s.Progress
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if s.For != nil {
		s.For.adopt(cmd)
	}
	return cmd, nil
}

// Run waits for the verb's answer. If ctx ends, the verb is asked to stop, and is
// waited for so that it can tidy up.
func (s Sibling) Run(ctx context.Context) (Answer, error) {
	s.Args = append([]string{"--json"}, s.Args...)
	cmd, err := s.Command(ctx)
	if err != nil {
		return Answer{}, err
	}
	var stdout strings.Builder
	cmd.Stdout = &stdout
	if s.For != nil {
		err = runInSession(ctx, cmd)
	} else {
		err = cmd.Run()
	}
	if answer := parseAnswer(stdout.String()); gjson.Valid(answer.Raw) && answer.Get("ok").IsBool() {
		return answer, nil
	}
	if ctx.Err() != nil {
		return Answer{}, context.Cause(ctx)
	}
	return Answer{}, result.Errorf(result.ApplyFailed, "git-discern-%s gave no answer: %v", s.Verb,
		cmp.Or(err, errors.New("its output is not a result")))
}

// Spawn runs another verb in dir as a part of this run, and returns its envelope.
// If that is not ok, the error is the verb's own, with its advice.
func (c *Call) Spawn(ctx context.Context, dir, verb string, args ...string) (gjson.Result, error) {
	answer, err := Sibling{Verb: verb, Args: args, Dir: dir, Env: []string{c.SpawnedBy()}, Progress: c.stderr}.Run(ctx)
	if err != nil {
		return answer.Result, err
	}
	var envelope result.Envelope
	if err := json.Unmarshal([]byte(answer.Raw), &envelope); err != nil {
		return answer.Result, result.Errorf(result.ApplyFailed, "the answer of git-discern-%s cannot be read: %w",
			verb, err)
	}
	for _, warning := range envelope.Warnings {
		// The verb has printed it already.
		c.noteWarning(warning)
	}
	if envelope.OK {
		return answer.Result, nil
	}
	failure := &result.Error{Slug: envelope.Error, Message: envelope.Message, Diagnostics: envelope.Diagnostics}
	for _, action := range envelope.Actions {
		failure.Hints = append(failure.Hints, action.Hint(project.Resolve(dir)))
	}
	if envelope.Actions == nil {
		// A verb of the first release has only these.
		for _, hint := range envelope.Hints {
			failure.Hint(hint, "")
		}
	}
	return answer.Result, failure
}
