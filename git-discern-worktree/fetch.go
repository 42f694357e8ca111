package main

import (
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// readTrunk fetches first if asked: the remote that wanted names, or else the trunk's.
func (r *run) readTrunk(fetch bool, wanted string) (trunk.Trunk, map[string]git.Ref, error) {
	t, refs, err := trunk.Read(r.project)
	if err != nil || !fetch {
		return t, refs, err
	}
	remote, err := r.remoteOf(wanted, t.RemoteName)
	if err != nil {
		return t, refs, err
	}
	if r.DryRun() {
		r.Warn("a dry run does not fetch " + remote + ", so this plan goes by the last fetch")
		return t, refs, nil
	}
	err = r.Execute(r.ctx, []verb.Action{{Kind: "git", Label: "fetch", Note: remote, Do: func() error {
		// Runs that fetch at once would fail on each other's ref locks.
		turn, err := lock.Take(r.ctx, r.project.LockPath("fetch"), r.Command, func(string) error { return nil })
		defer turn.Release()
		if err == nil {
			_, err = r.project.Git.Write("fetch", "--quiet", "--end-of-options", remote)
		}
		return err
	}}})
	if err != nil {
		return t, refs, err
	}
	return trunk.Read(r.project)
}

func (r *run) remoteOf(ref, otherwise string) (string, error) {
	remotes, err := r.repo.Read("remote")
	for remote := range strings.FieldsSeq(remotes) {
		if strings.HasPrefix(git.ShortName(ref), remote+"/") {
			return remote, nil
		}
	}
	return otherwise, err
}
