package verb

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/lib/logbook"
)

const (
	callerVariable = "DISCERN_CALLER"
	// patience is how long a cancelled verb may wait for a git that does not end.
	patience = 10 * time.Second
)

// Caller is the client on whose behalf a server runs a verb. The verb logs the run
// as that client's, and prints its Markdown after its envelope.
type Caller struct {
	// Surface is empty for a run that is not to be logged.
	Surface string
	Session string
	Client  *logbook.Client
}

// takeCaller removes the variable, so that no child of the verb and no job takes it for its own.
func takeCaller() (caller *Caller) {
	value := os.Getenv(callerVariable)
	_ = os.Unsetenv(callerVariable)
	if value == "" || json.Unmarshal([]byte(value), &caller) != nil {
		return nil
	}
	return caller
}

// adopt names the caller to the verb, and gives that a session of its own, where git
// cannot ask for a password on the client's terminal.
func (caller *Caller) adopt(cmd *exec.Cmd) {
	value, _ := json.Marshal(caller)
	cmd.Env, cmd.SysProcAttr = append(cmd.Env, callerVariable+"="+string(value)), &syscall.SysProcAttr{Setsid: true}
}

// runInSession is for an adopted verb. No Ctrl-C reaches its git, so a cancellation must: but
// only after the verb, which knows when its git is better left to finish.
func runInSession(ctx context.Context, cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	endGroup := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		endGroup()
		return err
	case <-time.After(patience):
		endGroup()
		return <-ended
	}
}

// Refusal words a server's own failure as the verb of that name would have.
func Refusal(name string, err error) Answer {
	var stdout strings.Builder
	call := &Call{app: &App{json: true}, caller: &Caller{}, name: name, stdout: &stdout}
	call.fail(Explain(err), exitFailure)
	return parseAnswer(stdout.String())
}

func parseAnswer(stdout string) Answer {
	document, summary, _ := strings.Cut(stdout, "\n")
	return Answer{gjson.Parse(document), summary}
}
