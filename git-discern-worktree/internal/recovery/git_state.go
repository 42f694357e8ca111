package recovery

import (
	"os"
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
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

func (g *gitState) readGitState(checkout project.Checkout, v *inventory.Inventory) error {
	g.Settings = map[string][]byte{}
	for _, name := range settingFiles {
		content, err := files.ReadIfThere(filepath.Join(checkout.GitDir, name))
		if err != nil {
			return err
		}
		if content != "" {
			g.Settings[name] = []byte(content)
		}
	}
	if v.Unreadable != nil {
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
	for _, change := range v.Changes {
		if change.New && !change.Untracked && files.Exists(filepath.Join(checkout.Path, change.Path)) {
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

func branchConfig(repo git.Client, branch string) (entries []string, _ error) {
	listed, err := repo.Read("config", "--local", "--null", "--list")
	for _, entry := range git.Records(listed) {
		key, _, _ := strings.Cut(entry, "\n")
		if name, ok := strings.CutPrefix(key, "branch."+branch+"."); ok && !strings.Contains(name, ".") {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// SaveBranchConfig keeps the upstream and the like, which go with a deleted branch.
func (saved *Record) SaveBranchConfig(repo git.Client) (err error) {
	if saved.DeletesBranch {
		saved.BranchConfig, err = branchConfig(repo, saved.Branch)
	}
	return err
}

// WriteSettings replaces the worktree's own, which git copies from the main checkout when it adds one.
func (g *gitState) WriteSettings(checkout project.Checkout) error {
	for _, name := range settingFiles {
		file := filepath.Join(checkout.GitDir, name)
		if err := os.RemoveAll(file); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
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

// writeRecords gives records to a git command on its stdin. It starts no git if there are none.
func writeRecords(client git.Client, records []string, args ...string) (err error) {
	if len(records) > 0 {
		_, err = client.WriteFrom(git.Terminated(records), args...)
	}
	return err
}
