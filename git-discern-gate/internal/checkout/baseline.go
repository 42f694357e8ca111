package checkout

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Baseline is a clean checkout at one commit. A run says something of that commit
// only if the checkout stays so.
type Baseline struct {
	Index Index
	state *State
	// reflogLength lets a HEAD be noticed that moved and came back.
	reflogLength int
}

// ReadBaseline is for a checkout with nothing uncommitted. It refuses edits that git status hides.
func (s *State) ReadBaseline() (Baseline, error) {
	b := Baseline{state: s}
	var err error
	verb.Together(
		func() { b.Index, err = s.ReadIndex() },
		func() { b.reflogLength = len(s.reflog()) },
	)
	if err == nil && len(b.Index.HiddenEdits) > 0 {
		err = s.hiddenEditsRefusal(b.Index.HiddenEdits)
	}
	return b, err
}

// reflog lists where HEAD has been, newest first. A repository need not keep one.
func (s *State) reflog() []string {
	commits, _ := s.Git.Commits("--walk-reflogs", "HEAD")
	return commits
}

// IndexIsCommits reports whether the index still has the commit's files. Unlike Drift, it looks at none of them.
func (b Baseline) IndexIsCommits() bool {
	s := b.state
	_, err := s.Git.Read("diff-index", "--cached", "--quiet", "--ignore-submodules=none", s.Here.Head, "--")
	return err == nil
}

// Drift is how a checkout has left its baseline.
type Drift struct {
	state *State
	// movedTo is another commit that HEAD has been at since.
	movedTo           string
	edited, untracked []string
	changes           []git.Change
}

// Drift returns nil if the checkout is as it was.
func (b Baseline) Drift() (*Drift, error) {
	s := b.state
	var changes []git.Change
	var index Index
	var head string
	var reflog []string
	var statusErr, indexErr, headErr error
	verb.Together(
		func() { changes, statusErr = s.Git.Changes() },
		func() { index, indexErr = s.ReadIndex() },
		func() {
			reflog = s.reflog()
			head, headErr = s.Git.Head()
		},
	)
	if err := cmp.Or(statusErr, indexErr, headErr); err != nil {
		return nil, err
	}
	drift := &Drift{state: s, edited: index.HiddenEdits, changes: changes}
	visited := append([]string{head}, reflog[:max(0, len(reflog)-b.reflogLength)]...)
	if i := slices.IndexFunc(visited, func(commit string) bool { return commit != s.Here.Head }); i >= 0 {
		drift.movedTo = visited[i]
	}
	for _, change := range changes {
		if change.Untracked {
			drift.untracked = append(drift.untracked, change.Path)
		} else {
			drift.edited = append(drift.edited, change.Path)
		}
	}
	if drift.movedTo == "" && len(drift.edited)+len(drift.untracked) == 0 {
		return nil, nil
	}
	return drift, nil
}

// Failure explains the drift. fixer is the label of the fix job that has just run, if one has.
func (d *Drift) Failure(fixer string) *result.Error {
	fail := func(problem string) *result.Error {
		return result.Errorf(result.GateFailed, "%s, so the run proves no commit", problem)
	}
	files := text.List(slices.Concat(d.edited, d.untracked), 5)
	switch {
	case d.movedTo != "":
		return fail("HEAD moved from "+git.ShortID(d.state.Here.Head)+" to "+git.ShortID(d.movedTo)+" during the run").
			Hint("See what moved it. No job may commit, and nobody else may while the gate runs.", "git reflog -5")
	case strings.HasPrefix(fixer, config.GeneratorLabel):
		return fail("the commit's generated files are out of date: "+fixer+" changed "+files).
			Hint(d.state.commitAdvice(d.changes, "They are generated anew. Review and commit them.")).
			Hint("Next time, run the generators before you commit.", "git discern prepare")
	case fixer != "":
		return fail(fixer+" changed "+files).
			Hint(d.state.commitAdvice(d.changes, "Its edits are still there. Review and commit them.")).
			Hint("Next time, run the fixers before you commit.", "git discern prepare")
	case len(d.edited) == 0:
		return fail(files+" appeared during the run").
			Hint("If a job made those files, list them in .gitignore and commit that.", "git status")
	}
	return fail(files+" changed during the run").
		Hint("The edits are still there. Commit or undo them; a job that rewrites files belongs in the fix stage.",
			"git status")
}
