package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

type updateOptions struct {
	task, from string
	fetch      bool
}

func (c commands) declareUpdate() {
	var opts updateOptions
	command := c.effect(c.Command("update", "Merge the trunk into a task, and run its ensure commands again."),
		opts.update)
	optionalTask(command, &opts.task)
	command.Flag("from", "Merge this commit or task, not the trunk.").PlaceHolder("REF").StringVar(&opts.from)
	command.Flag("fetch", "Fetch first.").BoolVar(&opts.fetch)
}

type updateData struct {
	ID     string `json:"id"`
	From   string `json:"from"`
	Commit string `json:"commit"`
	// Behind and Files count what comes in. Overlap is what both sides changed.
	Behind    int      `json:"behind"`
	Files     int      `json:"files"`
	Overlap   []string `json:"overlap"`
	Conflicts []string `json:"conflicts,omitempty"`
	trustData
}

type merge struct {
	*setup
	updateData
	// ref is the surest name for the incoming commit, for a command to paste.
	ref   string
	trial git.Merge
}

func (opts *updateOptions) update(r *run) (verb.Report, error) {
	checkout, err := r.present(opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	interrupted, err := readUpdateJournal(checkout)
	if err != nil {
		return verb.Report{}, err
	}
	if interrupted != nil {
		undo := []verb.Action{{Kind: "git", Label: "undo", Note: "the merge of an interrupted update", Do: func() error {
			return undoMerge(checkout, *interrupted)
		}}}
		if r.DryRun() {
			const detail = "An interrupted update comes first, and then the merge."
			return verb.Preview("Update "+task.ID(r.project, checkout), undo, detail), nil
		}
		if err := r.Execute(r.ctx, undo); err != nil {
			return verb.Report{}, err
		}
	}
	return opts.mergeInto(r, checkout)
}

func (opts *updateOptions) mergeInto(r *run, checkout project.Checkout) (verb.Report, error) {
	s, err := r.setupOf(checkout)
	if err == nil {
		err = requireCommitted(r.project, checkout)
	}
	if err != nil {
		return verb.Report{}, err
	}
	t, refs, err := r.readTrunk(opts.fetch, opts.from)
	if err != nil {
		return verb.Report{}, err
	}
	m := &merge{setup: s, updateData: updateData{ID: s.identity.ID, Overlap: []string{}, trustData: s.untrusted.data()}}
	if m.From, m.Commit, err = r.resolve(opts.from, t, refs); err != nil {
		return verb.Report{}, err
	}
	m.ref = cmp.Or(refs[git.Heads+m.From].Name, refs[git.Remotes+m.From].Name, m.Commit)
	if err := m.measure(); err != nil {
		return verb.Report{}, err
	}
	r.Facts.Update = &logbook.Update{Behind: m.Behind, Files: m.Files, Overlap: len(m.Overlap)}

	action := verb.Action{Kind: "git", Label: "merge", Note: "it has all of " + m.From}
	if m.Behind > 0 {
		action.Note, action.Do = text.Count(m.Behind, "commit")+" of "+m.From, m.merge
	}
	if r.DryRun() {
		var details []string
		if len(m.Overlap) > 0 {
			details = []string{"Changed on both sides: " + text.List(m.Overlap, 20)}
		}
		if m.Conflicts = m.trial.Conflicts; len(m.Conflicts) > 0 {
			details = append(details, "It would conflict, and change nothing: "+text.List(m.Conflicts, 20))
		}
		preview := verb.Preview("Update "+m.ID, append([]verb.Action{action}, s.ensureActions(true)...), details...)
		preview.Data = m.updateData
		return preview, nil
	}
	if opts.from != "" && m.Behind > 0 {
		if err := m.reconsiderTrust(); err != nil {
			return verb.Report{}, err
		}
	}
	if err := r.Execute(r.ctx, []verb.Action{action}); err != nil {
		return verb.Report{}, err
	}
	// The merge may have brought new commands.
	if m.setup, err = r.setupOf(checkout); err != nil {
		return verb.Report{}, err
	}
	m.trustData = m.untrusted.data()
	if err := r.Execute(r.ctx, m.ensureActions(true)); err != nil {
		return verb.Report{}, err
	}
	return m.report(t, opts), nil
}

// reconsiderTrust comes before the merge, so that hooks which someone else's commit brings do not run in it.
func (m *merge) reconsiderTrust() (err error) {
	if err := distrustIfForeign(m.project, m.checkout, m.Commit); err != nil {
		return err
	}
	m.setup, err = m.setupOf(m.checkout)
	return err
}

func (m *merge) report(t trunk.Trunk, opts *updateOptions) verb.Report {
	sentence := m.ID + " already has all of " + m.From
	if m.Behind > 0 {
		sentence = "Merged " + text.Count(m.Behind, "commit") + " of " + m.From + " into " + m.ID
	}
	var hints []result.Hint
	if len(m.Overlap) > 0 {
		hints = append(hints, result.Hint{ID: "update-overlap",
			Text: "Both sides changed these, so read them again: " + text.List(m.Overlap, 20)})
	}
	if lagging := m.laggingSubmodules(); len(lagging) > 0 {
		hints = append(hints, result.Hint{ID: "update-submodules",
			Text:    "These submodules are not at the commits that the merge brought: " + text.List(lagging, 6) + ".",
			Command: updateSubmodules(m.checkout, lagging)})
	}
	if opts.fetch && opts.from == "" && t.Remote.ID != "" {
		if missed, _ := m.repo.Commits("-1", t.Remote.ID, "^"+m.Commit); len(missed) > 0 {
			hints = append(hints, result.Hint{ID: "trunk-behind",
				Text: "The local trunk lacks commits that the fetch brought.", Command: ours("trunk")})
		}
	}
	hints = append(hints, m.untrusted.hints(m.ID)...)
	return say(m.updateData, sentence+m.exceptFailures()+".", hints...)
}

// laggingSubmodules are new, or were moved by the merge, and no ensure command has seen to them.
func (m *merge) laggingSubmodules() []string {
	var moved, lagging []string
	for _, change := range m.trial.Changes {
		switch {
		case change.New.Mode != git.Gitlink:
		case isPopulated(filepath.Join(m.checkout.Path, change.Path)):
			moved = append(moved, change.Path)
		case change.Old.Mode != git.Gitlink:
			lagging = append(lagging, change.Path)
		}
	}
	if len(moved) > 0 {
		changes, _ := clientOf(m.checkout).Changes()
		lagging = append(lagging, git.Shared(moved, git.Paths(changes))...)
	}
	return lagging
}

func updateSubmodules(checkout project.Checkout, paths []string) string {
	return checkout.GitCommand(append([]string{"submodule", "update", "--init", "--recursive", "--"}, paths...)...)
}

// requireCommitted allows untracked files. Edits are refused, since an aborted merge could not keep them apart.
func requireCommitted(p *project.Project, checkout project.Checkout) error {
	if kind := checkout.Stopped().Kind; kind != "" {
		return result.Errorf(result.PreconditionFailed, "a git %s is under way", kind).
			Hint("Finish or abort it first.", checkout.GitCommand("status"))
	}
	if checkout.Head == "" {
		return result.Errorf(result.PreconditionFailed, "this worktree's branch has no commits").
			Hint("Make the first one.", checkout.GitCommand("commit"))
	}
	changes, err := clientOf(checkout).Changes()
	changes = slices.DeleteFunc(changes, func(change git.Change) bool { return change.Untracked })
	edited := git.Paths(changes)
	if len(edited) == 0 {
		return err
	}
	failure := result.Errorf(result.DirtyWorktree, "there are uncommitted changes to %s", text.List(edited, 6))
	submodules := slices.DeleteFunc(edited, func(path string) bool {
		return !isPopulated(filepath.Join(checkout.Path, path))
	})
	if len(submodules) > 0 {
		// To commit a submodule that lags would take the trunk's change to it back.
		return failure.Hint("If a submodule only lags behind an earlier update, bring it along.",
			updateSubmodules(checkout, submodules)).
			Hint("Commit what is your own work.", checkout.GitCommand("status"))
	}
	if advice := task.DirtyAdvice(p, checkout, changes); advice.ID != "commit" {
		failure.Hints = append(failure.Hints, advice)
		return failure
	}
	return failure.Hint("Commit them first.", checkout.GitCommand("commit", "--all"))
}

func (m *merge) measure() error {
	head := m.checkout.Head
	incoming, err := m.repo.Commits(m.Commit, "^"+head)
	if m.Behind = len(incoming); err != nil || m.Behind == 0 {
		return err
	}
	fork, err := m.repo.MergeBase(m.ctx, head, m.Commit)
	if err != nil {
		return err
	}
	if fork == "" {
		failure := result.Errorf(result.PreconditionFailed, "%s and %s have no commit in common", m.ID, m.From)
		if m.project.Shallow {
			return failure.Hint("This clone is shallow.", "git fetch --unshallow")
		}
		return failure.Hint("If they do belong together, merge by hand.",
			m.checkout.GitCommand("merge", "--allow-unrelated-histories", m.ref))
	}
	diffs, err := m.repo.Compare(m.ctx, git.Comparison{From: fork, To: head}, git.Comparison{From: fork, To: m.Commit})
	if err != nil {
		return err
	}
	m.Files, m.Overlap = len(diffs[1].Changed), append(m.Overlap, git.Shared(diffs[0].Changed, diffs[1].Changed)...)
	// The names are those that the merge itself will use for the sides of a conflict.
	if m.trial, err = clientOf(m.checkout).TryMerge(m.project.CommonDir, "HEAD", m.Commit); err != nil {
		return err
	}
	return m.requireRoom()
}

// requireRoom protects ignored files, which a merge replaces without a word. It goes by
// the merge's result, since git may put a file where neither side has one.
func (m *merge) requireRoom() error {
	if inTheWay := git.InTheWay(m.checkout.Path, m.trial.Changes); len(inTheWay) > 0 {
		return result.Errorf(result.Conflict, "%s would replace untracked or ignored files: %s",
			m.From, text.List(inTheWay, 6)).
			Hint("Move them away first.", m.checkout.GitCommand("status", "--ignored"))
	}
	return nil
}

// merge leaves the task merged, or else as it was. After a kill, its journal lets the next update see to that.
func (m *merge) merge() error {
	journal := updateJournal{Version: record.Version, Head: m.checkout.Head, Commit: m.Commit}
	if err := record.Write(task.UpdateJournalPath(m.checkout), journal); err != nil {
		return err
	}
	client := m.untrusted.client(m.checkout)
	client.Progress = m.Progress
	message := "Merge " + m.From + " into " + cmp.Or(m.checkout.Branch, m.ID)
	// Each flag overrules a setting. The stash is shared by all worktrees, so it is never used.
	_, mergeErr := client.Write("-c", "rerere.autoUpdate=false", "merge",
		"--quiet", "--ff", "--commit", "--no-squash", "--no-edit", "--no-autostash", "-m", message, m.Commit)
	if mergeErr == nil {
		m.Facts.AddMerge(m.ID, "update", m.checkout.Head, m.Commit, nil)
		return record.Remove(task.UpdateJournalPath(m.checkout))
	}
	changes, err := client.Changes()
	m.Conflicts = git.Paths(slices.DeleteFunc(changes, func(change git.Change) bool { return !change.Conflicted }))
	if err == nil && len(m.Conflicts) > 0 && len(m.checkout.MergeHeads()) > 0 {
		// Git knows best here, since rerere may have changed the files in conflict.
		_, err = client.Write("merge", "--abort")
	}
	if err == nil {
		err = undoMerge(m.checkout, journal)
	}
	if err != nil {
		return result.Errorf(result.ApplyFailed, "the merge failed, and could not be taken back: %w",
			errors.Join(mergeErr, err)).
			Hint("When the cause is mended, update again. That takes it back first.",
				text.Command("git", "discern", "update", m.ID))
	}
	if len(m.Conflicts) == 0 {
		return mergeErr
	}
	m.Facts.AddMerge(m.ID, "update", m.checkout.Head, m.Commit, m.Conflicts)
	failure := result.Errorf(result.Conflict, "%s conflicts with this task in %s", m.From, text.List(m.Conflicts, 20)).
		Hint("The worktree is as it was. Merge by hand, resolve the conflicts and commit.",
			m.checkout.GitCommand("merge", m.ref)).
		Hint("Then run the ensure commands.", text.Command("git", "discern", "update", m.ID))
	failure.Data = m.updateData
	return failure
}
