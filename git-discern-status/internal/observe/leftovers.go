package observe

import (
	"slices"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// readLeftovers finds nothing for a task's own view, which other tasks' remains do not concern.
func readLeftovers(p *project.Project, s *snapshot.Snapshot) (found snapshot.Leftovers) {
	if !s.Fleet && !s.FromMain && s.Request.Task == "" {
		return found
	}
	found.HalfStarted, found.HalfRemoved = task.HalfStarted(p), task.HalfRemoved(p)
	if !s.Fleet && !s.FromMain {
		return found
	}
	inUse := map[string]bool{}
	for _, c := range s.Checkouts {
		inUse[c.TaskBranch] = true
	}
	isIdle := func(branch string) bool { return s.HasBranch(branch) && !inUse[branch] }
	found.Parked, found.ParkedErr = task.ListParked(p, isIdle)
	found.Reappeared = task.FindReappeared(p, entriesOf(s.Checkouts))
	return found
}

// markInterrupted tells each task of a killed start, removal or landing that concerns it.
func markInterrupted(s *snapshot.Snapshot) {
	journal := s.Landings.Interrupted
	for _, c := range s.Tasks() {
		c.Records.HalfStarted = slices.Contains(s.Leftovers.HalfStarted, entryOf(c).Name())
		c.Records.HalfRemoved = slices.Contains(s.Leftovers.HalfRemoved, c.ID())
		c.Landing.Interrupted = journal != nil && journal.Has(c.GitDir)
	}
}

// readResources fills in the tasks' Resources from the ledger.
func readResources(p *project.Project, s *snapshot.Snapshot) {
	if !s.Request.Verbose && len(s.Config.Worktree.Resources) == 0 {
		return
	}
	byOwner := map[string]map[string]string{}
	for _, c := range s.Tasks() {
		c.Records.Resources = map[string]string{}
		byOwner[entryOf(c).Name()] = c.Records.Resources
	}
	// An entry that cannot be read is the worktree verb's to report.
	ledger, _ := task.Ledger(p)
	for _, entry := range ledger {
		if handles := byOwner[entry.Owner]; handles != nil && entry.Phase == task.Created {
			handles[entry.Name] = entry.Handle
		}
	}
}
