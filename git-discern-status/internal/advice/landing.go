package advice

import (
	"cmp"
	"slices"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/result"
)

// land is for a proven task in a project where accept lands it.
func land(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	submission := c.Submission()
	granted := c.Landing.Authority != nil && c.Landing.Authority.Granted()
	switch {
	case submission != nil && submission.Reason != "":
		return newHint("queue-waiting", cmp.Or(submission.Remedy, catchUpCommand(s, c)),
			"%s was set back. %s", subject(c), submission.Cause)
	case submission == nil && (c.Current || c.Landing.Queued != nil) && !granted:
		// A plain accept would submit it too, but then fail for want of consent.
		return newHint("accept", gitIn(c, "discern", "accept", "queue"),
			"%s is proven. Submit it for landing.", subject(c))
	}
	if obstacle := clearTrunkCheckout(s, c); obstacle.Text != "" {
		return obstacle
	}
	switch {
	case c.Current && submission != nil && !c.QueuedWithGrant():
		return newHint("awaiting-owner", submission.Command(),
			"%s is queued, and waits for the owner, who can land it.", subject(c))
	case c.Current || submission == nil && c.Landing.Queued != nil:
		return newHint("accept", gitIn(c, "discern", "accept"), "%s is proven, and has a grant. Land it.", subject(c))
	case submission != nil:
		return landSubmission(c)
	}
	unsubmitted := landing.Entry{Effort: c.ID(), Variances: c.UnmetCheckpoints()}
	return newHint("land-unsubmitted", unsubmitted.Command(), "%s is proven, though not submitted.", subject(c))
}

func landSubmission(c *snapshot.Checkout) result.Hint {
	entry := c.Landing.Queued
	if c.QueuedWithGrant() {
		return newHint("land-granted", entry.Command(), "%s has a grant, and can land.", entry.Effort)
	}
	return newHint("land-review", entry.Command(), "%s waits for your approval.", entry.Effort)
}

// landFromQueue is for the submissions that can land, if there are any.
func landFromQueue(s *snapshot.Snapshot) result.Hint {
	if !s.CanAccept() {
		return result.Hint{}
	}
	checkouts := s.ByGitDir()
	var ready []landing.Entry
	// Those that need a variance are no part of a batch.
	var batch []string
	for _, entry := range s.Landings.Queue {
		c := checkouts[entry.Checkout.GitDir]
		if entry.Reason != "" || c.ConflictsWithTrunk() {
			continue
		}
		if obstacle := clearTrunkCheckout(s, c); obstacle.Text != "" {
			return obstacle
		}
		ready = append(ready, entry)
		if len(entry.Variances) == 0 {
			batch = append(batch, entry.Effort)
		}
	}
	switch {
	case len(batch) > 1:
		return newHint("land-all", "git discern accept --all",
			"%d tasks are ready, and can land on one run of the gate: %s.", len(batch), s.Request.List(batch))
	case len(ready) > 0:
		return landSubmission(checkouts[ready[0].Checkout.GitDir])
	}
	return result.Hint{}
}

// WatchBatch is for a landing that is under way, if there is one.
func WatchBatch(s *snapshot.Snapshot) result.Hint {
	if s.Landings.Batch == nil {
		return result.Hint{}
	}
	return newHint("batch-running", ifInstalled(s.Installed.Gate, "git discern progress"),
		"A landing is under way, of %s.", s.Landings.Batch)
}

// clearTrunkCheckout is for uncommitted files, where the trunk is checked out, that landing c would overwrite.
func clearTrunkCheckout(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	holder := s.Trunk.Holder
	if holder == nil {
		return result.Hint{}
	}
	inTheWay := git.Shared(git.Paths(holder.Changes.Files), c.History.Files.Changed)
	if len(inTheWay) == 0 {
		return result.Hint{}
	}
	return newHint("trunk-checkout-dirty", gitIn(holder, "status"),
		"%s cannot land while the checkout of %s has uncommitted changes to %s. Commit them, or put them away.",
		subject(c), s.Trunk.Name, s.Request.List(inTheWay))
}

// finishLanding is for a landing that was killed, if there is one.
func finishLanding(s *snapshot.Snapshot) result.Hint {
	journal := s.Landings.Interrupted
	if journal == nil {
		return result.Hint{}
	}
	when := "before it touched the trunk. Clear it."
	switch moving := journal.Phase == landing.Moving; {
	case journal.Phase == landing.Landed || moving && s.Trunk.Local.ID == journal.Note.Subject.Commit:
		when = "after the trunk had moved. Finish tidying up."
	case moving:
		when = "while it wrote the trunk's files. Do not commit them: finish it."
	}
	// Inside a task, accept would go on to submit that task.
	command := gitCommand("-C", s.Landings.FinishIn, "discern", "accept")
	if holder := s.Trunk.Holder; holder != nil && holder.Current {
		command = "git discern accept"
	}
	return newHint("landing-interrupted", ifInstalled(s.Installed.Accept, command),
		"The landing of %s was interrupted %s", journal.Names(), when)
}

// WhyKept is for a task whose submission has landed, and that still has its worktree.
func WhyKept(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	// For a folder that is gone, Kept knows better, since it counts a squash as landed.
	if relink := c.Folder.Relink; relink.Text != "" && relink.ID != "worktree-missing" {
		return relink
	}
	if c.Landing.Kept.Text != "" {
		return c.Landing.Kept
	}
	command := gitCommand("discern", "worktree", "drop", c.Landing.Landed)
	return newHint("worktree-kept", ifInstalled(s.Installed.Worktree, command),
		"%s has landed, and its worktree is still there.", c.Landing.Landed)
}

// landingProblems are what landings have left for the owner.
func landingProblems(s *snapshot.Snapshot, a *assess.Assessment) (hints []result.Hint) {
	for _, emergency := range s.Landings.Emergencies {
		if emergency.ResolvedBy == "" {
			hints = append(hints, emergency.Remedy)
		}
	}
	for _, err := range []error{s.Landings.EmergenciesErr, s.Landings.QueueErr} {
		if err != nil {
			hints = append(hints, newHint("landing-unreadable", "", "A record of landings cannot be read: %v", err))
		}
	}
	landed := slices.DeleteFunc(slices.Clone(a.Rows), func(row *assess.Row) bool {
		if row.State == assess.Landed {
			// The next action says it of the focus, and one hint says it of all that prune takes.
			return row == a.Focus || isPrunable(row)
		}
		return row.Landing.Landed == "" || row.History.HasWork() || row.Dirty() || !row.Readable()
	})
	for _, row := range landed[:s.Request.Limit(len(landed))] {
		if row.State == assess.Landed {
			hints = append(hints, clearLanded(s, row.Checkout))
		} else {
			hints = append(hints, WhyKept(s, row.Checkout))
		}
	}
	return append(hints, present(pruneLanded(s, a))...)
}
