package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Reason is why a forge gave no full answer.
type Reason string

// The reasons.
const (
	NotInstalled Reason = "not_installed"
	LoggedOut    Reason = "logged_out"
	RateLimited  Reason = "rate_limited"
	TimedOut     Reason = "timed_out"
	Partial      Reason = "partial"
	Failed       Reason = "failed"
)

// Failure is a call of gh or glab that went wrong.
type Failure struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Advice is empty if there is nothing to do but try again.
	Advice result.Hint `json:"-"`
}

func (f *Failure) Error() string { return f.Message }

// ReasonOf is empty for an error that is no Failure.
func ReasonOf(err error) Reason {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Reason
	}
	return ""
}

// tool is gh or glab, aimed at one host.
type tool struct {
	name, host, dir string
	timeout         time.Duration
}

// plainOutput overrules settings that would make either tool ask, decorate or trace.
var plainOutput = []string{
	"GH_PROMPT_DISABLED=1", "GH_FORCE_TTY=", "GH_DEBUG=false", "GH_NO_UPDATE_NOTIFIER=1",
	"GLAB_CHECK_UPDATE=false", "GLAB_DEBUG_HTTP=false", "DEBUG=false", "CLICOLOR_FORCE=0", "NO_COLOR=1",
}

// run returns what the tool printed, on failure too.
func (t tool) run(ctx context.Context, input []byte, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(limited, t.name, args...)
	cmd.Dir, cmd.Env = t.dir, append(git.Environ(), plainOutput...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	// A wrapper script's child may keep the pipes open after the script was killed.
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	switch {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", t.fail(NotInstalled, "%s is not installed, so %s was not asked", t.name, t.host)
	case limited.Err() != nil:
		return "", t.fail(TimedOut, "%s gave no answer within %s", t.host, t.timeout)
	}
	said := cmp.Or(complaint(stdout.String()), strings.Join(strings.Fields(stderr.String()), " "), err.Error())
	switch reasonFor(cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()) {
	case LoggedOut:
		return "", t.fail(LoggedOut, "%s is not logged in to %s", t.name, t.host)
	case RateLimited:
		return "", t.fail(RateLimited, "the rate limit of %s is used up: %s", t.host, said)
	}
	return stdout.String(), t.fail(Failed, "%s failed: %s", t.name, said)
}

// reasonFor has to go by words, since both tools exit with 1 for nearly everything.
// Of the reply it reads only the complaint: a title may say "rate limit" too.
func reasonFor(exit int, stdout, stderr string) Reason {
	const ghNeedsLogin = 4
	said := strings.ToLower(complaint(stdout) + stderr)
	mentions := func(phrase string) bool { return strings.Contains(said, phrase) }
	switch {
	case mentions("rate limit"), mentions("http 429"):
		return RateLimited
	case exit == ghNeedsLogin, mentions("http 401"), mentions("unauthenticated"), mentions("auth login"):
		return LoggedOut
	}
	return Failed
}

// complaint is what a reply of either forge, by GraphQL or REST, says is wrong.
func complaint(reply string) string {
	for _, path := range []string{"errors.0.message", "message.0", "message", "error"} {
		if found := gjson.Get(reply, path); gjson.Valid(reply) && found.Type == gjson.String {
			return found.Str
		}
	}
	return ""
}

func (t tool) fail(reason Reason, format string, args ...any) *Failure {
	const longest = 400
	message := []rune(fmt.Sprintf(format, args...))
	failure := &Failure{Reason: reason, Message: text.Printable(string(message[:min(len(message), longest)]))}
	login := text.Command(t.name, "auth", "login", "--hostname", t.host)
	switch reason {
	case NotInstalled:
		failure.Advice = result.Hint{ID: "forge-install", Text: "To work with pull requests, install " + t.name + "."}
	case LoggedOut:
		failure.Advice = result.Hint{ID: "forge-login", Text: "Log in to " + t.host + ".", Command: login}
	}
	return failure
}

// api sends the body on stdin, so that no text of the user's is taken for an option, a file or a placeholder.
func (t tool) api(ctx context.Context, method, endpoint string, body any) (gjson.Result, error) {
	input, err := json.Marshal(body)
	if err != nil {
		return gjson.Result{}, err
	}
	return t.parse(t.run(ctx, input, "api", endpoint, "--hostname", t.host, "--method", method,
		"--header", "Content-Type: application/json", "--input", "-"))
}

func (t tool) get(ctx context.Context, endpoint string) (gjson.Result, error) {
	return t.parse(t.run(ctx, nil, "api", endpoint, "--hostname", t.host))
}

func (t tool) parse(output string, err error) (gjson.Result, error) {
	if err == nil && !gjson.Valid(output) {
		err = t.fail(Failed, "the answer of %s is not JSON", t.host)
	}
	if !gjson.Valid(output) {
		output = ""
	}
	return gjson.Parse(output), err
}

// graphql returns the whole reply, which may have data beside its errors.
func (t tool) graphql(ctx context.Context, query string, variables any) (gjson.Result, error) {
	reply, err := t.api(ctx, "POST", "graphql", struct {
		Query     string `json:"query"`
		Variables any    `json:"variables"`
	}{query, variables})
	if err == nil && reply.Get("errors.0").Exists() {
		err = t.fail(Failed, "%s failed: %s", t.name, complaint(reply.Raw))
	}
	return reply, err
}
