package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/shell"
)

var errTimedOut = errors.New("timed out")

// runJob runs one job, and leaves its outcome in it.
func (r *Run) runJob(ctx context.Context, j *Job) {
	if j.Planned.Timeout > 0 {
		limit := time.Duration(min(j.Planned.Timeout, math.MaxInt32)) * time.Second
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, errTimedOut)
		defer cancel()
	}
	log, err := r.openLog(j)
	if err == nil {
		defer log.Close()
		err = r.execute(ctx, j, log)
	}
	r.update(j, func() {
		j.finish(err, context.Cause(ctx))
		if j.State != result.StepFailed {
			return
		}
		j.output, j.truncated = shell.Tail(log)
		if r.hooks.OnFailure != nil {
			r.hooks.OnFailure(j.Label)
		}
	})
}

// finish sets the outcome. cancellation is why the job was told to stop, if it was.
func (j *Job) finish(err, cancellation error) {
	if !j.StartedAt.IsZero() {
		j.DurationS = math.Round(time.Since(j.StartedAt).Seconds()*1000) / 1000
	}
	j.timedOut = errors.Is(err, errTimedOut)
	switch {
	case err == nil && j.Planned.Kind == plan.KindStandard:
		j.State, j.Note = result.StepOK, j.measurement().ForProof().String()
	case err == nil:
		j.State, j.Note = result.StepOK, ""
	case j.timedOut:
		j.State, j.Note = result.StepFailed, fmt.Sprintf("timed out at its limit of %ds", j.Planned.Timeout)
	case errors.Is(err, cancellation):
		j.State, j.Note = result.StepCancelled, ""
	default:
		j.State, j.Note = result.StepFailed, describeExit(err)
	}
}

// openLog locks the file. The job inherits that lock with its output, so the
// lock outlives us exactly as long as some process of the job does.
func (r *Run) openLog(j *Job) (*os.File, error) {
	// The number keeps names apart that differ only in case, or past the cut.
	name := fmt.Sprintf("%d-%.80s.log", slices.Index(r.result.Jobs, j)+1, strings.ReplaceAll(j.Label, ":", "-"))
	log, err := os.OpenFile(filepath.Join(r.record.Dir, name), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		// Without the lock, leftovers merely go unnoticed.
		_ = syscall.Flock(int(log.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	}
	return log, err
}

func (r *Run) command(j *Job, script string, log *os.File) shell.Command {
	started := func(group int) {
		r.update(j, func() {
			j.State, j.Note, j.StartedAt = operation.JobRunning, "", cmp.Or(j.StartedAt, time.Now())
			j.OutputPath, j.ProcessGroup = log.Name(), group
		})
	}
	return shell.Command{
		Script: script, Dir: r.checkout.Here.Path, Env: r.environment.of(j.Planned), Output: log, Started: started,
	}
}

func describeExit(err error) string {
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case !exited:
		return err.Error()
	case exit.ExitCode() == 127:
		return "exit 127, a command was not found"
	case exit.ExitCode() == 126:
		return "exit 126, a command could not be executed"
	case exit.ExitCode() < 0:
		return exit.String()
	}
	return fmt.Sprintf("exit %d", exit.ExitCode())
}
