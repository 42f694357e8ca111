package main

import (
	"time"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// ending is a wait that was met, or whose time is up.
type ending struct {
	wait
	sighting
	project         *project.Project
	timeout, waited time.Duration
}

type data struct {
	Condition condition `json:"condition"`
	Met       bool      `json:"met"`
	// Task, Head and Landed are absent for a wait on the trunk.
	Task           string  `json:"task,omitempty"`
	Head           string  `json:"head,omitempty"`
	Landed         bool    `json:"landed,omitempty"`
	TrunkHead      string  `json:"trunk_head"`
	Resume         string  `json:"resume,omitempty"`
	TimeoutSeconds float64 `json:"timeout_seconds"`
	WaitedSeconds  float64 `json:"waited_seconds"`
}

func (e ending) report() verb.Report {
	d := data{
		Condition: e.condition, Met: e.met, Task: e.id, Head: e.head, Landed: e.landed, TrunkHead: e.trunk.Base.ID,
		TimeoutSeconds: e.timeout.Seconds(), WaitedSeconds: e.waited.Round(time.Millisecond).Seconds(),
	}
	if !e.met {
		d.Resume = e.handle()
	}
	message, hints := e.message(), e.next()
	return verb.Report{Data: d, Message: message, Hints: hints, Render: func(p *page.Page) {
		p.Text(page.Normal, message)
		p.Hints("Next action", hints)
	}}
}

func (e ending) message() string {
	switch {
	case !e.met:
		return "Not yet: still waiting for " + e.goal() + "."
	case e.condition == trunkMoved:
		return git.ShortName(e.trunk.Base.Name) + " moved from " + git.ShortID(e.commit) + " to " +
			git.ShortID(e.trunk.Base.ID) + "."
	case e.landed:
		return e.id + " has landed."
	}
	return e.id + " passed the gate at " + git.ShortID(e.head) + "."
}

// next is for the checkout that the user stands in.
func (e ending) next() []result.Hint {
	if !e.met {
		hint := result.Hint{
			ID: "resume-wait", Text: "Go on waiting, and miss nothing in between.", Command: e.command(),
		}
		if e.condition != green && e.trunk.Base != e.trunk.Local {
			hint.Text += " A merge on the forge shows only after a fetch."
		}
		return []result.Hint{hint}
	}
	if stranded := e.project.Stranded(); stranded != nil {
		return stranded
	}
	here := e.project.Here
	inTask := !here.Main && here.Path != ""
	if !verb.Installed("worktree") || inTask && task.ID(e.project, here) == e.id {
		return nil
	}
	if e.landed && !e.inBase {
		return []result.Hint{{ID: "catch-up", Command: "git discern worktree trunk",
			Text: "Tasks start from " + git.ShortName(e.trunk.Base.Name) +
				", which lacks it so far. See how to catch up."}}
	}
	if inTask {
		return []result.Hint{{ID: "update-task", Text: "Bring it into this task.", Command: e.updateCommand()}}
	}
	hint := result.Hint{ID: "start-task", Text: "Start a task on it.", Command: "git discern start"}
	if !e.isOnTrunk() {
		hint.Command += " " + text.Command("--from", e.id)
	}
	return []result.Hint{hint}
}

func (e ending) isOnTrunk() bool { return e.landed || e.condition == trunkMoved }

// updateCommand makes a stack of the two tasks where it can, so that a squash of the first causes no conflict.
func (e ending) updateCommand() string {
	metadata, _ := task.ReadMetadata(e.project.Here)
	switch parent := metadata.Parent; {
	case e.isOnTrunk() || parent != nil && parent.ID == e.id:
		return "git discern update"
	case (parent == nil || parent.Landed) && !e.isBuiltOnHere():
		return text.Command("git", "discern", "update", "--onto", e.id)
	}
	return text.Command("git", "discern", "update", "--from", e.id)
}

// isBuiltOnHere reports whether the task that was waited for is stacked on the one that waits.
func (e ending) isBuiltOnHere() bool {
	awaited, err := task.Find(e.project, e.id)
	if err != nil {
		return false
	}
	metadata, _ := task.ReadMetadata(awaited)
	for parent := metadata.Parent; parent != nil; parent = parent.Parent {
		if parent.ID == task.ID(e.project, e.project.Here) {
			return true
		}
	}
	return false
}

// command goes on with the wait.
func (w wait) command() string {
	return text.Command("git", "discern", "await", "--resume", w.handle())
}
