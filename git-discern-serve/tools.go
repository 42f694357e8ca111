package main

import (
	"cmp"
	"strings"
)

// effect is what a tool does to a checkout.
type effect int

const (
	looks effect = iota
	adds
	// rewrites is for a tool that may change or delete files that exist.
	rewrites
)

// tool is one command of a verb. Its MCP tool, its HTTP route and their schemas all come from here.
type tool struct {
	// name is what follows `git discern`.
	name string
	// shortName, if set, names the MCP tool in place of name.
	shortName string
	// verb is the executable, and command its subcommand.
	verb, command      string
	title, description string
	effect             effect
	inputs             []input
	// route is set if the tool is offered over HTTP too.
	route string
	// ownRepository refuses a path in any repository but the served one.
	ownRepository bool
}

func (t *tool) mcpName() string {
	return "discern_" + strings.ReplaceAll(cmp.Or(t.shortName, t.name), " ", "_")
}

var (
	dryRunInput = input{name: "dry_run", kind: boolean, help: "Show what would be done, and do nothing."}
	fetchInput  = input{name: "fetch", kind: boolean, help: "Fetch from the remote first."}
)

var statusTool = &tool{
	name: "status", verb: "status", route: "/api/v1/status", title: "Status",
	description: "Show what is true now in a checkout, and what to do next. " +
		"In the main checkout it lists every task. Ask at the start of a session, " +
		"and whenever the next step is unclear.",
	inputs: []input{
		{name: "all", kind: boolean, help: "Show every task, also from inside a worktree."},
		{name: "local", kind: boolean, help: "Show only this checkout."},
		{name: "verbose", kind: boolean, help: "Show the evidence, and cut no list short."},
	},
}

var trunkTool = &tool{
	name: "worktree trunk", verb: "worktree", command: "trunk", route: "/api/v1/worktrees/trunk",
	title: "Distance from the trunk", ownRepository: true,
	description: "Show how far a checkout and the local trunk are behind the remote trunk as of the last fetch, " +
		"and the commands that catch up. It fetches nothing.",
}

var startTool = &tool{
	name: "start", verb: "worktree", command: "start", effect: adds, title: "Start a task",
	description: "Make a branch and a ready worktree for a new task, running the project's setup commands. " +
		"Do the task's work in the path that it returns, and pass that as path in later calls.",
	inputs: []input{
		{name: "name", help: "The task's title, and the source of its id. The default is a codename."},
		{name: "title", help: "The title, if it is not the name."},
		{name: "brief", help: "One line on what the task is for."},
		{name: "from", mayBeEmpty: true,
			help: "Begin at this commit or task, not the trunk. A parked task is resumed."},
		{name: "branch", mayBeEmpty: true, help: "Work on this local or remote branch, under its own name."},
		fetchInput, dryRunInput,
	},
}

var awaitTool = &tool{
	name: "await", verb: "await", title: "Wait for another task",
	description: "Wait until another task passes the gate or lands, or until the trunk moves. Give one condition. " +
		"Use it in place of asking for status again and again. If met is false the time was up: " +
		"call again with resume. If it is true, the action says how to build on that work.",
	inputs: []input{
		{name: "green", mayBeEmpty: true, help: "Until this task's last commit has Proof, or has landed."},
		{name: "landed", mayBeEmpty: true, help: "Until the trunk has this task's work."},
		{name: "trunk_moved", kind: boolean, help: "Until the trunk is at another commit than now."},
		{name: "resume", mayBeEmpty: true, help: "The handle of a wait whose time was up."},
		{name: "timeout", kind: number, help: "Seconds; 0 looks once. The default is as long as a call may take."},
	},
}

