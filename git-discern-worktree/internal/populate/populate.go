// Package populate has git put the tracked files into a worktree: at first, after a kill, and once
// git-crypt is unlocked.
package populate

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-discern/git-discern-worktree/internal/gitcrypt"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Fresh checks out HEAD in a worktree that has no files yet.
func Fresh(client git.Client) error {
	// Unlike `reset --hard` this locks no ref, so a kill leaves no lock outside the worktree's own git directory.
	_, err := client.Write("read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD")
	return err
}

// Files are the tracked files of one worktree.
type Files struct {
	Project  *project.Project
	Checkout project.Checkout
	// Git runs in the worktree.
	Git  git.Client
	Warn func(message string)
}

// CompleteStep finishes a checkout that a kill cut short, or that git was told to leave out.
func (f Files) CompleteStep() plan.Step {
	return plan.Step{Kind: "git", Label: "checkout", Note: "the files that are missing", Effect: complete{f}}
}

// Steps lists what the files still need, which is usually nothing.
func (f Files) Steps() []plan.Step {
	switch {
	case task.NeedsCheckout(f.Checkout):
		return []plan.Step{f.CompleteStep()}
	case gitcrypt.LacksKeys(f.Project, f.Checkout):
		return []plan.Step{{Kind: "git", Label: "unlock", Note: "git-crypt's files", Effect: unlock{f}}}
	}
	return nil
}

type complete struct{ files Files }

func (c complete) Apply(context.Context) error {
	if err := gitcrypt.LinkKeys(c.files.Project, c.files.Checkout); err != nil {
		return err
	}
	return completeCheckout(c.files.Git, c.files.Checkout, c.files.Warn)
}

// unlock is for a worktree that was checked out before the repository was unlocked.
type unlock struct{ files Files }

func (u unlock) Apply(context.Context) error {
	f := u.files
	if err := gitcrypt.LinkKeys(f.Project, f.Checkout); err != nil {
		return err
	}
	encrypted, err := gitcrypt.StillEncrypted(f.Git, f.Checkout)
	if err != nil {
		return err
	}
	for _, path := range encrypted {
		// Git would not write a file that it takes to be up to date.
		if err := os.Remove(filepath.Join(f.Checkout.Path, path)); err != nil {
			return err
		}
	}
	return checkOutPaths(f.Git, encrypted, "--index")
}

func checkOutMissing(client git.Client) error {
	missing, err := client.Read("ls-files", "-z", "--deleted")
	if err != nil {
		return err
	}
	return checkOutPaths(client, git.Records(missing), "--index")
}

// checkOutPaths writes files from the index. It starts no git if there are none.
func checkOutPaths(client git.Client, paths []string, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	args := slices.Concat([]string{"checkout-index"}, flags, []string{"-z", "--stdin"})
	_, err := client.WriteFrom(git.Terminated(paths), args...)
	return err
}
