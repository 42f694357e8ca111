package prune

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/processes"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/removal"
	"git-discern/lib/dev"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Contained is a clean, idle task whose commits another branch holds, with more on top.
type Contained struct {
	ID            string `json:"id"`
	Branch        string `json:"branch"`
	Head          string `json:"head"`
	ContainedIn   string `json:"contained_in"`
	ContainerHead string `json:"container_head"`
	// Lead counts the commits that the container has more.
	Lead int `json:"lead"`
}

// Sentence says where the task's commits are.
func (c Contained) Sentence() string {
	return fmt.Sprintf("%s (%s) has all of %s (%s), and %s more", c.ContainedIn, git.ShortID(c.ContainerHead),
		c.ID, git.ShortID(c.Head), text.Count(c.Lead, "commit"))
}

// planContained is for a task that has not landed. It offers to park one that another branch has built on.
func (p Pruner) planContained(found *Plan, checkout project.Checkout) error {
	if checkout.Branch == "" || !checkout.Linked() || !task.IsReady(checkout) {
		return nil
	}
	contained, err := p.nearestContainer(checkout)
	if contained == nil {
		return err
	}
	target := p.Remover.Inspect(checkout, recovery.ByPark)
	target.ContainedIn = contained.ContainedIn
	if reason, command := p.whyNotReclaimed(target); reason != "" {
		// Whoever builds a stack has such tasks all the time, and has not asked about them.
		if p.Contained {
			found.keep(target.ID, contained.ContainedIn+" holds its commits, but "+reason, command)
		}
		return nil
	}
	found.Result.Contained = append(found.Result.Contained, *contained)
	if !p.Contained {
		found.Result.Offer = []result.Hint{{
			ID: "prune-contained", Text: "Such a task can give up its worktree, and keep its branch.",
			Command: cmdline.Worktree("prune", "--contained"),
		}}
		return nil
	}
	steps, err := p.Remover.Steps(target)
	if err != nil {
		return err
	}
	check := plan.Step{
		Kind: "git", Label: "check", Note: target.ID + " is still clean and idle; parks it, and its Proof goes",
		Effect: recheckContained{p, target},
	}
	found.Jobs = append(found.Jobs, Job{Steps: append([]plan.Step{check}, steps...), target: target})
	return nil
}

// nearestContainer is nil if no local branch descends from the checkout's commit. One at the same
// commit does not count, since two such tasks would each be reclaimed for the other.
func (p Pruner) nearestContainer(checkout project.Checkout) (nearest *Contained, _ error) {
	repo := p.Project.Repo()
	containers, err := repo.Refs("--contains="+checkout.Head, git.Heads)
	if err != nil {
		return nil, err
	}
	for _, ref := range containers {
		if ref.ID == checkout.Head {
			continue
		}
		more, err := repo.Commits(ref.ID, "^"+checkout.Head)
		if err != nil {
			return nil, err
		}
		name := git.ShortName(ref.Name)
		if nearest == nil || len(more) < nearest.Lead || len(more) == nearest.Lead && name < nearest.ContainedIn {
			nearest = &Contained{task.ID(p.Project, checkout), checkout.Branch, checkout.Head, name, ref.ID, len(more)}
		}
	}
	return nearest, nil
}

func (p Pruner) whyNotReclaimed(target *removal.Target) (reason, command string) {
	// A task that was just started from another is left behind by that one's next commit.
	if started, _ := landed.HasStarted(target.Checkout, target.Metadata); !started {
		return "it has not started", ""
	}
	if work := target.UnsavedWork(); work != nil {
		return work.Message, target.Checkout.GitCommand("status")
	}
	if failure := p.Remover.Obstacle(target); failure != nil {
		return failure.Message, failure.Hints[0].Command
	}
	if reason = p.whyInUse(target.Checkout); reason != "" {
		return reason, cmdline.Worktree("park", target.ID)
	}
	return "", ""
}

// quietFor is how long a task must have been left alone, where no logbook tells what runs in it.
const quietFor = time.Hour

// whyInUse is empty for an idle task.
func (p Pruner) whyInUse(checkout project.Checkout) string {
	if submission, _ := landing.ReadSubmission(checkout); submission != nil {
		return "it waits in the landing queue"
	}
	if run := operation.Latest(p.Project, checkout); run != nil && run.State == operation.Running {
		return run.Verb + " is running in it"
	}
	if checkout.GitDir == p.Project.Here.GitDir {
		return "you stand in it"
	}
	if len(dev.Running(checkout)) > 0 {
		return "its dev servers run"
	}
	if strangers := p.Remover.Strangers(checkout); len(strangers) > 0 {
		return "it is in use by " + processes.List(strangers)
	}
	if !p.Project.Config.Logs() {
		if moved := headMovedAt(checkout); time.Since(moved) < quietFor {
			return "it has not been quiet for an hour"
		}
		return ""
	}
	if run := logbook.ReadRecent(p.Project.StateDir()).Activity(checkout.Branch, time.Now()).Running; run != nil {
		return run.Verb + " is running in it"
	}
	return ""
}

// headMovedAt is the time of the newest entry in the checkout's reflog. If that cannot be told, it is now.
func headMovedAt(checkout project.Checkout) time.Time {
	client := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}
	entry, _ := client.Read("log", "--walk-reflogs", "-1", "--no-show-signature", "--date=unix",
		"--format=%gd", "HEAD", "--")
	_, stamp, _ := strings.Cut(strings.TrimSuffix(entry, "}\n"), "@{")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil {
		return time.Now()
	}
	return time.Unix(seconds, 0)
}

// recheckContained is recheck, for a task that must also still be contained and idle.
type recheckContained recheck

func (r recheckContained) Apply(ctx context.Context) error {
	if err := recheck(r).Apply(ctx); err != nil {
		return err
	}
	contained, err := r.pruner.nearestContainer(r.target.Checkout)
	if err != nil {
		return err
	}
	reason := "no other branch holds its commits any more"
	if contained != nil {
		reason = r.pruner.whyInUse(r.target.Checkout)
	}
	if reason == "" {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "%s stays, since %s", r.target.ID, reason).
		Hint("To park it all the same:", cmdline.Worktree("park", r.target.ID))
}
