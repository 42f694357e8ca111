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

// saveCommits points the recovery refs at all that only the worktree holds in git's terms.
func (r *run) saveCommits(saved *recovery, checkout project.Checkout, v inventory) (err error) {
	if checkout.Head == "" {
		return nil
	}
	// These commits are ours, and must not fail for want of the user's name or key.
	client := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir, Settings: []string{"core.safecrlf=false", "core.splitIndex=false"}, Env: []string{
		"GIT_AUTHOR_NAME=git discern", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=git discern", "GIT_COMMITTER_EMAIL=",
	}}
	if len(v.changes) > 0 {
		if saved.Staged, saved.Uncommitted, err = snapshot(client, checkout, saved.gitState); err != nil {
			return err
		}
	}
	updates := "create " + saved.ref() + " " + cmp.Or(saved.Uncommitted, checkout.Head) + "\n"
	strays, err := r.strayCommits(client, checkout)
	if err != nil && v.unreadable == nil {
		return err
	}
	if saved.Strays = len(strays) > 0; saved.Strays {
		keeper, err := commitTree(client, checkout.Head+"^{tree}", "Commits that only "+saved.ID+" knew of", strays...)
		if err != nil {
			return err
		}
		updates += "create " + saved.strayRef() + " " + keeper + "\n"
	}
	_, err = r.repo.WriteFrom(updates, "update-ref", "--stdin")
	return err
}

func commitTree(client git.Client, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return git.Line(client.Write(args...))
}

// snapshot commits the index and then the files, as the stash would, without
// touching the stash, the index or the branch.
func snapshot(client git.Client, checkout project.Checkout, state gitState) (staged, uncommitted string, _ error) {
	index := filepath.Join(checkout.GitDir, "index")
	scratch := index + ".snapshot"
	defer os.Remove(scratch)
	_ = os.Remove(scratch + ".lock")
	// Git judges which files to read again by the index's own time, so the copy must keep it.
	if exists(index) {
		if err := copyTree(index, scratch); err != nil {
			return "", "", err
		}
	}
	client.Env = append(slices.Clone(client.Env), "GIT_INDEX_FILE="+scratch)
	parents := []string{checkout.Head}
	// An index with conflicts makes no tree, so they get a commit of their own.
	if err := feed(client, state.unmerge(), "update-index", "-z", "--index-info"); err != nil {
		return "", "", err
	}
	tree, err := git.Line(client.Write("write-tree"))
	if err == nil && exists(index) {
		if staged, err = commitTree(client, tree, "Staged changes", checkout.Head); err != nil {
			return "", "", err
		}
		parents = append(parents, staged)
	}
	if exists(checkout.Path) {
		client.Dir, client.WorkTree = checkout.Path, checkout.Path
		if _, err = client.Write("add", "--all", "--sparse"); err == nil {
			tree, err = git.Line(client.Write("write-tree"))
		}
	}
	if err == nil && len(state.Conflicts) > 0 {
		var sides string
		sides, err = commitSides(client, state.Conflicts)
		parents = append(parents, sides)
	}
	if err == nil {
		uncommitted, err = commitTree(client, tree, "Uncommitted changes", parents...)
	}
	return staged, uncommitted, err
}

// commitSides empties the client's index, and commits each version of a conflicted file as STAGE/PATH.
func commitSides(client git.Client, conflicts []string) (string, error) {
	var entries []string
	for _, conflict := range conflicts {
		head, path, _ := strings.Cut(conflict, "\t")
		fields := strings.Fields(head)
		entries = append(entries, fields[0]+" "+fields[1]+"\t"+fields[2]+"/"+path)
	}
	_, err := client.Write("read-tree", "--empty")
	if err = cmp.Or(err, feed(client, entries, "update-index", "-z", "--index-info")); err != nil {
		return "", err
	}
	tree, err := git.Line(client.Write("write-tree"))
	if err != nil {
		return "", err
	}
	return commitTree(client, tree, "The sides of each conflict")
}

// strayCommits are those that no branch has, and that the worktree's own reflog
// and refs keep: left on a detached HEAD, reset away, or held by a stopped merge.
func (r *run) strayCommits(client git.Client, checkout project.Checkout) ([]string, error) {
	known, err := r.reflog(checkout, "%H")
	if err != nil {
		return nil, err
	}
	private, err := client.Refs("refs/worktree/", "refs/rewritten/")
	if err != nil {
		return nil, err
	}
	for _, ref := range private {
		known = append(known, ref.ID)
	}
	for _, file := range []string{"MERGE_HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"} {
		content, _ := readIfThere(filepath.Join(checkout.GitDir, file))
		known = append(known, strings.Fields(content)...)
	}
	if len(known) == 0 {
		return nil, nil
	}
	unreachable, err := client.ReadFrom(strings.Join(known, "\n")+"\n", "rev-list", "--ignore-missing", "--stdin", "--not", checkout.Head, "--branches", "--remotes")
	return git.Shared(strings.Fields(unreachable), known), err
}
