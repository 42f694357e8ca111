package main

import (
	"strconv"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// leftBehind is what the worktree verb has recorded of tasks that have no worktree.
type leftBehind struct {
	parked     []*task.Parked
	parkedErr  error
	reappeared []task.Reappeared
	// halfRemoved are the ids of tasks whose removal was killed.
	halfRemoved []string
}

func (s *survey) readLeftBehind() {
	if !s.fleet && !s.project.Here.Main {
		return
	}
	inUse := map[string]bool{}
	for _, t := range s.tasks {
		inUse[t.branch] = true
	}
	s.parked, s.parkedErr = task.ListParked(s.project, func(branch string) bool { return s.refs[git.Heads+branch].ID != "" && !inUse[branch] })
	s.reappeared = task.FindReappeared(s.project, s.checkouts())
	s.halfRemoved = task.HalfRemoved(s.project)
}

type parkedData struct {
	ID       string       `json:"id"`
	Branch   string       `json:"branch"`
	Head     string       `json:"head"`
	ParkedAt time.Time    `json:"parked_at"`
	Task     task.Summary `json:"task"`
}

type unavailable struct {
	Reason      string `json:"reason"`
	NextCommand string `json:"next_command"`
}

// recoveryData is part of data.
type recoveryData struct {
	ParkedTasks            []parkedData      `json:"parked_tasks,omitempty"`
	ParkedTasksUnavailable *unavailable      `json:"parked_tasks_unavailable,omitempty"`
	ReappearedPaths        []task.Reappeared `json:"reappeared_worktree_paths,omitempty"`
	InterruptedRemovals    []string          `json:"interrupted_removals,omitempty"`
}

func (s *survey) recoveryData() recoveryData {
	d := recoveryData{ReappearedPaths: s.reappeared, InterruptedRemovals: s.halfRemoved}
	for _, p := range s.parked {
		d.ParkedTasks = append(d.ParkedTasks, parkedData{p.ID, p.Branch, p.Head, p.ParkedAt, p.Task.Summarize(p.ID, p.Branch, nil)})
	}
	if s.parkedErr != nil {
		d.ParkedTasksUnavailable = &unavailable{s.parkedErr.Error(), "git branch --list"}
	}
	return d
}

func (s *survey) recoveryAdvice() (all []advice) {
	prune := via("worktree", "", "worktree", "prune")
	if len(s.halfRemoved) > 0 {
		all = advise(attention, "removal-interrupted", prune, "The removal of %s was interrupted. Nothing is lost; finish it.", s.list(s.halfRemoved))
	}
	for _, path := range s.reappeared[:s.limit(len(s.reappeared))] {
		if path.BlockedReason != "" {
			all = append(all, advise(attention, "path-reappeared", "", "%s was removed and is back. Prune leaves it alone, since %s.", path.Path, path.BlockedReason)...)
		} else {
			all = append(all, advise(attention, "path-reappeared", prune, "%s was removed and is back. Close any program that writes there, then clear it.", path.Path)...)
		}
	}
	if s.parkedErr != nil {
		all = append(all, advise(attention, "parked-unreadable", "", "A parked task cannot be read, though its branch is still there: %v", s.parkedErr)...)
	}
	if len(s.parked) > 0 {
		all = append(all, advise(forPrograms, "parked-tasks", s.resumeCommand(), "%s can be resumed.", text.Count(len(s.parked), "parked task"))...)
	}
	return all
}

func (s *survey) resumeCommand() string {
	return via("worktree", "", "start", "--from", s.parked[0].ID)
}

func (s *survey) renderParked(p *page.Page) {
	if len(s.parked) == 0 {
		return
	}
	p.Section("Parked")
	for _, parked := range s.parked[:s.limit(len(s.parked))] {
		p.Item(page.Normal, p.Join(parked.ID, parked.Task.Title, text.Ago(parked.ParkedAt, s.now)), "")
	}
	p.Item(page.Dim, "Resume the newest of "+strconv.Itoa(len(s.parked))+":", s.resumeCommand())
}

func (s *survey) readLedger() {
	if !s.verbose && len(s.project.Config.Worktree.Resources) == 0 {
		return
	}
	// An entry that cannot be read is the worktree verb's to report.
	ledger, _ := task.Ledger(s.project)
	byOwner := map[string]map[string]string{}
	for _, t := range s.linked() {
		t.resources = map[string]string{}
		byOwner[t.Name()] = t.resources
	}
	for _, entry := range ledger {
		if handles := byOwner[entry.Owner]; handles != nil && entry.Phase == task.Created {
			handles[entry.Name] = entry.Handle
		}
	}
}
