package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"git-discern/lib/operation"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/shell"
	"git-discern/lib/text"
)

var errTimedOut = errors.New("timed out")

// perform runs one job, and leaves its outcome in it.
func (r *runner) perform(ctx context.Context, j *job) {
	if j.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(min(j.timeout, math.MaxInt32))*time.Second, errTimedOut)
		defer cancel()
	}
	log, err := r.openLog(j)
	if err == nil {
		defer log.Close()
		if j.kind == measurement {
			err = r.measure(ctx, j, log)
		} else {
			err = r.command(j, j.command, log).Run(ctx)
		}
	}
	r.update(j, func() {
		if !j.StartedAt.IsZero() {
			j.DurationS = math.Round(time.Since(j.StartedAt).Seconds()*1000) / 1000
		}
		switch j.timedOut = errors.Is(err, errTimedOut); {
		case err == nil && j.kind == measurement:
			j.State, j.Note = result.StepOK, j.reading().String()
		case err == nil:
			j.State, j.Note = result.StepOK, ""
		case !j.timedOut && errors.Is(err, context.Cause(ctx)):
			j.State, j.Note = result.StepCancelled, ""
		default:
			j.State, j.Note = result.StepFailed, j.explain(err)
			j.output, j.truncated = shell.Tail(log)
			if r.onFailure != nil {
				r.onFailure()
			}
		}
	})
}

// openLog locks the file. The job inherits that lock with its output, so the
// lock outlives us exactly as long as some process of the job does.
func (r *runner) openLog(j *job) (*os.File, error) {
	// The number keeps names apart that differ only in case, or past the cut.
	name := fmt.Sprintf("%d-%.80s.log", slices.Index(r.jobs, j)+1, strings.ReplaceAll(j.Label, ":", "-"))
	log, err := os.OpenFile(filepath.Join(r.record.Dir, name), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		// Without the lock, leftovers merely go unnoticed.
		_ = syscall.Flock(int(log.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	}
	return log, err
}

func (r *runner) command(j *job, script string, log *os.File) shell.Command {
	env := r.env
	if j.needsSlot() {
		env = slices.Concat(env, []string{slotVariable + "=1"})
	}
	return shell.Command{Script: script, Dir: r.Here.Path, Env: env, Output: log, Started: func(group int) {
		r.update(j, func() {
			j.State, j.Note, j.StartedAt = operation.JobRunning, "", time.Now()
			j.OutputPath, j.ProcessGroup = log.Name(), group
		})
	}}
}

// measure keeps stdout apart until the metric is read, so that no trace on stderr can pass for it.
func (r *runner) measure(ctx context.Context, j *job, log *os.File) error {
	stdout, err := os.Create(log.Name() + ".stdout")
	if err != nil {
		return err
	}
	defer os.Remove(stdout.Name())
	defer stdout.Close()
	runErr := r.command(j, "exec >>"+text.SingleQuote(stdout.Name())+"; "+j.command, log).Run(ctx)
	info, err := stdout.Stat()
	if err != nil {
		return err
	}
	// The limit is for a child that the command left writing.
	value, err := readMetric(io.TeeReader(io.LimitReader(stdout, info.Size()), log), j.standard.Metric)
	if err := cmp.Or(runErr, err); err != nil {
		return err
	}
	if j.value = &value; !keeps(*j.standard, value) {
		return fmt.Errorf("measured %s, and must be %s", text.Number(value), proof.Bound(j.standard.Direction, j.standard.Limit))
	}
	return nil
}

func (j *job) explain(err error) string {
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case j.timedOut:
		return fmt.Sprintf("timed out at its limit of %ds", j.timeout)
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
