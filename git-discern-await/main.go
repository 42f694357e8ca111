// Command git-discern-await waits for another task, or for the trunk, and then says what to run next.
package main

import (
	"context"
	"os"
	"strconv"
	"time"

	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// exitNotYet is also what timeout(1) ends with.
const exitNotYet = 124

type options struct {
	green, landed, resume, timeout string
	trunkMoved                     bool
}

func main() {
	app := verb.New("await", "Wait until a task passes the gate or lands, or until the trunk moves. "+
		"The exit code is 0 once that is so, 124 if the time is up, and 1 if it cannot come true.")
	var opts options
	app.Flag("green", "Until this task's last commit has Proof, or has landed.").
		PlaceHolder("TASK").StringVar(&opts.green)
	app.Flag("landed", "Until the trunk has this task's work.").PlaceHolder("TASK").StringVar(&opts.landed)
	app.Flag("trunk-moved", "Until the trunk is at another commit than now.").BoolVar(&opts.trunkMoved)
	app.Flag("resume", "Go on with a wait whose time was up.").PlaceHolder("HANDLE").StringVar(&opts.resume)
	app.Flag("timeout", "Seconds, or a time such as 10m. The default is 55m, and 0 looks once.").
		PlaceHolder("TIME").Default("55m").StringVar(&opts.timeout)
	app.Example("Build on another task as soon as it passes.",
		"git discern await --green api && git discern update --onto api")
	app.Example("Ask whether a task has landed.", "git discern await --landed api --timeout 0")

	met := true
	exit := app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		end, err := opts.await(call)
		if err != nil {
			return verb.Report{}, err
		}
		met = end.met
		return end.report(), nil
	})
	if exit == 0 && !met {
		exit = exitNotYet
	}
	os.Exit(exit)
}

func (opts options) await(call *verb.Call) (ending, error) {
	timeout, err := parseTimeout(opts.timeout)
	if err != nil {
		return ending{}, err
	}
	call.OnlyLooks()
	p, err := call.Open("")
	if err != nil {
		return ending{}, err
	}
	ctx := call.Begin()
	o := observer{project: p, warn: call.Warn}
	w, err := opts.chosen(ctx, o)
	if err != nil {
		return ending{}, err
	}
	// The folder that we stand in may be removed while we wait.
	p.StepOut()

	end := ending{project: p, timeout: timeout}
	begun := time.Now()
	err = watch(ctx, begun.Add(timeout), func() (paths []string, done bool, err error) {
		first := end.signs == nil
		if end.sighting, err = o.look(ctx, &w); err == nil && first && !end.met && timeout > 0 {
			call.Progress("Waiting up to " + text.Duration(timeout) + " for " + w.goal() + ".")
		}
		return end.signs, end.met, err
	})
	end.wait, end.waited = w, time.Since(begun)
	return end, err
}

// chosen is the one wait that the options ask for.
func (opts options) chosen(ctx context.Context, o observer) (wait, error) {
	given := 0
	for _, isGiven := range []bool{opts.green != "", opts.landed != "", opts.trunkMoved, opts.resume != ""} {
		if isGiven {
			given++
		}
	}
	switch {
	case given != 1:
		return wait{}, result.Errorf(result.InvalidArguments,
			"give one of --green TASK, --landed TASK, --trunk-moved and --resume HANDLE")
	case opts.green != "":
		return o.waitForTask(ctx, green, opts.green)
	case opts.landed != "":
		return o.waitForTask(ctx, hasLanded, opts.landed)
	case opts.trunkMoved:
		return wait{condition: trunkMoved}, nil
	}
	return o.resume(ctx, opts.resume)
}

func parseTimeout(given string) (time.Duration, error) {
	withUnit := given
	if _, err := strconv.ParseFloat(given, 64); err == nil {
		withUnit += "s"
	}
	timeout, err := time.ParseDuration(withUnit)
	if err != nil || timeout < 0 {
		return 0, result.Errorf(result.InvalidValue,
			"--timeout cannot be %q: it takes seconds, or a time such as 10m", given)
	}
	return timeout, nil
}
