package action

import (
	"context"
	"slices"

	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// proposal is a command that needs a yes.
type proposal struct {
	title   string
	command verbs.Command
	// task is nil for a command that is about none.
	task *fleet.Task
	// notes come before the command's own plan.
	notes screen.Lines
	// diffOptions make `git discern diff` show what the command acts on.
	diffOptions []string
	typed       string
}

func (p *proposal) warn(sentence string) { p.notes.Add(page.Warn, sentence) }

// grounds are all that a yes is given on: the verb's own dry run, and what the task holds.
type grounds struct {
	preview verbs.Answer
	head    string
	changes []git.Change
}

func (d Desk) groundsOf(ctx context.Context, p proposal) grounds {
	g := grounds{preview: d.Runner.Look(ctx, p.command.With("--dry-run"))}
	// Where git cannot read the task, the verb says what that means.
	if t := p.task; t != nil && t.HasFolder() {
		g.head, _ = git.Client{Dir: t.Path}.Head()
		g.changes, _ = git.Client{Dir: t.Path}.Changes()
	} else if t != nil && t.Branch != "" {
		refs, _ := git.Client{Dir: d.Runner.Dir}.Refs(git.Heads + t.Branch)
		g.head = refs[git.Heads+t.Branch].ID
	}
	return g
}

func (g grounds) equal(other grounds) bool {
	// A step that is skipped changes nothing, and may name a process that has ended since, such as our own git.
	effects := func(preview verbs.Answer) screen.Lines {
		return slices.DeleteFunc(planLines(preview), func(line screen.Line) bool { return line.Tone == page.Dim })
	}
	sameText := func(a, b screen.Line) bool { return a.Text == b.Text }
	return g.preview.OK == other.preview.OK && g.head == other.head && slices.Equal(g.changes, other.changes) &&
		slices.EqualFunc(effects(g.preview), effects(other.preview), sameText)
}

// ask shows the command's plan. After a yes it looks again, and runs the command only if nothing has changed.
func (d Desk) ask(p proposal) Plan {
	return func(ctx context.Context) Step { return d.question(p, d.groundsOf(ctx, p), "") }
}

func (d Desk) question(p proposal, shown grounds, warning string) Step {
	// The command and the notes were made for the commit that the desk showed, so they cannot be asked about again.
	if p.task != nil && shown.head != "" && shown.head != p.task.Head {
		return Notice(p.task.Title() + " has another commit by now, so nothing was done. Look again.")
	}
	if !shown.preview.OK {
		return Refusal{p.title, shown.preview}
	}
	q := Question{Title: p.title + "?", Command: p.command.String(), Typed: p.typed, DiffOptions: p.diffOptions}
	run := Background{Title: p.title, Commands: []verbs.Command{p.command}}
	if warning != "" {
		q.Lines.Add(page.Warn, warning)
	}
	if p.task != nil {
		q.Task, run.Task = p.task.Key, p.task.Key
		uncommitted := ""
		if len(shown.changes) > 0 {
			uncommitted = "uncommitted: " + text.List(git.Paths(shown.changes), 5)
		}
		q.Lines.Add(page.Dim, screen.Join(p.task.Branch, git.ShortID(shown.head), uncommitted))
	}
	for _, part := range []screen.Lines{p.notes, planLines(shown.preview)} {
		q.Lines.Gap()
		q.Lines = append(q.Lines, part...)
	}
	q.Yes = func(ctx context.Context) Step {
		if now := d.groundsOf(ctx, p); !now.equal(shown) {
			return d.question(p, now, "Something has changed since you were asked, so nothing was done. Look again.")
		}
		return run
	}
	return q
}

func planLines(preview verbs.Answer) (lines screen.Lines) {
	if preview.Plan == nil {
		lines.Add(page.Normal, preview.Message)
		return lines
	}
	for _, detail := range preview.Plan.Details {
		lines.Add(page.Normal, detail)
	}
	for _, warning := range preview.Warnings {
		lines.Add(page.Warn, warning)
	}
	lines.Gap()
	steps := slices.DeleteFunc(slices.Clone(preview.Plan.Steps), func(step result.Step) bool {
		return step.Disposition == "skip" && step.Note == ""
	})
	var labels []string
	for _, step := range steps {
		labels = append(labels, step.Label)
	}
	for i, label := range screen.Labels(labels) {
		if steps[i].Disposition == "skip" {
			lines.Item(label, page.Dim, "skip: "+steps[i].Note)
		} else {
			lines.Item(label, page.Normal, steps[i].Note)
		}
	}
	return lines
}

// Follow asks whether to run a command that a verb has advised. It may be any program, so it gets the terminal.
func (d Desk) Follow(advice result.Action) Plan {
	// The advice to leave a checkpoint unmet ends in a blank, for the user to fill.
	if last := len(advice.Argv) - 1; last > 0 && slices.Equal(advice.Argv[last-1:], []string{"--why", "REASON"}) {
		return just(Form{Title: advice.Text, Fields: []Field{{Label: "Reason"}}, Then: func(values []string) Plan {
			advice.Argv = slices.Concat(advice.Argv[:last-1], []string{"--why=" + values[0]})
			return d.Follow(advice)
		}})
	}
	q := Question{Title: "Run this?", Command: advice.Hint(d.Runner.Dir).Command}
	q.Lines.Add(page.Normal, advice.Text)
	q.Yes = just(Foreground{Title: advice.Text, Action: advice, Pause: true})
	return just(q)
}
