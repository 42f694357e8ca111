// Package registration makes a worktree's branch and git's entry for it, both or neither. Git does that in many
// small writes, and an entry that lacks some of them breaks gc and fetch for the whole repository.
package registration

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/task"
)

// Record is stored from before git's first write until the task has its metadata.
type Record struct {
	Version int    `json:"version"`
	GitName string `json:"git_name"`
	Path    string `json:"path"`
	// Branch is empty for a detached HEAD.
	Branch      string        `json:"branch,omitempty"`
	MakesBranch bool          `json:"makes_branch,omitempty"`
	Head        string        `json:"head"`
	Task        task.Metadata `json:"task"`
}

const format record.Format[Record] = 1

func recordPath(p *project.Project, gitName string) string {
	return filepath.Join(task.StartsDir(p), gitName+".json")
}

func (g Record) checkout(p *project.Project) project.Checkout {
	return project.Checkout{
		Worktree: git.Worktree{Path: g.Path, Head: g.Head, Branch: g.Branch},
		GitDir:   filepath.Join(p.CommonDir, "worktrees", g.GitName),
	}
}

// Register leaves a worktree that has its metadata and no files, or else nothing. It needs the registry lock.
func (g Record) Register(ctx context.Context, p *project.Project, from string) error {
	g.Version = format.Version()
	if err := format.Write(recordPath(p, g.GitName), g); err != nil {
		return err
	}
	// The branch is made apart, since `worktree add -b` may write the shared config and leaves its branch when
	// it fails.
	if g.MakesBranch {
		update := git.RefUpdate{Name: git.Heads + g.Branch, New: g.Head}
		if err := p.Repo().UpdateRefs(context.WithoutCancel(ctx), "branch: Created from "+from, update); err != nil {
			// If git refused, a branch of that name is someone else's. If it was killed, it may have made this one.
			g.MakesBranch = ctx.Err() != nil || endedBySignal(err)
			return errors.Join(err, g.rollBack(ctx, p))
		}
	}
	err := g.addEntry(ctx, p)
	if err == nil {
		err = g.finish(p)
	}
	if err != nil {
		return errors.Join(err, g.rollBack(ctx, p))
	}
	return nil
}

// endedBySignal also knows the exit codes by which a wrapper script around git reports a signal.
func endedBySignal(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	return ok && (failure.Exit == -1 || failure.Exit > 128)
}

func (g Record) addEntry(ctx context.Context, p *project.Project) error {
	target := []string{"--detach", "--", g.Path, g.Head}
	if g.Branch != "" {
		target = []string{"--", g.Path, g.Branch}
	}
	checkout := g.checkout(p)
	// Another tool may be halfway through an entry of its own, and git then fails before it writes anything.
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		_, err := p.Repo().Write(append([]string{"worktree", "add", "--quiet", "--no-checkout"}, target...)...)
		if err == nil && !checkout.Linked() {
			return errors.New("git gave the worktree another name than " + g.GitName)
		}
		if err == nil || files.Exists(checkout.GitDir) || ctx.Err() != nil || pause > time.Second/2 {
			return err
		}
		time.Sleep(pause)
	}
}

func (g Record) finish(p *project.Project) error {
	if err := g.Task.Write(g.checkout(p)); err != nil {
		return err
	}
	return format.Remove(recordPath(p, g.GitName))
}

// isComplete reports that git has written the whole entry. It locks an entry first, and unlocks it last.
func (g Record) isComplete(p *project.Project) bool {
	checkout := g.checkout(p)
	if files.Exists(filepath.Join(checkout.GitDir, "index")) {
		// Someone has mended the entry by hand, and works there.
		return true
	}
	return checkout.Linked() && !files.Exists(filepath.Join(checkout.GitDir, "locked"))
}

// rollBack removes whatever part of the entry git has written, and the branch. A file that someone has put
// into the folder stays.
func (g Record) rollBack(ctx context.Context, p *project.Project) error {
	checkout := g.checkout(p)
	link := filepath.Join(g.Path, ".git")
	if info, err := os.Lstat(link); checkout.Linked() || err == nil && info.Size() == 0 {
		if err := os.Remove(link); err != nil {
			return err
		}
	}
	if files.IsFolder(g.Path) {
		// This fails, rightly, if it is not empty.
		_ = os.Remove(g.Path)
	}
	if !files.Exists(filepath.Join(checkout.GitDir, "index")) {
		if err := os.RemoveAll(checkout.GitDir); err != nil {
			return err
		}
	}
	if g.MakesBranch {
		if err := deleteUnusedBranch(context.WithoutCancel(ctx), p, g.Branch, g.Head); err != nil {
			return err
		}
	}
	return format.Remove(recordPath(p, g.GitName))
}

// deleteUnusedBranch leaves a branch that has moved from head, or is checked out.
func deleteUnusedBranch(ctx context.Context, p *project.Project, branch, head string) error {
	name := git.Heads + branch
	refs, err := p.Repo().Refs(name)
	if err != nil || refs[name].ID != head {
		return err
	}
	checkouts, err := p.Checkouts()
	if err != nil || project.Holder(checkouts, branch) != nil {
		return err
	}
	return p.Repo().UpdateRefs(ctx, "", git.RefUpdate{Name: name, Old: head})
}
