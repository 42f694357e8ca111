package action

import (
	"cmp"
	"context"
	"time"

	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

func (d Desk) park() Plan {
	p := proposal{title: "Park " + d.Task.Title(), task: d.Task}
	p.notes.Add(page.Normal, "Its folder and its resources go. Its branch and title stay, and Enter resumes it.")
	if d.Task.Proven() {
		p.warn("Its Proof, its grant and its place in the queue go too.")
	}
	return d.remove(p, "park", "Its uncommitted work is saved, and comes back with it.", "")
}

func (d Desk) reclaim() Plan {
	p := proposal{title: "Reclaim the folder of " + d.Task.Title(), task: d.Task}
	p.command = verbs.Command{"worktree", "park", d.Task.Operand}
	p.notes.Add(page.Normal, "Its commits are part of "+d.Task.ContainedIn+". It is parked, and its branch stays.")
	return d.ask(p)
}

func (d Desk) drop() Plan {
	p := proposal{title: "Drop " + d.Task.Title(), task: d.Task}
	const forced = "That work goes with it. For 30 days, R can restore it."
	return d.remove(p, "drop", forced, cmp.Or(d.Task.Branch, d.Task.ID))
}

// remove adds --force only where the verb refuses without, and then says what the refusal was for.
func (d Desk) remove(p proposal, how, forced, typed string) Plan {
	p.command = verbs.Command{"worktree", how, p.task.Operand}
	return func(ctx context.Context) Step {
		plain := d.groundsOf(ctx, p)
		if plain.preview.OK {
			return d.question(p, plain, "")
		}
		p.command, p.typed = p.command.With("--force"), typed
		p.warn(plain.preview.Message)
		p.warn(forced)
		return d.ask(p)(ctx)
	}
}

func (d Desk) resume() Plan {
	command := verbs.Command{"worktree", "start", "--from=" + d.Task.Operand}
	return d.ask(proposal{title: "Resume " + d.Task.Title(), task: d.Task, command: command})
}

func (d Desk) prune() Plan {
	return d.ask(proposal{title: "Prune what has landed", command: verbs.Command{"worktree", "prune", "--yes"}})
}

func (d Desk) restore() Plan {
	return func(ctx context.Context) Step {
		var saved struct {
			Recoveries []struct {
				ID        string    `json:"id"`
				Name      string    `json:"name"`
				Title     string    `json:"title"`
				RemovedBy string    `json:"removed_by"`
				RemovedAt time.Time `json:"removed_at"`
			} `json:"recoveries"`
		}
		menu := Menu{Title: "Restore a removed task"}
		answer := d.Runner.Look(ctx, verbs.Command{"worktree", "restore"})
		if answer.Decode(&saved) != nil {
			return Refusal{menu.Title, answer}
		}
		for _, removal := range saved.Recoveries {
			title := cmp.Or(removal.Title, removal.ID)
			command := verbs.Command{"worktree", "restore", removal.Name}
			menu.Options = append(menu.Options, Option{
				Label: title, Note: screen.Join(removal.RemovedBy, text.Ago(removal.RemovedAt, time.Now())),
				Plan: d.ask(proposal{title: "Restore " + title, command: command}),
			})
		}
		if len(menu.Options) == 0 {
			return Notice("No removal has saved anything.")
		}
		return menu
	}
}
