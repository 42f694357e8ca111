package history

import (
	"os"
	"path/filepath"
	"slices"

	"git-discern/lib/git"
)

// pick is a commit that the trunk is to get: a copy of source with other files, and perhaps more of a message.
type pick struct {
	source        *commit
	tree, message string
}

// replay is the line of picks so far.
type replay struct {
	*addition
	picks []pick
	// tree is what the next pick starts from.
	tree string
}

// rebase copies the task's commits onto the base, and leaves out its merges.
//
// `git rebase` would stop at each conflict that the task has resolved in a merge, and would drop whatever else
// was changed in one. Here each merge tells what the files must be at that point. The commits before it take
// their conflicted files from there, and the last of them makes up any other difference.
func (a *addition) rebase() error {
	baseTree, err := a.treeOf(a.base)
	if err != nil {
		return err
	}
	r := replay{addition: a, tree: baseTree}
	seen := map[string]bool{}
	line, _ := a.own.firstParents(a.task.Commit)
	for _, c := range line {
		goal, err := r.goalAt(c)
		if err == nil && goal != "" {
			err = r.reach(goal, a.own.work(c.id, seen))
		}
		if err != nil {
			return err
		}
	}
	if len(r.picks) == 0 {
		// The trunk has all the commits' changes. The landing still needs a commit, to bear its note.
		return a.squash()
	}
	a.result.Commit, err = r.write()
	return err
}

// goalAt is the trunk's tree with the task up to c, if c is a merge or the last commit. It is
// empty for any other, and for a merge that has a conflict with the trunk which a later one resolves.
func (r *replay) goalAt(c *commit) (string, error) {
	if c.id == r.task.Commit {
		return r.result.Tree, nil
	}
	if !c.isMerge() {
		return "", nil
	}
	tree, conflicts, err := r.mergeTree(r.ours, c.id)
	if len(conflicts) > 0 {
		return "", nil
	}
	return tree, err
}

// reach picks the commits, and ends at the tree goal.
func (r *replay) reach(goal string, commits []*commit) error {
	// resolver is the pick that last took a file from goal, and with it what later commits do to that file.
	resolver := -1
	for i, c := range commits {
		tree, resolved, err := goal, false, error(nil)
		if i < len(commits)-1 {
			tree, resolved, err = r.apply(c, goal)
		}
		if err != nil {
			return err
		}
		keep := tree != r.tree
		if !keep {
			// Like git, keep a commit that was meant to be empty, and drop one whose change the trunk has.
			before, err := r.treeOf(c.parents[0])
			if err != nil {
				return err
			}
			keep = before == c.tree
		}
		switch {
		case keep:
			r.picks, r.tree = append(r.picks, pick{c, tree, c.message}), tree
			if resolved {
				resolver = len(r.picks) - 1
			}
		case resolver >= 0:
			r.picks[resolver].absorb(c)
		}
	}
	if r.tree = goal; len(r.picks) > 0 {
		r.picks[len(r.picks)-1].tree = goal
	}
	return nil
}

// absorb keeps the message and the author of a commit whose whole change the pick has.
func (p *pick) absorb(c *commit) {
	var credit string
	if !c.author.is(p.source.author) {
		credit = "Co-authored-by: " + c.author.String()
	}
	p.message = paragraphs(p.message, c.message, credit)
}

// apply cherry-picks c onto the tree so far. Files in conflict are resolved to what goal has.
func (r *replay) apply(c *commit, goal string) (tree string, resolved bool, _ error) {
	// Our side shares c's parent, which so becomes the merge base.
	ours, err := r.repo.CommitAnonymously("Scratch", r.tree, c.parents[0])
	if err != nil {
		return "", false, err
	}
	tree, conflicts, err := r.mergeTree(ours, c.id)
	if err != nil || len(conflicts) == 0 {
		return tree, false, err
	}
	tree, err = r.takeFiles(tree, goal, conflicts)
	return tree, true, err
}

// takeFiles returns tree with the given paths as they are in another tree.
func (r *replay) takeFiles(tree, from string, paths []string) (string, error) {
	changes, err := r.repo.TreeChanges("", tree, from, "--")
	if err != nil {
		return "", err
	}
	var entries []string
	for _, change := range changes {
		if slices.Contains(paths, change.Path) {
			entries = append(entries, change.New.Mode+" "+change.New.ID+"\t"+change.Path)
		}
	}
	folder, err := newScratchFolder(r.options.Project)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	client := r.repo
	client.Env = slices.Concat(client.Env, []string{"GIT_INDEX_FILE=" + filepath.Join(folder, "index")})
	client.Settings = []string{"core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false"}
	if _, err := client.Write("read-tree", tree); err != nil {
		return "", err
	}
	if _, err := client.WriteFrom(git.Terminated(entries), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return git.Line(client.Write("write-tree"))
}

// write commits the picks, and returns the last. As in git, one that needs no change keeps its id.
func (r *replay) write() (tip string, err error) {
	tip = r.base
	for _, p := range r.picks {
		if c := p.source; c.parents[0] == tip && c.tree == p.tree && c.message == p.message {
			tip = c.id
		} else if tip, err = r.commit(p.tree, p.message, c.author, tip); err != nil {
			return "", err
		}
	}
	return tip, nil
}
