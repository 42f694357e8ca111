// Package action says what the desk can do, and which questions and verbs each action takes.
//
// The obstacles here only spare the user a certain refusal. Every rule is the verb's, which checks it again.
package action

import (
	"cmp"
	"slices"

	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/landing"
)

// Desk is what the actions work on.
type Desk struct {
	Runner verbs.Runner
	// Agents are the coding agents that are installed.
	Agents []string
	Fleet  *fleet.Fleet
	// Task is the selected one, or nil.
	Task *fleet.Task
}

// Action is something that the user can do.
type Action struct {
	// Name is the one word for the foot of the screen. Key is empty for an action that only the menu has.
	Name, Key, Label string

	needs []obstacle
	plan  func(Desk) Plan
}

// An obstacle says why an action is not available, or is empty. Each may rely on those before it.
type obstacle func(Desk) string

func unless(fine func(Desk) bool, reason string) obstacle {
	return func(d Desk) string {
		if fine(d) {
			return ""
		}
		return reason
	}
}

func kindIs(reason string, kinds ...fleet.Kind) obstacle {
	return unless(func(d Desk) bool { return d.Task != nil && slices.Contains(kinds, d.Task.Kind) }, reason)
}

var (
	checkout = kindIs("needs a worktree", fleet.Worktree, fleet.Main)
	worktree = kindIs("needs a task with a worktree", fleet.Worktree)
	unlanded = kindIs("needs a task with a branch", fleet.Worktree, fleet.Parked)
	parked   = kindIs("it is not parked", fleet.Parked)
	folder   = unless(func(d Desk) bool { return d.Task.HasFolder() }, "its folder is not there")
	idle     = unless(func(d Desk) bool { return !d.Task.Busy() }, "a command is at work in it")
	proven   = unless(func(d Desk) bool { return d.Task.Consent != "" }, "it is not ready to land")
	queued   = unless(func(d Desk) bool { return d.Task.Queued.Position > 0 }, "it is not in the queue")
	granted  = unless(func(d Desk) bool { return d.Task.Authority.Source == landing.EffortGrant }, "it has no grant")
	serving  = unless(func(d Desk) bool { return len(d.Task.Servers) > 0 }, "no server runs")
	within   = unless(func(d Desk) bool { return d.Task.ContainedIn != "" }, "no other branch has all its commits")
	local    = unless(func(d Desk) bool { return !d.Fleet.ByPullRequest }, "tasks land by pull request here")
	hasAgent = unless(func(d Desk) bool { return len(d.Agents) > 0 }, "no coding agent is on PATH")
)

func needs(obstacles ...obstacle) []obstacle { return obstacles }

// Catalog is in the order of the menu.
var Catalog = []Action{
	{"land", "l", "Land on the trunk", needs(worktree, local, idle, proven), Desk.land},
	{"land all", "L", "Land the whole queue", needs(local), Desk.landAll},
	{"diff", "v", "View the diff", nil, show(detail.Diff)},
	{"pager", "V", "View the diff in your pager", needs(unlanded), Desk.pageDiff},
	{"agent", "a", "Open a coding agent", needs(worktree, folder, hasAgent), Desk.agent},
	{"shell", "s", "Open a shell", needs(checkout, folder), Desk.shell},
	{"new", "n", "Start a new task", nil, Desk.newTask},
	{"follow-up", "f", "Start a follow-up task on top of it", needs(worktree), Desk.followUp},
	{"checks", "c", "Run the checks", needs(checkout, folder, idle), Desk.checks},
	{"tests", "", "Run only the tests, with uncommitted work too", needs(checkout, folder, idle), Desk.tests},
	{"update", "u", "Update from its parent or the trunk", needs(worktree, folder, idle), Desk.update},
	{"publish", "P", "Publish as a pull request", needs(worktree, idle), Desk.publish},
	{"sync", "S", "Sync with the remote and the forge", nil, Desk.sync},
	{"dev", "d", "Start or stop its dev servers", needs(checkout, folder), Desk.toggleServers},
	{"restart", "", "Restart its dev servers", needs(checkout, serving), Desk.restartServers},
	{"submit", "", "Submit to the queue", needs(worktree, local, idle, proven), Desk.submit},
	{"withdraw", "", "Withdraw from the queue", needs(worktree, queued), Desk.withdraw},
	{"grant", "g", "Grant a landing without review", needs(worktree, local), Desk.grant},
	{"revoke", "", "Revoke its grant", needs(worktree, granted), Desk.revoke},
	{"rename", "e", "Rename", needs(worktree, idle), Desk.rename},
	{"park", "p", "Park: remove the folder, keep the branch", needs(worktree, idle), Desk.park},
	{"reclaim", "", "Reclaim a folder whose work is elsewhere", needs(worktree, idle, within), Desk.reclaim},
	{"resume", "", "Resume a parked task", needs(parked), Desk.resume},
	{"drop", "D", "Drop", needs(unlanded, idle), Desk.drop},
	{"prune", "", "Prune the tasks that have landed", nil, Desk.prune},
	{"restore", "R", "Restore a removed task", nil, Desk.restore},
	{"updates", "U", "Check for updates", nil, Desk.releases},
}

