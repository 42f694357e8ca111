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
func (c Checkout) Stopped() Stopped { return StoppedIn([]Checkout{c})[0] }

// StoppedIn is Stopped for several checkouts of one repository. It starts git once at most.
func StoppedIn(checkouts []Checkout) []Stopped {
	type question struct {
		place     int
		ref, kind string
	}
	found := make([]Stopped, len(checkouts))
	var questions []question
	var input strings.Builder
	var repo git.Client
	for i, c := range checkouts {
		found[i] = c.stoppedByFiles()
		// A cherry-pick can stop in the middle of a bisection, and is then the one to finish first.
		if found[i].Kind != "" && found[i].Kind != "bisect" {
			continue
		}
		if _, err := os.Lstat(filepath.Join(c.GitDir, "reftable")); err != nil {
			continue
		}
		commonDir, prefix := c.GitDir, "main-worktree/"
		if shared := followLink(filepath.Join(c.GitDir, "commondir"), ""); shared != "" {
			commonDir, prefix = shared, "worktrees/"+c.Name()+"/"
		}
		repo = git.Client{Dir: commonDir, GitDir: commonDir}
		// With reftable these two are no files.
		for _, q := range []question{{i, "REVERT_HEAD", "revert"}, {i, "CHERRY_PICK_HEAD", "cherry-pick"}} {
			questions = append(questions, q)
			input.WriteString(prefix + q.ref + "\n")
		}
	}
	if len(questions) == 0 {
		return found
	}
	output, _ := repo.ReadFrom(input.String(), "cat-file", "--batch-check=%(objecttype)")
	answers := strings.Split(output, "\n")
	for i, q := range questions {
		if i < len(answers) && answers[i] == "commit" {
			found[q.place] = Stopped{Kind: q.kind}
		}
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
