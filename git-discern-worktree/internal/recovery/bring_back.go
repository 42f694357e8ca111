package recovery

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

// restoration puts one removal's work in place. Each part may be done again after a kill.
type restoration struct {
	project  *project.Project
	saved    *Record
	checkout project.Checkout
	client   git.Client
	// displaced takes whatever stands in the way, in case that is more than setup's work.
	displaced string
}

// BringBack moves the saved work into a checkout. If that is at a later commit, it
// returns the saved files that the branch has changed since, and that now hide those changes.
func (saved *Record) BringBack(
	ctx context.Context, p *project.Project, checkout project.Checkout,
) (older []string, _ error) {
	displaced := files.NewFolderIn(saved.Folder(p, "displaced"))
	r := restoration{p, saved, checkout, git.Client{Dir: checkout.Path}.WithoutHooks(), displaced}
	for _, part := range []func() error{
		r.returnSettings, r.returnModules, r.repeatDeletions, r.returnFiles,
		r.returnIndex, r.returnIntents, r.returnConflicts, r.returnMarks, r.returnBranchConfig, r.relinkSubmodules,
		r.returnPullRequest,
	} {
		if err := part(); err != nil {
			return nil, err
		}
	}
	if checkout.Head == saved.Head {
		return nil, nil
	}
	diffs, err := p.Repo().Fetching().Compare(ctx, git.Comparison{From: saved.Head, To: checkout.Head})
	if err != nil {
		return nil, err
	}
	return git.Shared(saved.Files, diffs[0].Changed), nil
}

func (r restoration) returnPullRequest() error {
	if r.saved.PullRequest == nil {
		return nil
	}
	return r.saved.PullRequest.Write(r.checkout)
}

func (r restoration) setAside(path string) error {
	full := filepath.Join(r.checkout.Path, path)
	if !project.Within(r.checkout.Path, project.Resolve(filepath.Dir(full))) {
		return fmt.Errorf("%s leads out of the worktree", filepath.Dir(full))
	}
	return files.Move(full, filepath.Join(r.displaced, "files", path))
}

// returnSettings undoes what a step has made of the settings since the checkout.
func (r restoration) returnSettings() error {
	if len(r.saved.Settings) == 0 {
		return nil
	}
	if err := r.saved.WriteSettings(r.checkout); err != nil || !r.saved.Sparse {
		return err
	}
	_, err := r.client.Write("sparse-checkout", "reapply")
	return err
}

func (r restoration) returnModules() error {
	from, to := r.saved.Folder(r.project, "modules"), filepath.Join(r.checkout.GitDir, "modules")
	if !files.Exists(from) {
		return nil
	}
	index, err := r.client.Index()
	if err != nil {
		return err
	}
	// The submodules that a step has cloned cannot stay without their git directories.
	for entry := range index.Entries() {
		folder := filepath.Join(r.checkout.Path, entry.Path)
		if entry.Mode != git.Gitlink || !inventory.IsPopulated(folder) {
			continue
		}
		if err := files.Move(folder, filepath.Join(r.displaced, "submodules", entry.Path)); err != nil {
			return err
		}
		if err := os.Mkdir(folder, 0o777); err != nil {
			return err
		}
	}
	if err := files.Move(to, filepath.Join(r.displaced, "modules")); err != nil {
		return err
	}
	return files.Move(from, to)
}

// repeatDeletions takes away each file that was changed, and of which no copy was saved.
func (r restoration) repeatDeletions() error {
	if r.saved.Uncommitted == "" {
		return nil
	}
	changes, err := r.client.TreeChanges("", r.saved.Head, r.saved.Uncommitted, "--")
	copies := files.SetOf(r.saved.Files)
	for _, change := range changes {
		if copies.Covers(change.Path) {
			continue
		}
		if err := r.setAside(change.Path); err != nil {
			return err
		}
		// Like git, leave no empty folder behind.
		folder := filepath.Dir(change.Path)
		for folder != "." && syscall.Rmdir(filepath.Join(r.checkout.Path, folder)) == nil {
			folder = filepath.Dir(folder)
		}
	}
	return err
}

// returnFiles brings back all that is in the recovery folder, and not only what the record lists:
// a program that stood in the worktree may have gone on writing there.
func (r restoration) returnFiles() error {
	if err := r.returnFolders(); err != nil {
		return err
	}
	return files.Gather(r.saved.Folder(r.project, "files"), r.checkout.Path, r.saved.Folder(r.project, "displaced"))
}

// returnFolders puts each folder that was saved whole in place of what setup made, since a mix of the two is neither.
func (r restoration) returnFolders() error {
	for _, path := range r.saved.Files {
		from := r.saved.Folder(r.project, "files", path)
		if info, err := os.Lstat(from); err == nil {
			if !info.IsDir() {
				continue
			}
			if err := r.setAside(path); err != nil {
				return err
			}
		}
		if err := files.Move(from, filepath.Join(r.checkout.Path, path)); err != nil {
			return err
		}
	}
	return nil
}

