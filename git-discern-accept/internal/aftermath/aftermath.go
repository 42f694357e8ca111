// Package aftermath does what follows a move of the trunk: the records, the notes, the project's ensure
// commands, and the removal of the worktrees. Each part can be done twice, and none can undo the landing.
package aftermath

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/journal"
	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/steps"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Log gives each task that lands a line of its own in the logbook.
type Log interface {
	// About makes the line one of this task. It begins another if the last has a landing.
	About(branch, head string)
	Landed(facts logbook.Facts)
}

// Aftermath is that of the journal's move.
type Aftermath struct {
	State   *repository.State
	Runner  steps.Runner
	Journal *journal.Journal
	// StopProcesses are the ids of the tasks in whose folders every program is to be ended.
	StopProcesses []string
	// Spared are the git directories of the tasks that a waiting run will remove. It may be standing in them.
	Spared []string
}

// Plan lists the steps, for a dry run.
func (a Aftermath) Plan(ctx context.Context) ([]verb.Action, error) {
	checkouts, err := a.State.Project.Checkouts()
	actions := a.sharedActions(ctx, checkouts)
	for _, member := range a.Journal.Tasks() {
		actions = append(actions, a.removal(ctx, checkouts, member, &outcome.Landed{})...)
	}
	return actions, err
}

// Run closes the journal when all is done. With an error too, it returns every task that it was to tidy up after.
func (a Aftermath) Run(ctx context.Context, log Log) ([]outcome.Landed, error) {
	var landed []outcome.Landed
	for _, member := range a.untidied() {
		landed = append(landed, landedOf(member))
	}
	if err := a.tidy(ctx, log, landed); err != nil {
		failure := verb.Explain(err)
		failure.Message = "the tidying up did not finish: " + failure.Message
		return landed, failure.Hint("Finish it.", a.Journal.FinishCommand())
	}
	return landed, nil
}

// Remove is all that is left to do for a task that another run has landed. It needs no Journal.
func (a Aftermath) Remove(ctx context.Context, gitDir string, landed *outcome.Landed) error {
	checkouts, err := a.State.Project.Checkouts()
	if err != nil {
		return err
	}
	member := landing.Member{Effort: landed.Effort, GitDir: gitDir, Head: landed.Head}
	return a.Runner.Execute(ctx, a.removal(ctx, checkouts, member, landed))
}

func (a Aftermath) untidied() []landing.Member {
	members := a.Journal.Tasks()
	return members[min(max(a.Journal.Tidied, 0), len(members)-1):]
}

func (a Aftermath) tidy(ctx context.Context, log Log, landed []outcome.Landed) error {
	checkouts, err := a.State.Project.Checkouts()
	members := a.untidied()
	for i, member := range members {
		log.About(member.Branch, member.Head)
		if i == 0 && err == nil && a.Journal.Tidied == 0 {
			err = a.share(ctx, checkouts, &landed[0])
		}
		if err == nil && !slices.Contains(a.Spared, member.GitDir) {
			err = a.Runner.Execute(ctx, a.removal(ctx, checkouts, member, &landed[i]))
		}
		log.Landed(a.facts(member, landed[i]))
		if err == nil && i < len(members)-1 {
			a.Journal.Tidied++
			err = a.Journal.Enter(landing.Landed)
		}
		if err != nil {
			return err
		}
	}
	return a.Journal.Close()
}

// share does what is done once for all the members, and gives the first of them the advice that comes of it.
func (a Aftermath) share(ctx context.Context, checkouts []project.Checkout, first *outcome.Landed) error {
	j := a.Journal
	holder := project.Holder(checkouts, j.Trunk)
	if holder != nil {
		first.Hints = a.submoduleAdvice(*holder)
		var strategies []string
		for _, member := range j.Tasks() {
			strategies = append(strategies, member.Note.Strategy)
		}
		err := history.RunPostHooks(ctx, a.State.Project, holder.Path, j.From, strategies, a.Runner.Progress)
		if err != nil {
			a.Runner.Warn(err.Error())
		}
	}
	if j.Note.Exception != nil {
		first.Hints = append(first.Hints, j.Note.Exception.Advice(holder))
	}
	return a.Runner.Execute(ctx, a.sharedActions(ctx, checkouts))
}

