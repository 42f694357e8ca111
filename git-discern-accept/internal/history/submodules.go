package history

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/text"
)

// requireSubmodules refuses a commit of a submodule that the trunk's checkout could not get. Each worktree has
// its own copy of a submodule's repository, so a commit that was made in the task's goes with the task.
func (a *addition) requireSubmodules() error {
	for _, change := range a.result.Changes {
		if change.New.Mode != git.Gitlink {
			continue
		}
		// A submodule that only moves has the commit that the trunk had.
		if slices.ContainsFunc(a.result.Changes, func(other git.TreeChange) bool { return other.Old == change.New }) {
			continue
		}
		if change.Old.Mode != git.Gitlink {
			if err := a.requireURL(change.Path); err != nil {
				return err
			}
		}
		if err := a.requireObtainable(change.Path, change.New.ID, false); err != nil {
			return err
		}
	}
	return nil
}

// requireURL catches a repository that was added with `git add`, which leaves no word of where it is from.
func (a *addition) requireURL(path string) error {
	// This fails if there is no such file or key, and either is the answer.
	listed, _ := a.repo.Read("config", "--null", "--blob", a.result.Tree+":.gitmodules",
		"--get-regexp", `^submodule\..*\.path$`)
	if a.ctx.Err() != nil || strings.Contains(listed, "\n"+path+"\x00") {
		return a.ctx.Err()
	}
	return a.refuse(
		"adds the repository "+path+", which is not in .gitmodules, so no other checkout could get it", "",
		"Take it out of the index. Then ignore it or add it as a submodule, commit, and run done and accept.",
		a.task.Checkout.GitCommand("rm", "--cached", "--", ":(literal)"+path))
}

// requireObtainable uses no network. It goes by what the two checkouts have, and what they last heard from a remote.
func (a *addition) requireObtainable(path, id string, nested bool) error {
	var trunks submodule
	if home := a.hooks.home; home != nil {
		trunks = a.submoduleAt(home.Path, path)
	}
	tasks := a.submoduleAt(a.task.Checkout.Path, path)
	problem := "points the submodule " + path + " at " + git.ShortID(id)
	switch {
	case trunks.has(id), tasks.hasPublished(id), trunks.localRemote().has(id):
		return a.requireNested(tasks, path, id)
	case a.ctx.Err() != nil:
		return a.ctx.Err()
	case !tasks.has(id) && nested:
		return nil
	case !tasks.has(id):
		return a.refuse(problem+", which neither it nor the trunk's checkout has", "",
			"Show that the commit can be fetched, and submit the task again.",
			a.requeueAfter(a.task.Checkout.GitCommand("submodule", "update", "--init", "--", path)))
	}
	refspec := id + ":" + git.Heads + cmp.Or(a.task.Branch, a.task.ID)
	refusal := a.refuse(problem+", which only its own worktree has", "",
		"Push that commit, and submit the task again.",
		a.requeueAfter(text.Command("git", "-C", tasks.path, "push", tasks.remote(), refspec)))
	if trunks.path != "" {
		fetch := text.Command("git", "-C", trunks.path, "fetch", "--no-recurse-submodules", tasks.path, refspec)
		refusal.Failure.Hint("Or, if it is not to be published yet, copy it to the trunk's checkout.",
			a.requeueAfter(fetch))
	}
	return refusal
}

// requireNested looks at the submodules of a submodule, as far as the task has them checked out.
func (a *addition) requireNested(outer submodule, path, id string) error {
	if !outer.has(id) {
		return nil
	}
	listing, err := outer.git.Read("ls-tree", "-r", "-z", id)
	for _, entry := range git.Records(listing) {
		if rest, found := strings.CutPrefix(entry, git.Gitlink+" commit "); found {
			innerID, innerPath, _ := strings.Cut(rest, "\t")
			if err := a.requireObtainable(path+"/"+innerPath, innerID, true); err != nil {
				return err
			}
		}
	}
	return err
}

// submodule is one checkout's copy. The zero value is one that is not checked out, and has nothing.
// A question that git cannot answer counts as no, so it errs towards a refusal.
type submodule struct {
	path string
	git  git.Client
}

func (a *addition) submoduleAt(checkout, path string) submodule {
	folder := filepath.Join(checkout, path)
	// In an empty folder, git would answer for the repository around it.
	if _, err := os.Stat(filepath.Join(folder, ".git")); err != nil || checkout == "" {
		return submodule{}
	}
	return submodule{folder, git.Client{Dir: folder}.WithContext(a.ctx)}
}

func (s submodule) has(id string) bool {
	if s.path == "" {
		return false
	}
	_, err := s.git.Read("cat-file", "-e", id+"^{commit}")
	return err == nil
}

func (s submodule) hasPublished(id string) bool {
	if s.path == "" {
		return false
	}
	unpublished, err := s.git.Commits("--max-count=1", id, "--not", "--remotes")
	return err == nil && len(unpublished) == 0
}

func (s submodule) remote() string {
	listed, _ := s.git.Read("remote")
	if names := strings.Fields(listed); len(names) > 0 && !slices.Contains(names, "origin") {
		return names[0]
	}
	return "origin"
}

// localRemote is the repository that the submodule fetches from, if that is on this machine.
func (s submodule) localRemote() submodule {
	if s.path == "" {
		return s
	}
	url, _ := git.Line(s.git.Read("remote", "get-url", s.remote()))
	if s.path = strings.TrimPrefix(url, "file://"); !filepath.IsAbs(s.path) {
		return submodule{}
	}
	s.git.Dir = s.path
	return s
}