func show(tab detail.Tab) func(Desk) Plan { return func(Desk) Plan { return just(Show(tab)) } }

func named(name string) Action {
	return Catalog[slices.IndexFunc(Catalog, func(a Action) bool { return a.Name == name })]
}

// Obstacle says why the action is not available, or is empty.
func (a Action) Obstacle(d Desk) string {
	for _, need := range a.needs {
		if reason := need(d); reason != "" {
			return reason
		}
	}
	return ""
}

// Plan begins the action, or says why it cannot be done.
func (a Action) Plan(d Desk) Plan {
	if reason := a.Obstacle(d); reason != "" {
		return just(Notice(a.Label + ": " + reason + "."))
	}
	return a.plan(d)
}

// Menu lists every action, and what status advises for the project. Those that are not available come last.
func (d Desk) Menu() Menu {
	menu := Menu{Title: "Actions"}
	if d.Task != nil {
		menu.Title += " for " + d.Task.Title()
	}
	var unavailable []Option
	for _, a := range Catalog {
		if reason := a.Obstacle(d); reason != "" {
			unavailable = append(unavailable, Option{Key: a.Key, Label: a.Label, Note: reason})
		} else {
			menu.Options = append(menu.Options, Option{Key: a.Key, Label: a.Label, Plan: a.plan(d)})
		}
	}
	for _, advice := range d.Fleet.Attention {
		if len(advice.Argv) > 0 {
			menu.Options = append(menu.Options, Option{Key: "!", Label: advice.Text, Plan: d.Follow(advice)})
		}
	}
	menu.Options = append(menu.Options, unavailable...)
	return menu
}

// byAdvice names the action that carries out a piece of status's advice.
var byAdvice = map[string]string{
	"accept": "land", "awaiting-owner": "land", "land-review": "land", "land-granted": "land",
	"land-unsubmitted": "land", "done": "checks", "update": "update", "update-parent": "update",
	"update-remote": "update", "publish": "publish", "pull-request": "sync", "review": "diff",
	"gate-red": "agent", "uncommitted": "agent", "no-work": "agent", "pr-checks-failed": "agent",
	"changes-requested": "agent", "resume": "resume", "start-task": "new", "pr-closed": "park",
	// Status advises a drop, which Enter must never mean.
	"landed": "prune", "worktree-kept": "prune",
}

// Next is what Enter does: the selected task's next action, as status gives it.
func (d Desk) Next() Action {
	t := d.Task
	if t == nil {
		return named("new")
	}
	name := byAdvice[t.Action.ID]
	switch {
	case t.Busy():
		return Action{Name: "watch", plan: show(detail.Checks)}
	case slices.Contains([]string{"exception", "stale", "stale-proven"}, t.State):
		// These are to be read before anything is done about them.
		name = "diff"
	case t.State == "contained":
		name = "reclaim"
	case name == "agent" && named(name).Obstacle(d) != "":
		name = "shell"
	case name == "" && len(t.Action.Argv) > 0:
		return Action{Name: "do as advised", plan: func(d Desk) Plan { return d.Follow(t.Action) }}
	}
	if next := named(cmp.Or(name, "shell")); next.Obstacle(d) == "" {
		return next
	}
	return Action{Name: "details", plan: show(detail.Overview)}
}
