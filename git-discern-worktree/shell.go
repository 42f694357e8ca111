package main

import (
	"context"
	"os"
	"slices"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/shell"
	"git-discern/lib/text"
)

// shell runs one of the project's commands. Its output is shown only if it fails or is interrupted.
func (r *run) shell(ctx context.Context, what, script, dir string, env []string) error {
	output, err := os.CreateTemp("", "git-discern-output-")
	if err != nil {
		return err
	}
	defer output.Close()
	// The open file outlives its name, so no kill can leave output lying about.
	_ = os.Remove(output.Name())

	inherited := r.project.Isolate(project.Environ(), dir)
	env = slices.Concat(inherited.Variables, env, []string{r.SpawnedBy()})
	err = shell.Command{Script: script, Dir: dir, Env: env, Output: output}.Run(ctx)
	// The command may itself have linked or copied a virtualenv.
	if warning := r.project.Isolate(nil, dir).Warning; warning != "" {
		r.Warn(warning)
	}
	if err == nil {
		return nil
	}
	failure := result.Errorf(result.ApplyFailed, "%s failed with %v: %s", what, err, script)
	if len(inherited.EnvArguments) > 0 {
		// Pasted as it is, an install would go into the other checkout's virtualenv.
		script = text.Command(slices.Concat([]string{"env"}, inherited.EnvArguments, []string{"sh", "-c", script})...)
	}
	reproduce := text.Command("cd", dir) + " && " + script
	diagnostic := result.Diagnostic{Tool: what, Severity: "error", Message: err.Error(), ReproduceCmd: reproduce}
	diagnostic.Output, diagnostic.Truncated = shell.Tail(output)
	failure.Diagnostics = []result.Diagnostic{diagnostic}
	if inherited.Dropped != "" {
		// A warning, since the failure of an advisory step shows no hints.
		r.Warn(inherited.Dropped)
	}
	return failure
}

// retrying tries again after a quarter of a second, and then after twice as long each time.
func (r *run) retrying(ctx context.Context, retries int, try func() error) error {
	for pause := 250 * time.Millisecond; ; pause, retries = 2*pause, retries-1 {
		err := try()
		if err == nil || retries == 0 || ctx.Err() != nil {
			return err
		}
		r.Progress("  failed; trying again in " + pause.String())
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}
