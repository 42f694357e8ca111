package doctor

import (
	"cmp"
	"slices"

	"git-discern/lib/landing"
	"git-discern/lib/lock"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

func (e examination) leftovers() (problems checks) {
	checkouts, err := e.Checkouts()
	if err != nil {
		return fromError(Fail, err)
	}
	if journal, live := landing.UnderWay(e.Project); journal != nil && !live {
		problems = problem(Warn, "the landing of "+journal.Effort+" was interrupted", "Finish or clear it.",
			text.Command("git", "-C", e.Home(), "discern", "accept"))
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
		problems.add(Warn, "a resource's record cannot be read: "+err.Error(),
			"Destroy that resource by hand, and delete the file.", "")
	}
	for _, entry := range ledger {
		isOwner := func(c project.Checkout) bool { return c.Name() == entry.Owner }
		if entry.Prunable && !slices.ContainsFunc(checkouts, isOwner) {
			prunable = append(prunable, "the resource "+entry.Handle)
		}
	}
	for _, path := range task.FindReappeared(e.Project, checkouts) {
		if path.BlockedReason == "" {
			prunable = append(prunable, path.Path)
		}
	}
	if len(prunable) > 0 {
		problems.add(Warn, "left behind: "+text.List(prunable, 6), "Clear that away.", "git discern worktree prune")
	}
	return problems.orHealthy("none")
}

// leftIn looks at a checkout in which nothing of ours is running.
func (e examination) leftIn(checkout project.Checkout, metadata task.Metadata) checks {
	id := cmp.Or(checkout.Branch, checkout.Name())
	// A locked worktree may be on a disk that is away.
	if !checkout.Main && (checkout.Prunable || !checkout.Linked() && !checkout.Locked) {
		advice := e.LinkAdvice(checkout)
		detail := "git has lost track of " + checkout.Path
		if advice.ID == "worktree-missing" {
			detail = "git lists " + checkout.Path + ", which is gone"
		}
		return problem(Warn, detail, advice.Text, advice.Command)
	}
	// A worktree that plain git made, and nobody set up, is no run's leftover.
	isOurs := !checkout.Main && (metadata.CreatedFrom != nil || task.NeedsCheckout(checkout))
	if c, err := e.ConfigOf(checkout); err == nil && isOurs {
		setup := task.SetupOf(checkout, task.ID(e.Project, checkout), c, metadata)
		if setup != nil && setup.Repair != nil {
			return problem(Warn, id+" is not ready: "+setup.Repair.Reason, "Finish its setup.", setup.Repair.Command)
		}
	}
	// A run that was stopped by Ctrl-C has tidied up, and has an end on record.
	last := operation.Latest(e.Project, checkout)
	if last != nil && last.State == operation.Interrupted && last.EndedAt.IsZero() {
		return problem(Warn, last.Verb+" was killed in "+id+", and its jobs may still run",
			"The next run there ends them.",
			checkout.GitCommand("discern", last.Verb))
	}
	return nil
}
