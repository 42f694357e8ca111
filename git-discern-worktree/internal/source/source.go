// Package source finds the commit or branch that a task starts from or merges, and fetches first if asked.
package source

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/git-discern-worktree/internal/lookup"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Reader reads the refs of one project.
type Reader struct {
	Project *project.Project
	Runner  plan.Runner
	Locks   *locks.Set
	Finder  lookup.Finder
}

// Trunk returns the trunk and all branches. If asked, it first fetches the remote that wanted names, or the trunk's.
func (r Reader) Trunk(ctx context.Context, fetchFirst bool, wanted string) (trunk.Trunk, map[string]git.Ref, error) {
	t, refs, err := trunk.Read(r.Project)
	if err != nil || !fetchFirst {
		return t, refs, err
	}
	remotes, err := r.Project.Remotes()
	if err != nil {
		return t, refs, err
	}
	named, _ := remotes.Split(wanted)
	if err := r.fetch(ctx, cmp.Or(named, t.RemoteName), t, remotes); err != nil {
		return t, refs, err
	}
	return trunk.Read(r.Project)
}

// FetchFor is Trunk after a fetch of the trunk's remote, and of those that the branches are published on.
func (r Reader) FetchFor(ctx context.Context, branches ...string) (trunk.Trunk, map[string]git.Ref, error) {
	t, refs, err := trunk.Read(r.Project)
	if err != nil {
		return t, refs, err
	}
	remotes, err := r.Project.Remotes()
	if err != nil {
		return t, refs, err
	}
	wanted := []string{t.RemoteName}
	for _, branch := range branches {
		published, _ := t.PublishedCopy(branch, refs, remotes)
		remote, _ := remotes.Split(git.ShortName(published.Name))
		if remote != "" && !slices.Contains(wanted, remote) {
			wanted = append(wanted, remote)
		}
	}
	for _, remote := range wanted {
		if err := r.fetch(ctx, remote, t, remotes); err != nil {
			return t, refs, err
		}
	}
	return trunk.Read(r.Project)
}

func (r Reader) fetch(ctx context.Context, remote string, t trunk.Trunk, remotes project.Remotes) error {
	if !slices.Contains(remotes.Names, remote) && t.Local.Remote != remote {
		return result.Errorf(result.PreconditionFailed, "there is no remote %s to fetch from", remote).
			Hint("Leave --fetch out, or add a remote with git remote add.", "git remote --verbose")
	}
	if r.Runner.DryRun() {
		r.Runner.Warn("a dry run does not fetch " + remote + ", so this plan goes by the last fetch")
		return nil
	}
	// In a task, the hooks of a fetch could be a stranger's.
	home := git.Client{Dir: r.Project.Home()}
	step := plan.Step{Kind: "git", Label: "fetch", Note: remote, Effect: fetch{home, r.Locks, remote}}
	return plan.Run(ctx, r.Runner, step)
}

type fetch struct {
	git    git.Client
	locks  *locks.Set
	remote string
}

func (f fetch) Apply(ctx context.Context) error {
	// Runs that fetch at once would fail on each other's ref locks.
	turn, err := f.locks.Wait(ctx, "fetch", "")
	if err != nil {
		return err
	}
	defer turn.Release()
	if _, err := f.git.Write("fetch", "--quiet", "--end-of-options", f.remote); err != nil {
		return result.Errorf(result.ApplyFailed, "fetch failed: %w", err).
			Hint("Leave --fetch out to go by the last fetch, or try it by itself.",
				text.Command("git", "fetch", f.remote))
	}
	return nil
}

// Resolve finds the commit that a user names, or with no name the trunk's. A
// branch wins over a tag of the same name.
func (r Reader) Resolve(
	ctx context.Context, name string, t trunk.Trunk, refs map[string]git.Ref,
) (shown, commit string, _ error) {
	if name == "" {
		if failure := t.Missing(r.Project, refs); failure != nil {
			return "", "", failure
		}
		return git.ShortName(t.Base.Name), t.Base.ID, nil
	}
	if branch := cmp.Or(refs[git.Heads+name], refs[git.Remotes+name]); branch.ID != "" {
		return name, branch.ID, nil
	}
	// Git fails, too, for a name that is no revision at all, and that may still be a task's.
	if commit, _ := r.Project.Git.ResolveCommit(ctx, name); commit != "" {
		return name, commit, nil
	}
	checkout, err := task.Find(r.Project, name)
	if err == nil && checkout.Head != "" {
		return cmp.Or(checkout.Branch, name), checkout.Head, nil
	}
	if err != nil && verb.Explain(err).Slug != result.UnknownTarget {
		return "", "", err
	}
	parked, err := r.Finder.Parked(name, refs)
	if err != nil {
		return "", "", err
	}
	if parked != nil {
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
