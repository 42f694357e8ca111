package main

import (
	"cmp"
	"context"
	"slices"

	"git-discern/lib/landing"
	"git-discern/lib/lock"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

func (e examination) trunkDistance() []check {
	t, refs, err := trunk.Read(e.Project)
	switch {
	case err != nil:
		return unreadable(fail, err)
	case t.Base.ID == "":
		return unreadable(fail, t.Missing(e.Project, refs))
	case t.Remote.ID == "":
		return inState(string(trunk.Unmeasured), healthy("%s, which has no remote branch to lag behind", t.Name))
	}
	answer, err := verb.Sibling{Verb: "worktree", Args: []string{"trunk"}, Dir: e.Git.Dir, Env: []string{e.call.SpawnedBy()}}.Run(context.Background())
	if err != nil {
		return unreadable(warn, err)
	}
	if !answer.Get("ok").Bool() {
		return problem(warn, answer.Get("message").Str, "See what is wrong.", "git discern worktree trunk")
	}
	data := answer.Get("data")
	standing, local := data.Get("standing").Str, trunk.Standing(data.Get("local_trunk_standing").Str)
	detail, catchUp := standing+": "+data.Get("message").Str, "Catch up with "+data.Get("remote_trunk").Str+"."
	switch {
	case standing == string(trunk.Stale):
		return inState(standing, problem(fail, detail, catchUp, data.Get("remedy").Str))
	case standing == string(trunk.Lagging):
		return inState(standing, problem(warn, detail, catchUp, data.Get("remedy").Str))
	case t.Base == t.Local && (local == trunk.Lagging || local == trunk.Stale):
		return inState(standing, problem(warn, "this checkout is not behind, but new tasks start from "+t.Name+", which is "+string(local), catchUp, data.Get("remedy").Str))
	}
	return inState(standing, healthy("%s", detail))
}

func (e examination) leftovers() (problems []check) {
	checkouts, err := e.Checkouts()
	if err != nil {
		return unreadable(fail, err)
	}
	if journal, live := landing.UnderWay(e.Project); journal != nil && !live {
		problems = problem(warn, "the landing of "+journal.Effort+" was interrupted", "Finish or clear it.", text.Command("git", "-C", e.Home(), "discern", "accept"))
	}
	var prunable []string
	for _, id := range task.HalfRemoved(e.Project) {
		prunable = append(prunable, "the half-removed task "+id)
	}
	for _, name := range task.HalfStarted(e.Project) {
		prunable = append(prunable, "the interrupted start of "+name)
	}
	for _, checkout := range checkouts {
		metadata, _ := task.ReadMetadata(checkout)
		switch {
		case task.IsBusy(e.Project, checkout.Name()):
		case !task.IsTemporary(checkout):
			problems = append(problems, e.leftIn(checkout, metadata)...)
		case !lock.Held(metadata.OwnerLock):
			prunable = append(prunable, "the temporary worktree "+checkout.Name())
		}
	}
	ledger, err := task.Ledger(e.Project)
	if err != nil {
		problems = append(problems, problem(warn, "a resource's record cannot be read: "+err.Error(), "Destroy that resource by hand, and delete the file.", "")...)
	}
	for _, entry := range ledger {
		if entry.Prunable && !slices.ContainsFunc(checkouts, func(c project.Checkout) bool { return c.Name() == entry.Owner }) {
			prunable = append(prunable, "the resource "+entry.Handle)
		}
	}
	for _, path := range task.FindReappeared(e.Project, checkouts) {
		if path.BlockedReason == "" {
			prunable = append(prunable, path.Path)
		}
	}
	if len(prunable) > 0 {
		problems = append(problems, problem(warn, "left behind: "+text.List(prunable, 6), "Clear that away.", "git discern worktree prune")...)
	}
	return unless(problems, healthy("none"))
}

// leftIn looks at a checkout in which nothing of ours is running.
func (e examination) leftIn(checkout project.Checkout, metadata task.Metadata) []check {
	id := cmp.Or(checkout.Branch, checkout.Name())
	// A locked worktree may be on a disk that is away.
	if !checkout.Main && (checkout.Prunable || !checkout.Linked() && !checkout.Locked) {
		advice := e.LinkAdvice(checkout)
		return problem(warn, "git has lost track of "+checkout.Path, advice.Text, advice.Command)
	}
	// A worktree that plain git made, and nobody set up, is no run's leftover.
	if c, err := e.ConfigOf(checkout); err == nil && !checkout.Main && (metadata.CreatedFrom != nil || task.NeedsCheckout(checkout)) {
		if setup := task.SetupOf(checkout, task.ID(e.Project, checkout), c, metadata); setup != nil && setup.Repair != nil {
			return problem(warn, id+" is not ready: "+setup.Repair.Reason, "Finish its setup.", setup.Repair.Command)
		}
	}
	// A run that was stopped by Ctrl-C has tidied up, and has an end on record.
	if last := operation.Latest(e.Project, checkout); last != nil && last.State == operation.Interrupted && last.EndedAt.IsZero() {
		return problem(warn, last.Verb+" was killed in "+id+", and its jobs may still run", "The next run there ends them.",
			checkout.GitCommand("discern", last.Verb))
	}
	return nil
}
