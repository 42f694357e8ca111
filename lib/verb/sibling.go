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

// Run returns the verb's envelope, whether that is ok or not. If ctx ends, the
// verb is asked to stop, and is waited for so that it can tidy up.
func (s Sibling) Run(ctx context.Context) (gjson.Result, error) {
	if err := RequireInstalled(s.Verb); err != nil {
		return gjson.Result{}, err
	}
	var stdout strings.Builder
	cmd := exec.CommandContext(ctx, siblingPath(s.Verb), append([]string{"--json"}, s.Args...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, append(project.Environ(), s.Env...), &stdout, s.Progress
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	err := cmd.Run()
	if envelope := gjson.Parse(stdout.String()); gjson.Valid(stdout.String()) && envelope.Get("ok").IsBool() {
		return envelope, nil
	}
	if ctx.Err() != nil {
		return gjson.Result{}, context.Cause(ctx)
	}
	return gjson.Result{}, result.Errorf(result.ApplyFailed, "git-discern-%s gave no answer: %v", s.Verb, cmp.Or(err, errors.New("its output is not a result")))
}

// Spawn runs another verb in dir as a part of this run, and returns its envelope.
// If that is not ok, the error is the verb's own.
func (c *Call) Spawn(ctx context.Context, dir, verb string, args ...string) (gjson.Result, error) {
	envelope, err := Sibling{Verb: verb, Args: args, Dir: dir, Env: []string{c.SpawnedBy()}, Progress: c.stderr}.Run(ctx)
	if err != nil || envelope.Get("ok").Bool() {
		return envelope, err
	}
	failure := &result.Error{Slug: result.Slug(envelope.Get("error").Str), Message: envelope.Get("message").Str}
	for _, hint := range envelope.Get("hints").Array() {
		sentence, command, _ := strings.Cut(hint.Str, " Run: ")
		failure.Hint(sentence, command)
	}
	// Most failures have none.
	_ = json.Unmarshal([]byte(envelope.Get("diagnostics").Raw), &failure.Diagnostics)
	return envelope, failure
}
