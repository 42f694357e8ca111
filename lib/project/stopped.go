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

// Stopped looks for the signs that git's own prompt script looks for. Only with reftable does it start git.
func (c Checkout) Stopped() Stopped {
	found := c.stoppedByFiles()
	// A cherry-pick can stop in the middle of a bisection, and is then the one to finish first.
	if found.Kind != "" && found.Kind != "bisect" {
		return found
	}
	if _, err := os.Lstat(filepath.Join(c.GitDir, "reftable")); err != nil {
		return found
	}
	// There these two are no files. Every git that reads reftable knows the option.
	refs, _ := git.Client{Dir: c.GitDir, GitDir: c.GitDir}.Refs("--include-root-refs", "CHERRY_PICK_HEAD", "REVERT_HEAD")
	switch {
	case refs["CHERRY_PICK_HEAD"].ID != "":
		return Stopped{Kind: "cherry-pick"}
	case refs["REVERT_HEAD"].ID != "":
		return Stopped{Kind: "revert"}
	}
	return found
}

func (c Checkout) stoppedByFiles() Stopped {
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
		content, _ := os.ReadFile(filepath.Join(c.GitDir, sign.branchFile))
		// For a detached HEAD, a rebase notes some words in place of a full ref name.
		if name := strings.TrimSpace(string(content)); sign.kind == "bisect" || strings.HasPrefix(name, git.Heads) {
			found.Branch = git.ShortName(name)
		}
		return found
	}
	// Between two commits of a series, only its list is left.
	todo, _ := os.ReadFile(filepath.Join(c.GitDir, "sequencer", "todo"))
	switch {
	case strings.HasPrefix(string(todo), "revert"):
		return Stopped{Kind: "revert"}
	case len(todo) > 0:
		return Stopped{Kind: "cherry-pick"}
	}
	return Stopped{}
}

// Holds reports whether a branch is checked out here, or is being rebased or bisected.
func (c Checkout) Holds(branch string) bool {
	return c.Branch == branch || c.Branch == "" && c.stoppedByFiles().Branch == branch
}

// MergeHeads are the commits that a merge under way brings in. MERGE_HEAD is a file with reftable too.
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
