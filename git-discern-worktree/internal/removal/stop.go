package removal

import (
	"context"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/processes"
	"git-discern/lib/dev"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/text"
)

// stopSteps end what we started in a worktree. They come first in every removal, since such
// a process would keep a database busy, and write to the folder after it has gone.
func (r *Remover) stopSteps(checkout project.Checkout) []plan.Step {
	var names []string
	for _, server := range dev.Running(checkout) {
		names = append(names, server.Name)
	}
	return []plan.Step{
		{Unlisted: true, Effect: endGateJobs{r.Project, checkout, r.Runner.Progress}},
		// The step is there even if none runs, since one may be started while a question stands.
		{
			Kind: "dev", Label: "servers", Note: "stop " + text.List(names, 6), Unlisted: len(names) == 0,
			Effect: stopServers{r, checkout},
		},
	}
}

// endGateJobs ends the jobs that a killed gate left running.
type endGateJobs struct {
	project  *project.Project
	checkout project.Checkout
	progress func(string)
}

func (e endGateJobs) Apply(context.Context) error {
	operation.EndLeftovers(e.project, e.checkout, e.progress)
	return nil
}

type stopServers struct {
	remover  *Remover
	checkout project.Checkout
}

// Apply lets the removal go on after a failure, since a server also ends by itself once its folder is gone.
func (s stopServers) Apply(ctx context.Context) error {
	r := s.remover
	if len(dev.Running(s.checkout)) == 0 {
		return nil
	}
	if _, err := r.Spawn(ctx, r.Project.CommonDir, "dev", "stop", "--", s.checkout.Path); err != nil {
		r.Runner.Warn("the servers in " + s.checkout.Path + " could not be stopped: " + err.Error())
	}
	return context.Cause(ctx)
}

// Strangers lists the processes that stood in a worktree at the first look since Relist, other than its dev servers.
// One look serves many removals, since on macOS each takes two programs.
func (r *Remover) Strangers(checkout project.Checkout) []processes.Process {
	if r.processes == nil {
		r.processes = r.scan()
	}
	servers := dev.Running(checkout)
	return slices.DeleteFunc(r.processes.In(checkout.Path), func(process processes.Process) bool {
		session, err := unix.Getsid(process.PID)
		return err != nil || slices.ContainsFunc(servers, func(s dev.Server) bool { return s.Session == session })
	})
}

func (r *Remover) scan() processes.Table {
	table, err := processes.Scan()
	if err != nil {
		r.Runner.Warn("cannot tell which processes stand in a worktree: " + err.Error())
		return processes.Table{}
	}
	return table
}

// strangerSteps name the other processes in the worktree, and end them if the user has asked for that.
func (r *Remover) strangerSteps(t *Target) []plan.Step {
	t.Left = r.Strangers(t.Checkout)
	endable := processes.Endable(t.Left)
	step := plan.Step{Kind: "dev", Label: "processes"}
	switch {
	case r.StopProcesses:
		step.Note, step.Unlisted, step.Effect = "end "+processes.List(endable), len(endable) == 0, endStrangers{t}
	case len(endable) > 0:
		step.Note = "only --stop-processes ends " + processes.List(endable)
	default:
		return nil
	}
	return []plan.Step{step}
}

type endStrangers struct{ target *Target }

func (e endStrangers) Apply(context.Context) (err error) {
	e.target.Left, err = processes.End(e.target.Checkout.Path)
	return err
}

// lookAgainForStrangers drops from t.Left those that have ended since the plan, as a resource's destroy makes them.
func (r *Remover) lookAgainForStrangers(t *Target) {
	if len(t.Left) > 0 {
		t.Left = r.scan().In(t.Checkout.Path)
	}
}

func (r *Remover) warnOfStrangers(t *Target) {
	if len(t.Left) == 0 {
		return
	}
	warning := "still running in the removed folder of " + t.ID + ": " + processes.List(t.Left)
	kill := []string{"kill"}
	for _, process := range processes.Endable(t.Left) {
		kill = append(kill, strconv.Itoa(process.PID))
	}
	if len(kill) > 1 {
		warning += ". If that is done with, end it. Run: " + text.Command(kill...)
	}
	r.Runner.Warn(warning)
}
