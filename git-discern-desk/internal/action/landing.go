package action

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"git-discern/git-discern-desk/internal/detail"
	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

func (d Desk) land() Plan {
	t := d.Task
	p := proposal{
		title: "Land " + t.Title() + " on " + d.Fleet.Trunk, task: t,
		command:     verbs.Command{"accept", t.Operand, "--confirmed", fmt.Sprintf("--commit=%.12s", t.Head)},
		diffOptions: []string{"--committed"},
	}
	if t.Parent != nil {
		// The work of its parents lands with it.
		p.diffOptions = append(p.diffOptions, "--base="+git.Heads+d.Fleet.Trunk)
	}
	for _, checkpoint := range t.UnmetCheckpoints {
		p.command = p.command.With("--variance=" + checkpoint.ID)
		p.warn("This waives the checkpoint " + checkpoint.String())
	}
	return func(ctx context.Context) Step {
		p.notes = append(p.notes, d.describeWork(ctx, p)...)
		return d.ask(p)(ctx)
	}
}

// describeWork lists what a task would bring to the trunk.
func (d Desk) describeWork(ctx context.Context, p proposal) (lines screen.Lines) {
	const most = 8
	var work detail.Work
	command := verbs.Command{"worktree", "diff", p.task.Operand, "--stat"}.With(p.diffOptions...)
	if err := d.Runner.Look(ctx, command).Decode(&work); err != nil {
		lines.Add(page.Warn, "Its changes cannot be listed: "+err.Error())
		return lines
	}
	var paths []string
	for _, file := range work.Files {
		paths = append(paths, file.Path)
	}
	for _, commit := range work.Commits[:min(most, len(work.Commits))] {
		lines.Item(screen.Toned(page.Dim, git.ShortID(commit.ID)+" "), page.Normal, commit.Subject)
	}
	if rest := len(work.Commits) - most; rest > 0 {
		lines.Add(page.Dim, "and "+text.Count(rest, "more commit"))
	}
	lines.Add(page.Normal, "Changes "+text.List(paths, most)+".")
	if landing.ChangesRules(paths) {
		lines.Add(page.Warn, "It changes discern.toml, which can weaken the gate.")
	}
	return lines
}

// landAll first offers to submit the proven tasks that are not in the queue, since they are listed as ready too.
func (d Desk) landAll() Plan {
	outside := d.Fleet.Select(func(t *fleet.Task) bool {
		return t.Kind == fleet.Worktree && t.Consent != "" && t.Queued.Position == 0 && len(t.UnmetCheckpoints) == 0
	})
	if len(outside) == 0 {
		return d.landQueue
	}
	submit := Background{Title: "Submit " + text.Count(len(outside), "task"), Then: d.landQueue}
	var titles, commands []string
	for _, t := range outside {
		command := verbs.Command{"accept", "queue", t.Operand}
		submit.Commands = append(submit.Commands, command)
		titles, commands = append(titles, t.Title()), append(commands, command.String())
	}
	q := Question{Title: submit.Title + " to the queue first?", Yes: just(submit)}
	q.Command = strings.Join(commands, "\n")
	q.Lines.Add(page.Normal, "Proven, but not submitted: "+strings.Join(titles, ", ")+".")
	q.Lines.Add(page.Normal, "You are asked again before anything lands.")
	if len(d.Fleet.Queue) == 0 {
		return just(q)
	}
	return just(Menu{Title: "Land the queue", Options: []Option{
		{Label: "As it is, with " + text.Count(len(d.Fleet.Queue), "task"), Plan: d.landQueue},
		{Label: "With " + text.List(titles, 3) + " too", Note: "proven, but not submitted", Plan: just(submit)},
	}})
}

func (d Desk) landQueue(ctx context.Context) Step {
	var preview struct {
		Queue []landing.Entry `json:"queue"`
		Token string          `json:"approval_token"`
	}
	p := proposal{title: "Land the queue on " + d.Fleet.Trunk, command: verbs.Command{"accept", "--all", "--confirmed"}}
	answer := d.Runner.Look(ctx, p.command.With("--dry-run"))
	if answer.Decode(&preview) != nil {
		return Refusal{p.title, answer}
	}
	if preview.Token == "" {
		return Notice(strings.Join(answer.Plan.Details, " "))
	}
	// With the token, accept refuses a queue that has other commits than those listed here.
	p.command = p.command.With("--approval-token=" + preview.Token)
	for _, entry := range preview.Queue {
		tasks := d.Fleet.Select(func(t *fleet.Task) bool { return t.Path == entry.Path })
		name, tone, fate := entry.Effort, page.Normal, ""
		if len(tasks) > 0 {
			name = tasks[0].Title()
		}
		if entry.Reason != "" || len(entry.Variances) > 0 {
			tone, fate = page.Dim, "stays in the queue"
		}
		label := screen.Toned(page.Dim, strconv.Itoa(entry.Position)+"  ")
		p.notes.Item(label, tone, screen.Join(name, git.ShortID(entry.Head), fate))
	}
	return d.ask(p)(ctx)
}

func (d Desk) submit() Plan {
	command := verbs.Command{"accept", "queue", d.Task.Operand}
	return d.ask(proposal{title: "Submit " + d.Task.Title(), task: d.Task, command: command})
}

func (d Desk) withdraw() Plan {
	command := verbs.Command{"accept", "queue", "--revoke", d.Task.Operand}
	return d.ask(proposal{title: "Withdraw " + d.Task.Title(), task: d.Task, command: command})
}

// grant leaves the question to accept, which takes a yes only at a terminal, so that no program can give it.
func (d Desk) grant() Plan {
	return d.atTerminal("Grant "+d.Task.Title(), verbs.Command{"accept", "grant", d.Task.Operand})
}

func (d Desk) revoke() Plan {
	command := verbs.Command{"accept", "grant", "--revoke", d.Task.Operand}
	return d.ask(proposal{title: "Revoke the grant of " + d.Task.Title(), command: command})
}

func (d Desk) publish() Plan {
	p := proposal{title: "Publish " + d.Task.Title(), task: d.Task}
	p.command = verbs.Command{"pr", "publish", d.Task.Operand}
	// Status knows when there is no Proof to be had.
	if advice := d.Task.Action; advice.ID == "publish" && advice.Argv[len(advice.Argv)-1] == "--unproven" {
		p.command = p.command.With("--unproven")
	}
	return d.ask(p)
}

// sync prunes nothing. The tasks that it finds merged move to their section, where Enter asks.
func (d Desk) sync() Plan {
	return d.ask(proposal{title: "Sync with the remote", command: verbs.Command{"pr", "sync"}})
}
