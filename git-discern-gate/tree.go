package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// index is what git tracks.
type index struct {
	manifest   string
	entries    int
	submodules []string
	// hidden are edits that git status does not report, because the file is
	// marked assume-unchanged or skip-worktree.
	hidden []string
	// partial is true if skip-worktree files are absent, as in a sparse checkout.
	partial bool
}

func (w *workspace) readIndex() (index, error) {
	manifest, err := w.Git.Index()
	if err != nil {
		return index{}, err
	}
	found := index{manifest: string(manifest)}
	var marked, markedIDs []string
	for entry := range manifest.Entries() {
		found.entries++
		if entry.Mode == git.Gitlink {
			found.submodules = append(found.submodules, entry.Path)
		} else if entry.SkipsWorktree() || entry.AssumedUnchanged() && entry.Stage == "0" {
			if info, err := os.Lstat(filepath.Join(w.Here.Path, entry.Path)); err != nil && !entry.SkipsWorktree() {
				found.hidden = append(found.hidden, entry.Path)
			} else if err != nil {
				found.partial = true
			} else if info.Mode().IsRegular() && entry.Mode != git.Symlink {
				marked, markedIDs = append(marked, entry.Path), append(markedIDs, entry.ID)
			}
		}
	}
	ids, err := w.hashFiles(marked)
	for i, id := range ids {
		if id != markedIDs[i] {
			found.hidden = append(found.hidden, marked[i])
		}
	}
	return found, err
}

func (w *workspace) hashFiles(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// There is no -z here, but a quoted path is understood.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var input strings.Builder
	for _, path := range paths {
		input.WriteString(`"` + escape.Replace(path) + "\"\n")
	}
	output, err := w.Git.ReadFrom(input.String(), "hash-object", "--stdin-paths")
	return strings.Fields(output), err
}

func (i index) refusal() error {
	if len(i.hidden) == 0 {
		return nil
	}
	unmark := func(flag string) string {
		return text.Command(append([]string{"git", "update-index", flag, "--"}, i.hidden[:min(len(i.hidden), 50)]...)...)
	}
	return result.Errorf(result.DirtyWorktree, "git status hides the edits of %s, marked assume-unchanged or skip-worktree", text.List(i.hidden, 5)).
		Hint("At the checkout's root, let git see them; then commit or undo them.", unmark("--no-assume-unchanged")+" && "+unmark("--no-skip-worktree"))
}

// baseline is a clean checkout at one commit, to which a run must keep.
type baseline struct {
	*workspace
	index index
	// reflogLength lets a HEAD be noticed that moved and came back.
	reflogLength int
}

func (w *workspace) readBaseline() (baseline, error) {
	b := baseline{workspace: w}
	var err error
	verb.Together(func() { b.index, err = w.readIndex() }, func() { b.reflogLength = len(w.reflog()) })
	return b, cmp.Or(err, b.index.refusal())
}

// reflog lists where HEAD has been, newest first. A repository need not keep one.
func (w *workspace) reflog() []string {
	commits, _ := w.Git.Commits("--walk-reflogs", "HEAD")
	return commits
}

// drift is how a checkout has left its baseline.
type drift struct {
	// movedTo is a commit that HEAD has been at since.
	movedTo        string
	edited, strays []string
}

// drift returns nil if the checkout is as it was.
func (b baseline) drift() (*drift, error) {
	var changes []git.Change
	var now index
	var head string
	var reflog []string
	var statusErr, indexErr, headErr error
	verb.Together(
		func() { changes, statusErr = b.Git.Changes() },
		func() { now, indexErr = b.readIndex() },
		func() {
			reflog = b.reflog()
			head, headErr = b.Git.Head()
		},
	)
	if err := cmp.Or(statusErr, indexErr, headErr); err != nil {
		return nil, err
	}
	found := &drift{edited: now.hidden}
	for _, visited := range slices.Insert(reflog[:max(0, len(reflog)-b.reflogLength)], 0, head) {
		if visited != b.Here.Head {
			found.movedTo = cmp.Or(found.movedTo, visited)
		}
	}
	for _, change := range changes {
		if change.Untracked {
			found.strays = append(found.strays, change.Path)
		} else {
			found.edited = append(found.edited, change.Path)
		}
	}
	if found.movedTo == "" && len(found.edited)+len(found.strays) == 0 {
		return nil, nil
	}
	return found, nil
}

func (d *drift) files() string { return text.List(slices.Concat(d.edited, d.strays), 5) }

// failure blames the fixer that has just run, if there is one.
func (d *drift) failure(head, fixer string) *result.Error {
	const consequence = "so the run proves no commit"
	if d.movedTo != "" {
		return result.Errorf(result.GateFailed, "HEAD moved from %s to %s during the run, %s", git.ShortID(head), git.ShortID(d.movedTo), consequence).
			Hint("See what moved it. No job may commit, and nobody else may while the gate runs.", "git reflog -5")
	}
	if fixer != "" {
		return result.Errorf(result.GateFailed, "%s changed %s, %s", fixer, d.files(), consequence).
			Hint("Its edits are still there. Review and commit them.", commitCommand).
			Hint("Next time, run the fixers before you commit.", "git discern prepare")
	}
	if len(d.edited) == 0 {
		return result.Errorf(result.GateFailed, "%s appeared during the run, %s", d.files(), consequence).
			Hint("If a job made those files, list them in .gitignore and commit that.", "git status")
	}
	return result.Errorf(result.GateFailed, "%s changed during the run, %s", d.files(), consequence).
		Hint("The edits are still there. Commit or undo them; a job that rewrites files belongs in the fix stage.", "git status")
}
