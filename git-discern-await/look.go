package main

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// observer asks git and the records how a wait stands. It changes nothing, and takes no lock.
type observer struct {
	project *project.Project
	warn    func(message string)
}

// sighting is what one look found.
type sighting struct {
	met   bool
	trunk trunk.Trunk
	// head is the task's commit.
	head string
	// landed is true if the local or the remote trunk has the task's work, and inBase if the one that
	// tasks start from does.
	landed, inBase bool
	// signs are files of which one is sure to change when a commit, a Proof or a landing happens.
	signs []string
}

// look also brings w up to date. It refuses a condition that can no longer come true.
func (o observer) look(ctx context.Context, w *wait) (sighting, error) {
	t, refs, err := trunk.Read(o.project)
	if err != nil {
		return sighting{}, err
	}
	if missing := t.Missing(o.project, refs); missing != nil {
		return sighting{}, missing
	}
	s := sighting{trunk: t}
	for _, name := range []string{t.Local.Name, t.Remote.Name, "packed-refs", "reftable/tables.list"} {
		s.signs = append(s.signs, filepath.Join(o.project.CommonDir, name))
	}
	if w.condition == trunkMoved {
		if w.commit == "" {
			w.commit = t.Base.ID
		}
		s.met = t.Base.ID != w.commit
		return s, nil
	}

	where, err := o.locate(ctx, *w, refs)
	if err != nil {
		return s, err
	}
	s.head, w.branch = where.head, where.branch
	s.signs = append(s.signs, where.signs(o.project)...)
	if s.head != "" {
		missing := o.missing(ctx, s.head, t)
		// The trunk lacks nothing of a new task either, nor of one that has reset its work away.
		if missing > 0 || where.started || s.head == w.commit {
			w.commit, s.landed = s.head, missing == 0
		}
	}
	if s.landed {
		s.met, s.inBase = true, o.missing(ctx, s.head, trunk.Trunk{Local: t.Base, Base: t.Base}) == 0
		return s, nil
	}
	if w.condition == green && where.checkout != nil {
		s.met = isProven(*where.checkout)
	}
	return s, where.refuseHopeless(*w)
}

// missing counts the commits of head whose work the trunk lacks. It is negative if that is unknown.
func (o observer) missing(ctx context.Context, head string, t trunk.Trunk) int {
	repo := o.project.Repo()
	graph, err := ancestry.Read(ctx, repo, append(t.Tips(), head))
	verdict := landed.Verdict{Missing: -1, Err: err}
	if err == nil {
		search := landed.Search{Git: repo, CommonDir: o.project.CommonDir, Graph: graph, Trunk: t}
		verdict = search.Judge(ctx, []string{head})[0]
	}
	if verdict.Err != nil && ctx.Err() == nil {
		o.warn("cannot tell whether " + git.ShortID(head) + " has landed: " + verdict.Err.Error())
	}
	return verdict.Missing
}

func isProven(checkout project.Checkout) bool {
	// The files are the costly part, so they are looked at last.
	if proof.Inspect(checkout.StateDir(), checkout.Head, true).Status != proof.Honored {
		return false
	}
	changes, err := git.Client{Dir: checkout.Path, GitDir: checkout.GitDir, WorkTree: checkout.Path}.Changes()
	return err == nil && len(changes) == 0
}

// whereabouts is what is left of a task: its worktree, else its branch, else the record of its removal.
type whereabouts struct {
	checkout     *project.Checkout
	hasBranch    bool
	restorable   bool
	branch, head string
	// started is true if the task is known to have made a commit.
	started bool
}

func (o observer) locate(ctx context.Context, w wait, refs map[string]git.Ref) (whereabouts, error) {
	checkouts, err := o.project.Checkouts()
	if err != nil {
		return whereabouts{}, err
	}
	isAwaited := func(c project.Checkout) bool { return task.ID(o.project, c) == w.id }
	if i := slices.IndexFunc(checkouts, isAwaited); i >= 0 {
		return inWorktree(checkouts[i], w), nil
	}
	where := whereabouts{branch: w.branch, head: w.commit, started: w.commit != ""}
	removals := o.removals(ctx)
	if i := slices.IndexFunc(removals, func(r removal) bool { return r.ID == w.id }); i >= 0 {
		last := removals[i]
		where = whereabouts{restorable: true, branch: last.Branch, head: last.Head, started: last.Started}
	}
	if tip := refs[git.Heads+where.branch].ID; tip != "" {
		where.hasBranch, where.head = true, tip
	}
	return where, nil
}

func inWorktree(checkout project.Checkout, w wait) whereabouts {
	if checkout.Stopped().Branch != "" {
		// A rebase begins on the trunk's commit, where the task would seem to have landed.
		return whereabouts{checkout: &checkout, branch: w.branch}
	}
	metadata, _ := task.ReadMetadata(checkout)
	started, _ := landed.HasStarted(checkout, metadata)
	return whereabouts{checkout: &checkout, branch: checkout.Branch, head: checkout.Head, started: started}
}

func (where whereabouts) signs(p *project.Project) (paths []string) {
	if where.branch != "" {
		paths = append(paths, filepath.Join(p.CommonDir, git.Heads, where.branch))
	}
	if c := where.checkout; c != nil {
		// Git and we replace files by rename, which changes the time of their folder.
		paths = append(paths, c.GitDir, filepath.Join(c.GitDir, "reftable"), c.StateDir())
	}
	return paths
}

// refuseHopeless is for a task that has not landed.
func (where whereabouts) refuseHopeless(w wait) error {
	switch {
	case where.checkout != nil || where.hasBranch && w.condition == hasLanded:
		return nil
	case where.hasBranch:
		return result.Errorf(result.PreconditionFailed, "%s has no worktree, so it cannot pass the gate", w.id).
			Hint("Its branch can still land.", wait{hasLanded, w.id, w.branch, w.commit}.command())
	}
	failure := result.Errorf(result.PreconditionFailed, "%s was removed, and has not landed", w.id)
	if where.restorable {
		return failure.Hint("Its owner can bring it back.", text.Command("git", "discern", "worktree", "restore", w.id))
	}
	return failure.Hint("See which tasks there are.", "git worktree list")
}

// removal is an entry of what `worktree restore` lists.
type removal struct {
	ID, Title, Branch, Head string
	Started                 bool
}

// removals has the newest first. Without git-discern-worktree there are none.
func (o observer) removals(ctx context.Context) (removals []removal) {
	if !verb.Installed("worktree") {
		return nil
	}
	list := verb.Sibling{Verb: "worktree", Args: []string{"restore"}, Dir: o.project.Home(), For: &verb.Caller{}}
	answer, err := list.Run(ctx)
	if err == nil {
		err = json.Unmarshal([]byte(answer.Get("data.recoveries").Raw), &removals)
	}
	if err != nil && ctx.Err() == nil {
		o.warn("cannot list the removed tasks: " + err.Error())
	}
	return removals
}
