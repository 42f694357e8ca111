package main

import (
	"cmp"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// readTrunk fetches first if asked: the remote that wanted names, or else the trunk's.
func (r *run) readTrunk(fetch bool, wanted string) (trunk.Trunk, map[string]git.Ref, error) {
	t, refs, err := trunk.Read(r.project)
	if err != nil || !fetch {
		return t, refs, err
	}
	remotes, err := r.project.Remotes()
	if err != nil {
		return t, refs, err
	}
	named, _ := remotes.Split(wanted)
	remote := cmp.Or(named, t.RemoteName)
	if !slices.Contains(remotes.Names, remote) && t.Local.Remote != remote {
		return t, refs, result.Errorf(result.PreconditionFailed, "there is no remote %s to fetch from", remote).
			Hint("Leave --fetch out, or add a remote with git remote add.", "git remote --verbose")
	}
	if r.DryRun() {
		r.Warn("a dry run does not fetch " + remote + ", so this plan goes by the last fetch")
		return t, refs, nil
	}
	err = r.Execute(r.ctx, []verb.Action{{Kind: "git", Label: "fetch", Note: remote, Do: func() error {
		// Runs that fetch at once would fail on each other's ref locks.
		turn, err := lock.Take(r.ctx, r.project.LockPath("fetch"), r.Command, func(string) error { return nil })
		if err != nil {
			return err
		}
		defer turn.Release()
		if _, err := r.project.Git.Write("fetch", "--quiet", "--end-of-options", remote); err != nil {
			return result.Errorf(result.ApplyFailed, "fetch failed: %w", err).
				Hint("Leave --fetch out to go by the last fetch, or try it by itself.",
					text.Command("git", "fetch", remote))
		}
		return nil
	}}})
	if err != nil {
		return t, refs, err
	}
	return trunk.Read(r.project)
}
