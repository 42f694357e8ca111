package main

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

func isPopulated(submodule string) bool { return exists(filepath.Join(submodule, ".git")) }

func (v *inventory) readSubmodule(root, path string) error {
	folder := filepath.Join(root, path)
	if !isPopulated(folder) {
		if strays, _ := os.ReadDir(folder); len(strays) > 0 {
			v.hidden = append(v.hidden, path)
		}
		return nil
	}
	var inner inventory
	err := inner.read(folder)
	if len(inner.changes)+len(inner.submodules) > 0 {
		v.submodules = append(v.submodules, path)
	}
	if inner.keepsModules || slices.Contains(v.edited, path) || len(inner.changes)+len(inner.ignored)+len(inner.hidden) > 0 {
		v.keepsModules = true
	}
	v.populated = append(v.populated, path)
	for _, below := range inner.populated {
		v.populated = append(v.populated, path+"/"+below)
	}
	for _, cache := range inner.caches {
		v.caches = append(v.caches, path+"/"+cache)
	}
	return err
}

// findUniqueCommits looks into the submodules' git directories, which live inside the worktree's own.
func (v *inventory) findUniqueCommits(checkout project.Checkout) {
	modules := filepath.Join(checkout.GitDir, "modules")
	if !exists(modules) {
		return
	}
	recorded, recordedErr := recordedCommits(checkout)
	_ = filepath.WalkDir(modules, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "objects" || !exists(filepath.Join(path, "..", "HEAD")) {
			return nil
		}
		module := filepath.Dir(path)
		unpushed := func(commits string, refs ...string) bool {
			// Its own work tree may be gone, and any will do for this question.
			found, err := git.Client{GitDir: module, WorkTree: module}.ReadFrom(commits,
				slices.Concat([]string{"rev-list", "-1", "--ignore-missing", "--stdin"}, refs, []string{"--not", "--remotes"})...)
			return found != "" || err != nil
		}
		name := module[len(modules)+1:]
		if (recordedErr != nil || unpushed(recorded, "HEAD", "--branches", "--glob=refs/stas[h]")) && !slices.Contains(v.submodules, name) {
			v.submodules = append(v.submodules, name)
		}
		// These are saved but are no obstacle: a tag may be the remote's own, and any amend leaves a commit in the reflog.
		v.keepsModules = v.keepsModules || unpushed("", "--all", "--reflog")
		return fs.SkipDir
	})
	v.keepsModules = v.keepsModules || len(v.submodules) > 0
}

// recordedCommits lists, one a line, the commits of submodules that a task's own commits point at.
func recordedCommits(checkout project.Checkout) (string, error) {
	client := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}
	own := []string{"--max-count=" + strconv.Itoa(searchLimit), "--ignore-missing", "HEAD"}
	if metadata, _ := task.ReadMetadata(checkout); metadata.MadeBranch != "" && metadata.CreatedFrom != nil {
		own = append(own, "^"+metadata.CreatedFrom.Commit)
	}
	commits, err := client.Commits(own...)
	if err != nil {
		return "", err
	}
	changes, err := client.TreeChanges(strings.Join(commits, "\n")+"\n", "--stdin", "--no-commit-id", "--root", "-m")
	var recorded strings.Builder
	for _, change := range changes {
		if change.New.Mode == git.Gitlink {
			recorded.WriteString(change.New.ID + "\n")
		}
	}
	return recorded.String(), err
}

// relinkSubmodules mends the relative links between saved submodules and their
// git directories, since a task may come back at another path or under another name.
func relinkSubmodules(checkout project.Checkout, saved *recovery) error {
	for _, path := range saved.Submodules {
		folder := filepath.Join(checkout.Path, path)
		link, _ := readIfThere(filepath.Join(folder, ".git"))
		_, name, found := strings.Cut(strings.TrimSpace(link), "/"+saved.GitName+"/modules/")
		if !found {
			continue
		}
		module := filepath.Join(checkout.GitDir, "modules", name)
		there, _ := filepath.Rel(folder, module)
		back, _ := filepath.Rel(module, folder)
		_, err := git.Client{Dir: checkout.Path}.Write("config", "--file", filepath.Join(module, "config"), "core.worktree", back)
		if err = cmp.Or(err, os.WriteFile(filepath.Join(folder, ".git"), []byte("gitdir: "+there+"\n"), 0o666)); err != nil {
			return err
		}
	}
	return nil
}