func (a Aftermath) sharedActions(ctx context.Context, checkouts []project.Checkout) []verb.Action {
	j := a.Journal
	remember := func() error { return a.remember(checkouts) }
	actions := []verb.Action{
		{Kind: "task-metadata", Label: "record", Note: "the landing of " + j.Names(), Do: remember},
		{Kind: "git", Label: "note", Note: landing.NotesRef, Advisory: true, Do: a.writeNotes},
	}
	// The config that counts is the one that has just landed.
	landed, _ := trunk.ConfigAt(a.State.Git, j.To(), j.Trunk)
	c := cmp.Or(landed, a.State.Project.Config, config.Default())
	if c.Repository.ProofNotesMode == config.NotesFetch {
		actions = append(actions, a.notesFetchActions()...)
	}
	holder := project.Holder(checkouts, j.Trunk)
	if holder == nil || len(c.Repository.Ensure)+len(c.Worktree.Installs) == 0 {
		return actions
	}
	ensure := verb.Action{Kind: "repository-ensure", Label: "ensure", Note: holder.Path, Advisory: true}
	ensure.Do = func() error {
		_, err := a.Runner.Spawn(ctx, holder.Path, "worktree", "ensure", "--landed")
		return err
	}
	return append(actions, ensure)
}

// submoduleAdvice matters since, until it is followed, a commit of everything would put the old ones back.
func (a Aftermath) submoduleAdvice(holder project.Checkout) []result.Hint {
	changes, _ := a.State.Git.TreeChanges("", a.Journal.From, a.Journal.To(), "--")
	if !slices.ContainsFunc(changes, func(c git.TreeChange) bool { return c.New.Mode == git.Gitlink }) {
		return nil
	}
	return []result.Hint{{
		ID: "update-submodules", Text: "The landing changed a submodule. Bring its files up to date.",
		Command: holder.GitCommand("submodule", "update", "--recursive"),
	}}
}

// removal is the step that drops a member's worktree, or that says why it stays. It notes either in landed.
func (a Aftermath) removal(
	ctx context.Context, checkouts []project.Checkout, member landing.Member, landed *outcome.Landed,
) []verb.Action {
	if slices.Contains(task.HalfRemoved(a.State.Project), member.Effort) {
		return []verb.Action{a.dropAction(ctx, member.Effort, member.Effort, landed)}
	}
	i := slices.IndexFunc(checkouts, func(c project.Checkout) bool { return c.GitDir == member.GitDir })
	// A post-merge hook may have pruned it since the checkouts were listed.
	if _, err := os.Stat(member.GitDir); i < 0 || errors.Is(err, fs.ErrNotExist) {
		landed.WorktreeRemoved = true
		return nil
	}
	checkout := checkouts[i]
	stays := landing.WhyKept(checkout, member.Effort, member.Head)
	if stays.Text == "" {
		return []verb.Action{a.dropAction(ctx, member.Effort, checkout.Path, landed)}
	}
	if !checkout.Main {
		if !checkout.Linked() {
			// The folder may not be gone, but only moved or unlinked.
			advise := a.State.Project.LinkAdvice
			if checkout.Head == member.Head {
				advise = a.State.Project.LandedLinkAdvice
			}
			advice := advise(checkout)
			stays.Text, stays.Command = member.Effort+" has landed. "+advice.Text, advice.Command
		}
		landed.Hints = append(landed.Hints, stays)
	}
	return []verb.Action{{Kind: "git", Label: "remove", Note: stays.Text}}
}

// dropAction leaves the judging to drop, which refuses whatever could lose work.
func (a Aftermath) dropAction(ctx context.Context, effort, name string, landed *outcome.Landed) verb.Action {
	return verb.Action{Kind: "git", Label: "drop", Note: effort, Advisory: true, Do: func() error {
		args := []string{"drop", "--", name}
		if slices.Contains(a.StopProcesses, effort) {
			args = slices.Insert(args, 1, "--stop-processes")
		}
		dropped, err := a.Runner.Spawn(context.WithoutCancel(ctx), a.State.Project.Home(), "worktree", args...)
		landed.WorktreeRemoved, landed.BranchDeleted = err == nil, dropped.Get("data.branch_deleted").Bool()
		if err != nil {
			landed.Hints = append(landed.Hints, keptAdvice(effort, verb.Explain(err)))
		}
		return err
	}}
}

// keptAdvice passes on drop's own advice, if it has any, since the same drop would only be refused again.
// It never advises force: what the worktree still holds may be wanted.
func keptAdvice(effort string, refusal *result.Error) result.Hint {
	advice := result.Hint{Text: "When it is done with, remove it.", Command: repository.DropCommand(effort)}
	if i := slices.IndexFunc(refusal.Hints, func(h result.Hint) bool { return h.Command != "" }); i >= 0 {
		advice = refusal.Hints[i]
	}
	if strings.Contains(advice.Command, " drop --force ") {
		advice.Text, advice.Command = "See what it still holds.", text.Command("git", "discern", "status", effort)
	}
	return result.Hint{
		ID: "worktree-kept", Text: "The worktree of " + effort + " stays. " + advice.Text, Command: advice.Command,
	}
}
