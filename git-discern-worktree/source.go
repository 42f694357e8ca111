package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/landed"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// findSource settles the commit that a new worktree begins at, and its branch if that exists already.
func (opts *startOptions) findSource(w *newWorktree, t trunk.Trunk, refs map[string]git.Ref) (err error) {
	wanted := cmp.Or(opts.from, opts.branch)
	if wanted != "" && opts.ownerLock == "" && (opts.name == "" || opts.branch != "") {
		if w.resumes, err = w.findParked(wanted, refs); err != nil {
			return err
		}
	}
	switch {
	case w.resumes != nil:
		w.metadata = w.resumes.Task
		if w.returning, err = w.savedWith(w.resumes); err == nil {
			w.metadata.RestoredFrom = w.returning.Name
		}
		w.from, w.checkout.Branch = w.resumes.Branch, w.resumes.Branch
		w.checkout.Head = refs[git.Heads+w.resumes.Branch].ID
	case opts.branch != "":
		err = w.useBranch(opts.branch, t, refs)
	default:
		w.from, w.checkout.Head, err = w.resolve(opts.from, t, refs)
	}
	if err != nil {
		return err
	}
	m := &w.metadata
	m.Title, m.Brief, m.OwnerLock = cmp.Or(opts.title, m.Title), cmp.Or(opts.brief, m.Brief), opts.ownerLock
	m.CreatedFrom = cmp.Or(m.CreatedFrom, &task.Origin{Ref: w.from, Commit: w.checkout.Head})
	if t.Base.ID == "" || t.Base.ID == w.checkout.Head {
		return nil
	}
	own, err := landed.OwnCommits(w.repo, w.checkout.Head, t)
	if err != nil {
		return err
	}
	m.Started = m.Started || w.checkout.Branch != "" && len(own) > 0
	behind, err := w.repo.Commits(t.Base.ID, "^"+w.checkout.Head)
	w.behindTrunk = len(behind)
	return err
}

// resolve finds the commit that a user names, or with no name the trunk's. A
// branch wins over a tag of the same name.
func (r *run) resolve(name string, t trunk.Trunk, refs map[string]git.Ref) (shown, commit string, _ error) {
	if name == "" {
		if failure := t.Missing(r.project, refs); failure != nil {
			return "", "", failure
		}
		return git.ShortName(t.Base.Name), t.Base.ID, nil
	}
	if branch := cmp.Or(refs[git.Heads+name], refs[git.Remotes+name]); branch.ID != "" {
		return name, branch.ID, nil
	}
	// Git fails, too, for a name that is no revision at all, and that may still be a task's.
	if commit, _ := r.project.Git.ResolveCommit(r.ctx, name); commit != "" {
		return name, commit, nil
	}
	checkout, err := task.Find(r.project, name)
	if err == nil && checkout.Head != "" {
		return cmp.Or(checkout.Branch, name), checkout.Head, nil
	}
	if err != nil && verb.Explain(err).Slug != result.UnknownTarget {
		return "", "", err
	}
	if parked, err := r.findParked(name, refs); err != nil {
		return "", "", err
	} else if parked != nil {
		return parked.Branch, refs[git.Heads+parked.Branch].ID, nil
	}
	return "", "", unknownRef(name, "commit, branch or task", refs)
}

func unknownRef(name, kinds string, refs map[string]git.Ref) error {
	failure := result.Errorf(result.UnknownTarget, "no %s is named %q", kinds, name)
	var branches []string
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		branches = append(branches, git.ShortName(ref))
	}
	if len(branches) > 0 {
		nearest := text.Nearest(name, branches)
		failure.Hint("The nearest branch is "+nearest+". If it is new on the remote, add --fetch.", "")
	}
	return failure.Hint("See the branches.", "git branch --all")
}

// findBranch returns the ref that --branch means, and the name of its local branch. A local
// branch comes first, then one of the trunk's remote, and then one that a single other remote has.
func findBranch(p *project.Project, wanted string, t trunk.Trunk, refs map[string]git.Ref) (git.Ref, string, error) {
	name := git.ShortName(wanted)
	source := cmp.Or(refs[git.Heads+name], refs[git.Remotes+t.RemoteName+"/"+name])
	if source.ID != "" {
		return source, name, nil
	}
	remotes, err := p.Remotes()
	if err != nil {
		return git.Ref{}, "", err
	}
	if source = refs[git.Remotes+name]; source.ID != "" {
		remote, branch := remotes.Split(name)
		if remote == "" {
			// The refs of a remote that is no longer configured may linger.
			_, branch, _ = strings.Cut(name, "/")
		}
		return cmp.Or(refs[git.Heads+branch], source), branch, nil
	}
	var found []string
	for _, remote := range remotes.Names {
		if ref := refs[git.Remotes+remote+"/"+name]; ref.ID != "" {
			source, found = ref, append(found, git.ShortName(ref.Name))
		}
	}
	if len(found) > 1 {
		return git.Ref{}, "", result.Errorf(result.Ambiguous, "%q could be any of %s", name, strings.Join(found, ", ")).
			Hint("Name the remote too.", text.Command("git", "discern", "start", "--branch", found[0]))
	}
	return source, name, nil
}

// useBranch takes a local branch as it is, or makes the local copy of a remote one.
func (w *newWorktree) useBranch(wanted string, t trunk.Trunk, refs map[string]git.Ref) error {
	source, name, err := findBranch(w.project, wanted, t, refs)
	if err != nil {
		return err
	}
	if source.ID == "" || name == "HEAD" {
		return unknownRef(name, "local or remote branch", refs)
	}
	checkouts, err := w.project.Checkouts()
	if err != nil {
		return err
	}
	if holder := project.Holder(checkouts, name); holder != nil {
		return result.Errorf(result.PreconditionFailed, "%s is checked out in %s", name, holder.Path).
			Hint("Start a new branch from it instead.", text.Command("git", "discern", "start", "--from", name))
	}
	w.from, w.checkout.Branch, w.checkout.Head = git.ShortName(source.Name), name, source.ID
	if strings.HasPrefix(source.Name, git.Remotes) {
		if blocker := branchInTheWay(name, refs); blocker != "" {
			return result.Errorf(result.PreconditionFailed,
				"the local branch %s is in the way of %s: git cannot have both", blocker, name).
				Hint("Start a branch of another name from it.",
					text.Command("git", "discern", "start", "--from", source.Name))
		}
		w.makesBranch, w.upstream = true, source.Name
	}
	return nil
}

// configAt is the config that a checkout of the commit will have.
func (r *run) configAt(commit string) (*config.Config, error) {
	c, err := trunk.ConfigAt(r.repo, commit, git.ShortID(commit))
	if err != nil {
		return nil, err
	}
	if c == nil {
		return r.project.ConfigOf(project.Checkout{})
	}
	return r.project.Complete(c)
}
