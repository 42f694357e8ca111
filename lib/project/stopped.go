package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// Stopped is a git command that stopped halfway and waits for the user.
type Stopped struct {
	// Kind is the command's name, or empty if there is none.
	Kind string `json:"kind"`
	// Branch is the branch being rebased or bisected, while HEAD is detached.
	Branch string `json:"branch,omitempty"`
}

// Stopped looks for the files that git's own prompt script looks for.
func (c Checkout) Stopped() Stopped {
	for _, sign := range []struct{ file, kind, branchFile string }{
		{"rebase-merge", "rebase", "rebase-merge/head-name"},
		{"rebase-apply/applying", "am", ""},
		{"rebase-apply", "rebase", "rebase-apply/head-name"},
		{"MERGE_HEAD", "merge", ""},
		{"CHERRY_PICK_HEAD", "cherry-pick", ""},
		{"REVERT_HEAD", "revert", ""},
		{"BISECT_LOG", "bisect", "BISECT_START"},
	} {
		if _, err := os.Lstat(filepath.Join(c.GitDir, sign.file)); err != nil {
			continue
		}
		found := Stopped{Kind: sign.kind}
		if name, err := os.ReadFile(filepath.Join(c.GitDir, sign.branchFile)); err == nil && !strings.HasPrefix(string(name), "detached HEAD") {
			found.Branch = git.ShortName(strings.TrimSpace(string(name)))
		}
		return found
	}
	// Between two commits of a series, only its list is left.
	if todo, _ := os.ReadFile(filepath.Join(c.GitDir, "sequencer", "todo")); strings.HasPrefix(string(todo), "revert") {
		return Stopped{Kind: "revert"}
	} else if len(todo) > 0 {
		return Stopped{Kind: "cherry-pick"}
	}
	return Stopped{}
}

// Holds reports whether a branch is checked out here, or is being rebased or bisected.
func (c Checkout) Holds(branch string) bool {
	return c.Branch == branch || c.Branch == "" && c.Stopped().Branch == branch
}

// MergeHeads are the commits that a merge under way brings in.
func (c Checkout) MergeHeads() []string {
	content, _ := os.ReadFile(filepath.Join(c.GitDir, "MERGE_HEAD"))
	return strings.Fields(string(content))
}

// Holder is the first of the checkouts that holds a branch, or nil.
func Holder(checkouts []Checkout, branch string) *Checkout {
	if i := slices.IndexFunc(checkouts, func(c Checkout) bool { return c.Holds(branch) }); i >= 0 {
		return &checkouts[i]
	}
	return nil
}
