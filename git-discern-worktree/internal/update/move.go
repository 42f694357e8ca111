package update

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/provision"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// move takes one commit into the task, by a merge or a rebase. It leaves the task moved, or else as it was.
// After a kill, its journal lets the next update see to that.
type move struct {
	// Incoming is this move's part of the plan's result.
	*Incoming
	plan *Plan
	// ref is the surest name for the incoming commit, for a command to paste.
	ref string
	// superseded are commits of the task's parents, whose work the incoming commit stands for in whatever form.
	superseded []string
	// inherited are the newest of those that the task holds and the incoming commit lacks. A rebase copies none of
	// their history. Replaced are those among them that no earlier update has bridged.
	inherited, replaced []string
	rebases             bool
	mayBeForeign        bool

	// head is where the task is before the move, and trial is what the move does to its files.
	head  string
	trial git.Merge

	client git.Client
}

func (p *Plan) addMove(into *Incoming, from, commit string) *move {
	*into = Incoming{From: from, Commit: commit, Overlap: []string{}}
	ref := cmp.Or(p.refs[git.Heads+from].Name, p.refs[git.Remotes+from].Name, commit)
	m := &move{Incoming: into, plan: p, ref: ref}
	p.moves = append(p.moves, m)
	return m
}

func (m *move) step(setup *provision.Setup) plan.Step {
	step := plan.Step{Kind: "git", Label: "merge", Note: text.Count(m.Behind, "commit") + " of " + m.From, Effect: m}
	switch {
	case m.Rebase != nil:
		step.Label, step.Note = "rebase", "onto "+m.From
	case m.Behind == 0:
		return plan.Step{Kind: "git", Label: "merge", Note: "it has all of " + m.From}
	}
	isIgnoreFile := func(change git.TreeChange) bool { return path.Base(change.Path) == ".gitignore" }
	if slices.ContainsFunc(m.trial.Changes, isIgnoreFile) {
		// Git may stop ignoring a secret that setup copied.
		step.Watcher = setup.Watcher()
	}
	return step
}

func (m *move) Apply(ctx context.Context) error {
	if m.Rebase != nil {
		return m.rebase(ctx, m.client)
	}
	return m.merge(m.client)
}

func (m *move) isBase() bool { return m.Incoming == &m.plan.Result.Incoming }

// conflict is the refusal of a move that has met these conflicts. The command is git's, to do it by hand.
func (m *move) conflict(paths []string, advice string, command ...string) error {
	p, r := m.plan, &m.plan.Result
	p.Attempted, m.Conflicts, r.Conflicts = true, paths, paths
	failure := result.Errorf(result.Conflict, "%s conflicts with this task in %s", m.From, text.List(paths, 20))
	state := "The worktree is as it was. "
	if m.isBase() && r.Remote != nil {
		state = "Only " + r.Remote.From + " was brought in. "
	}
	failure.Hint(state+advice, p.request.Checkout.GitCommand(command...))
	again := []string{"git", "discern", "update", r.ID}
	switch {
	case !m.isBase():
		failure.Hint("Then go on with the update.", text.Command(append(again, p.request.flags()...)...))
	case p.request.Onto != "":
		failure.Hint("Then record the new base.", text.Command(append(again, p.request.flags()...)...))
	default:
		failure.Hint("Then update again, for the installs and the ensure commands.", text.Command(again...))
	}
	failure.Hints = append(failure.Hints, p.notes...)
	failure.Data = *r
	return failure
}

// flags are those that make another update do the same.
func (r Request) flags() []string {
	switch {
	case r.Onto != "":
		return []string{"--onto=" + r.Onto}
	case r.Rebase:
		return []string{"--rebase"}
	}
	return nil
}

// subject is in the form that git gives a merge, which tools that check commit messages know.
func (m *move) subject() string {
	kind := "commit"
	switch {
	case strings.HasPrefix(m.ref, git.Heads):
		kind = "branch"
	case strings.HasPrefix(m.ref, git.Remotes):
		kind = "remote-tracking branch"
	}
	return "Merge " + kind + " '" + m.From + "' into " + cmp.Or(m.plan.request.Checkout.Branch, "HEAD")
}