// tools leaves out what only the owner does: grant, emergency, drop, publish, trust, seal and reset.
var tools = []*tool{
	statusTool,
	{
		name: "identity", verb: "identity", route: "/api/v1/identity", title: "Identity of a checkout",
		description: "Give a checkout's own id, port, database name and the like, so that tasks do not share them.",
		inputs: []input{
			{name: "field", kind: flagChoice,
				choices: []string{"id", "branch", "port", "seed", "site", "db", "worktree", "resources", "env"},
				help: "The value to give; the default is id. With env, every value. " +
					"With resources, every declared resource."},
			{name: "resource", help: "Give the handle of this declared resource, in place of a field."},
		},
	},
	{
		name: "patterns", verb: "patterns", route: "/api/v1/patterns", title: "Patterns in the logbook",
		description: "Report what the logbook says about how work gets done here: " +
			"findings with their evidence, or stats.",
		inputs: []input{
			{name: "stats", kind: boolean, help: "Show counts and durations."},
			{name: "all", kind: boolean, help: "Show every finding, and every detector's state."},
			{name: "since", help: "Leave out what came before a date (2026-07-01, in UTC) or an age (30d, 2w)."},
			{name: "logbook_file", help: "Read the sealed archive of this name, in place of the active logbook."},
		},
	},
	trunkTool,
	startTool,
	{
		name: "update", verb: "worktree", command: "update", effect: rewrites, title: "Update a task",
		description: "Merge the trunk into a task, and run its ensure commands again. Commit first. " +
			"A merge that conflicts is undone, and its files are named.",
		inputs: []input{
			{name: "from", mayBeEmpty: true, help: "Merge this commit or task, not the trunk."},
			{name: "onto", mayBeEmpty: true, help: "Build on this task from now on, and rebase the commits there."},
			{name: "rebase", kind: boolean, help: "Rebase, in place of a merge."},
			fetchInput, dryRunInput,
		},
	},
	awaitTool,
	{
		name: "worktree diff", shortName: "diff", verb: "worktree", command: "diff", title: "Changes of a task",
		description: "Show all that a task would bring: its commits, and one patch from where it left its base, " +
			"with uncommitted and untracked files. For a large change, ask for stat first.",
		inputs: []input{
			{name: "stat", kind: boolean, help: "Count the changed lines of each file, in place of the patch."},
			{name: "committed", kind: boolean, help: "Leave out uncommitted and untracked files."},
			{name: "files", kind: pathsAfterDot, help: "Show only these paths."},
		},
	},
	{
		name: "dev", verb: "dev", effect: adds, title: "Dev servers of a task",
		description: "Start the task's dev servers in the background on its own ports, and give their URLs. " +
			"Those that run already are left alone. It also stops and restarts them, and shows their output.",
		inputs: []input{
			{name: "action", kind: commandChoice, choices: []string{"start", "stop", "restart", "logs"},
				help: "The default is start."},
			{name: "server", kind: list, help: "Only these servers."},
		},
	},
	{
		name: "prepare", verb: "gate", command: "prepare", effect: rewrites, title: "Fix and check",
		description: "Run the project's fixers, which may rewrite files, and then its checks. " +
			"Uncommitted work is fine. Use it before you commit.",
		inputs: []input{dryRunInput},
	},
	{
		name: "test", verb: "gate", command: "test", effect: adds, title: "Run the tests",
		description: "Run the project's tests. Uncommitted work is fine. It records no Proof.",
		inputs:      []input{dryRunInput},
	},
	{
		name: "done", verb: "gate", command: "done", effect: rewrites, title: "Run the gate",
		description: "Run the whole gate, fixers included, on the checkout's commit, and record Proof of a pass. " +
			"Commit first. If it asks checkpoint questions, review the change and call again with met or unmet.",
		inputs: []input{
			{name: "met", kind: list, help: "The ids of checkpoints that you have found to be met."},
			{name: "unmet", help: "The id of one checkpoint that is not met. It needs why."},
			{name: "why", help: "The reason for unmet, on one line."},
			{name: "rerun", kind: boolean, help: "Run even if this commit already has a verdict."},
			{name: "ci", kind: boolean, help: "List checkpoints without enforcing them. Such a pass cannot land."},
			dryRunInput,
		},
	},
	{
		name: "accept", verb: "accept", effect: rewrites, title: "Land a task",
		description: "Submit a task's proven commit and, if there is consent, land it on the local trunk and remove " +
			"its worktree. It never pushes. " +
			"Without a grant it queues the task and answers awaiting_consent: " +
			"then show the owner the change, and ask. " +
			"confirmed is only your word that the owner said yes to this landing. " +
			"Nothing checks it, so never set it on your own judgement.",
		inputs: []input{
			{name: "action", kind: commandChoice, choices: []string{"land", "queue"},
				help: "With queue, only submit. The default is land."},
			{name: "target", help: "Act on this task (a title, an id, a branch or a path). " +
				"A landing then goes on to every submission that has a grant."},
			{name: "confirmed", kind: boolean, help: "Your word that the owner has said yes to this landing."},
			{name: "variance", kind: list,
				help: "The ids of unmet checkpoints that the owner has agreed to go without. It needs confirmed."},
			dryRunInput,
		},
	},
	{
		name: "impact", verb: "gate", command: "impact", title: "Impact of a task",
		description: "Show which scopes a task changes, and what the gate would run and ask for them.",
	},
	{
		name: "progress", verb: "gate", command: "progress", title: "Progress of a run",
		description: "Show how a run of the gate is going, or how it ended, and where its logs are.",
		inputs:      []input{{name: "handle", kind: operand, help: "The run. The default is this checkout's latest."}},
	},
	{
		name: "doctor", verb: "setup", command: "doctor", title: "Check the project's health",
		description: "Check git, the installed verbs, the config and the repository. Each problem comes with its fix.",
	},
}