// hasItsIndex is false against another commit, where the old index would stage the undoing of that commit.
func (r restoration) hasItsIndex() bool {
	return r.saved.Uncommitted != "" && r.checkout.Head == r.saved.Head
}

func (r restoration) returnIndex() error {
	if !r.hasItsIndex() {
		return nil
	}
	_, err := r.client.Write("read-tree", "--reset", cmp.Or(r.saved.Staged, r.saved.Head))
	if err != nil || r.saved.HadFolder {
		return err
	}
	// The index was all that was left of the worktree.
	missing, err := r.client.Read("ls-files", "-z", "--deleted")
	if err != nil {
		return err
	}
	return writeRecords(r.client, git.Records(missing), "checkout-index", "--index", "-z", "--stdin")
}

func (r restoration) trackedPaths() (files.Set, error) {
	index, err := r.client.Index()
	tracked := files.Set{}
	for entry := range index.Entries() {
		tracked[entry.Path] = true
	}
	return tracked, err
}

// returnIntents repeats `git add -N`. That command would match every path against every other, so the
// files are added outright, and a reset to the tree from before then leaves only the intent.
func (r restoration) returnIntents() error {
	if len(r.saved.Added) == 0 {
		return nil
	}
	tracked, err := r.trackedPaths()
	intended := slices.DeleteFunc(slices.Clone(r.saved.Added), func(path string) bool {
		return tracked[path] || !files.Exists(filepath.Join(r.checkout.Path, path))
	})
	if err != nil || len(intended) == 0 {
		return err
	}
	before, err := git.Line(r.client.Write("write-tree"))
	if err != nil {
		return err
	}
	client := r.client
	client.Settings = []string{"core.safecrlf=false"}
	if err := writeRecords(client, intended, "update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	_, err = client.Write("reset", "--quiet", "--no-refresh", "--intent-to-add", before, "--", ".")
	return err
}

func (r restoration) returnConflicts() error {
	if !r.hasItsIndex() {
		return nil
	}
	entries := slices.Concat(r.saved.unmerge(), r.saved.Conflicts)
	return writeRecords(r.client, entries, "update-index", "-z", "--index-info")
}

func (r restoration) returnMarks() error {
	if len(r.saved.SkipWorktree)+len(r.saved.AssumeUnchanged) == 0 {
		return nil
	}
	tracked, err := r.trackedPaths()
	if err != nil {
		return err
	}
	if err := r.mark("--skip-worktree", r.saved.SkipWorktree, tracked); err != nil {
		return err
	}
	return r.mark("--assume-unchanged", r.saved.AssumeUnchanged, tracked)
}

func (r restoration) mark(option string, paths []string, tracked files.Set) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !tracked[path] })
	copies := files.SetOf(r.saved.Files)
	for _, path := range paths {
		// A marked file is always saved, so one without a copy had been deleted.
		if r.saved.HadFolder && !copies.Covers(path) && !files.IsFolder(filepath.Join(r.checkout.Path, path)) {
			if err := r.setAside(path); err != nil {
				return err
			}
		}
	}
	return writeRecords(r.client, paths, "update-index", option, "-z", "--stdin")
}

func (r restoration) returnBranchConfig() error {
	if len(r.saved.BranchConfig) == 0 || r.checkout.Branch != r.saved.Branch {
		return nil
	}
	existing, err := branchConfig(r.client, r.saved.Branch)
	if err != nil {
		return err
	}
	for _, entry := range r.saved.BranchConfig {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if slices.ContainsFunc(existing, func(other string) bool { return strings.HasPrefix(other+"\n", key+"\n") }) {
			continue
		}
		if _, err := r.client.Write("config", "--local", "--add", "--", key, value); err != nil {
			return err
		}
	}
	return nil
}

// relinkSubmodules mends the relative links between saved submodules and their
// git directories, since a task may come back at another path or under another name.
func (r restoration) relinkSubmodules() error {
	for _, path := range r.saved.Submodules {
		folder := filepath.Join(r.checkout.Path, path)
		link, _ := files.ReadIfThere(filepath.Join(folder, ".git"))
		_, name, found := strings.Cut(strings.TrimSpace(link), "/"+r.saved.GitName+"/modules/")
		if !found {
			continue
		}
		module := filepath.Join(r.checkout.GitDir, "modules", name)
		there, _ := filepath.Rel(folder, module)
		back, _ := filepath.Rel(module, folder)
		config := filepath.Join(module, "config")
		if _, err := r.client.Write("config", "--file", config, "core.worktree", back); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, ".git"), []byte("gitdir: "+there+"\n"), 0o666); err != nil {
			return err
		}
	}
	return nil
}
