package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
)

// settingFiles are those of a worktree's git directory that the user has a say in.
var settingFiles = []string{"config.worktree", "info/sparse-checkout"}

// gitState is what git knows of a worktree and its branch, and no commit holds.
type gitState struct {
	Settings map[string][]byte `json:"settings,omitempty"`
	Sparse   bool              `json:"sparse,omitempty"`
	// BranchConfig is in the form of `git config --null --list`, and Conflicts in that of `update-index --index-info`.
	BranchConfig rawStrings `json:"branch_config,omitempty"`
	Conflicts    rawStrings `json:"conflicts,omitempty"`

	SkipWorktree    rawStrings `json:"skip_worktree,omitempty"`
	AssumeUnchanged rawStrings `json:"assume_unchanged,omitempty"`
	// Added may have been added only in intent, which no tree records.
	Added rawStrings `json:"added,omitempty"`
}

func (g *gitState) readGitState(checkout project.Checkout, v inventory) error {
	g.Settings = map[string][]byte{}
	for _, name := range settingFiles {
		content, err := readIfThere(filepath.Join(checkout.GitDir, name))
		if err != nil {
			return err
		} else if content != "" {
			g.Settings[name] = []byte(content)
		}
	}
	if v.unreadable != nil {
		return nil
	}
	client := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}
	if g.Settings["info/sparse-checkout"] != nil {
		sparse, _ := git.Line(client.Read("config", "--type=bool", "core.sparseCheckout"))
		g.Sparse = sparse == "true"
	}
	index, err := client.Index()
	for entry := range index.Entries() {
		// In a sparse checkout this mark follows from the patterns.
		if entry.SkipsWorktree() && !g.Sparse {
			g.SkipWorktree = append(g.SkipWorktree, entry.Path)
		}
		if entry.AssumedUnchanged() {
			g.AssumeUnchanged = append(g.AssumeUnchanged, entry.Path)
		}
		if entry.Stage != "0" {
			g.Conflicts = append(g.Conflicts, entry.Mode+" "+entry.ID+" "+entry.Stage+"\t"+entry.Path)
		}
	}
	for _, change := range v.changes {
		if change.New && !change.Untracked && exists(filepath.Join(checkout.Path, change.Path)) {
			g.Added = append(g.Added, change.Path)
		}
	}
	return err
}

// unmerge is the --index-info that takes the conflicted paths out of an index.
func (g *gitState) unmerge() (lines []string) {
	for _, conflict := range g.Conflicts {
		_, rest, _ := strings.Cut(conflict, " ")
		lines = append(lines, "0 "+rest)
	}
	return lines
}

func (r *run) branchConfig(branch string) (entries []string, _ error) {
	listed, err := r.repo.Read("config", "--local", "--null", "--list")
	for _, entry := range git.Records(listed) {
		key, _, _ := strings.Cut(entry, "\n")
		if name, ok := strings.CutPrefix(key, "branch."+branch+"."); ok && !strings.Contains(name, ".") {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// saveBranchConfig keeps the upstream and the like, which go with a deleted branch.
func (r *run) saveBranchConfig(saved *recovery) (err error) {
	if saved.DeletesBranch {
		saved.BranchConfig, err = r.branchConfig(saved.Branch)
	}
	return err
}

// writeSettings replaces the worktree's own, which git copies from the main checkout when it adds one.
func (g *gitState) writeSettings(checkout project.Checkout) error {
	for _, name := range settingFiles {
		file := filepath.Join(checkout.GitDir, name)
		if err := cmp.Or(os.RemoveAll(file), os.MkdirAll(filepath.Dir(file), 0o777)); err != nil {
			return err
		}
		if content := g.Settings[name]; content != nil {
			if err := os.WriteFile(file, content, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// returnSettings undoes what a step has made of the settings since the checkout.
func (h homecoming) returnSettings() error {
	if len(h.saved.Settings) == 0 {
		return nil
	}
	if err := h.saved.writeSettings(h.checkout); err != nil || !h.saved.Sparse {
		return err
	}
	_, err := clientOf(h.checkout).Write("sparse-checkout", "reapply")
	return err
}

func (h homecoming) returnBranchConfig() error {
	if len(h.saved.BranchConfig) == 0 || h.checkout.Branch != h.saved.Branch {
		return nil
	}
	present, err := h.branchConfig(h.saved.Branch)
	for _, entry := range h.saved.BranchConfig {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if err == nil && !slices.ContainsFunc(present, func(other string) bool { return strings.HasPrefix(other+"\n", key+"\n") }) {
			_, err = h.repo.Write("config", "--local", "--add", "--", key, value)
		}
	}
	return err
}

func (h homecoming) returnIndex() error {
	// Against another commit, the old index would stage the undoing of that commit.
	if h.saved.Uncommitted == "" || h.checkout.Head != h.saved.Head {
		return nil
	}
	client := clientOf(h.checkout)
	_, err := client.Write("read-tree", "--reset", cmp.Or(h.saved.Staged, h.saved.Head))
	if err == nil && !h.saved.HadFolder {
		// The index was all that was left of the worktree.
		err = checkOutMissing(client)
	}
	if err != nil {
		return err
	}
	return feed(client, slices.Concat(h.saved.unmerge(), h.saved.Conflicts), "update-index", "-z", "--index-info")
}

func (h homecoming) returnMarks() error {
	saved, client := h.saved, clientOf(h.checkout)
	if len(saved.SkipWorktree)+len(saved.AssumeUnchanged)+len(saved.Added) == 0 {
		return nil
	}
	index, err := client.Index()
	var tracked []string
	for entry := range index.Entries() {
		tracked = append(tracked, entry.Path)
	}
	skipped, assumed := git.Shared(saved.SkipWorktree, tracked), git.Shared(saved.AssumeUnchanged, tracked)
	isTracked, copies := setOf(tracked), setOf(saved.Files)
	for _, path := range slices.Concat(skipped, assumed) {
		// A marked file is always saved, so one without a copy had been deleted.
		if saved.HadFolder && !isBelow(path, copies) && !isFolder(filepath.Join(h.checkout.Path, path)) {
			err = cmp.Or(err, h.setAside(path))
		}
	}
	intended := slices.DeleteFunc(slices.Clone(saved.Added), func(path string) bool { return isTracked[path] })
	return cmp.Or(err,
		feed(client, skipped, "update-index", "--skip-worktree", "-z", "--stdin"),
		feed(client, assumed, "update-index", "--assume-unchanged", "-z", "--stdin"),
		feed(client, intended, "--literal-pathspecs", "add", "--intent-to-add", "--force", "--sparse", "--pathspec-file-nul", "--pathspec-from-file=-"))
}
