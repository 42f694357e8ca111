// Package distance counts how far a checkout and the local trunk are from the remote trunk.
package distance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Counts are the commits that only the remote trunk has, and that only the other side has.
type Counts struct {
	Behind int `json:"behind"`
	Ahead  int `json:"ahead"`
}

// Result has no counts where there is no true count to give.
type Result struct {
	Standing           trunk.Standing       `json:"standing"`
	LocalTrunkStanding trunk.Standing       `json:"local_trunk_standing"`
	Worktree           string               `json:"worktree"`
	OnTrunk            bool                 `json:"on_trunk"`
	Trunk              string               `json:"trunk,omitempty"`
	RemoteTrunk        string               `json:"remote_trunk,omitempty"`
	RemoteHead         string               `json:"remote_head,omitempty"`
	Checkout           *Counts              `json:"checkout,omitempty"`
	LocalTrunk         *Counts              `json:"local_trunk,omitempty"`
	Thresholds         config.TrunkDistance `json:"thresholds"`
	FetchedAt          time.Time            `json:"fetched_at,omitzero"`
	Message            string               `json:"message"`
	Remedy             string               `json:"remedy,omitempty"`
}

// Measure is for the project's own checkout. It goes by the last fetch.
func Measure(p *project.Project) (Result, error) {
	t, _, err := trunk.Read(p)
	if err != nil {
		return Result{}, err
	}
	d := Result{
		Worktree: p.Here.Path, Trunk: t.Name, OnTrunk: t.Name != "" && p.Here.Branch == t.Name,
		Thresholds: p.Config.TrunkDistance, FetchedAt: trunk.FetchedAt(p).UTC().Truncate(time.Second),
	}
	if t.Remote.ID != "" {
		d.RemoteTrunk, d.RemoteHead = git.ShortName(t.Remote.Name), t.Remote.ID
		var checkoutErr, localErr error
		verb.Together(
			func() { d.Checkout, checkoutErr = countCommits(p, t.Remote.ID, p.Here.Head, p.Here.MergeHeads()...) },
			func() {
				if !d.OnTrunk {
					d.LocalTrunk, localErr = countCommits(p, t.Remote.ID, t.Local.ID)
				}
			},
		)
		if err := cmp.Or(checkoutErr, localErr); err != nil {
			return Result{}, err
		}
	}
	if d.OnTrunk {
		d.LocalTrunk = d.Checkout
	}
	d.Standing, d.LocalTrunkStanding = d.Checkout.judge(d.Thresholds), d.LocalTrunk.judge(d.Thresholds)
	d.Message = d.describe(p)
	d.Remedy, err = d.remedy(p, t)
	return d, err
}

// countCommits returns nil if there is no true count to give. The commits that a merge
// brings in count as present, since the commit being made will hold them.
func countCommits(p *project.Project, remote, head string, merging ...string) (*Counts, error) {
	switch {
	case head == "":
		return nil, nil
	case head == remote && len(merging) == 0:
		return &Counts{}, nil
	}
	tips := append([]string{head}, merging...)
	if p.Shallow {
		// History that is cut on one side only would give a false count.
		ownRoots, ownErr := p.Git.Commits(slices.Concat([]string{"--max-parents=0"}, tips)...)
		remoteRoots, remoteErr := p.Git.Commits("--max-parents=0", remote)
		if err := cmp.Or(ownErr, remoteErr); err != nil {
			return nil, err
		}
		if len(git.Shared(ownRoots, remoteRoots)) != max(len(ownRoots), len(remoteRoots)) {
			return nil, nil
		}
	}
	var d Counts
	count := func(args []string, into ...any) error {
		output, err := p.Git.Read(slices.Concat([]string{"rev-list", "--count"}, args, []string{"--"})...)
		if err == nil {
			_, err = fmt.Sscan(output, into...)
		}
		return err
	}
	if len(merging) == 0 {
		return &d, count([]string{"--left-right", remote + "..." + head}, &d.Behind, &d.Ahead)
	}
	if err := count(append([]string{remote, "--not"}, tips...), &d.Behind); err != nil {
		return nil, err
	}
	return &d, count(append(tips, "^"+remote), &d.Ahead)
}

func (d *Counts) judge(limits config.TrunkDistance) trunk.Standing {
	if d == nil {
		return trunk.Unmeasured
	}
	return trunk.Judge(d.Behind, limits)
}

func (d Result) describe(p *project.Project) string {
	switch {
	case d.Trunk == "":
		return "no branch looks like the trunk"
	case d.RemoteTrunk == "":
		return "the trunk " + d.Trunk + " has no remote-tracking branch to count against"
	case p.Here.Head == "":
		return "this checkout has no commit"
	case d.Checkout == nil:
		return "this clone is too shallow to count against " + d.RemoteTrunk
	case d.Checkout.Behind == 0:
		return "has every commit of " + d.RemoteTrunk
	}
	behind := text.Count(d.Checkout.Behind, "commit") + " behind " + d.RemoteTrunk
	switch d.Standing {
	case trunk.Stale:
		return fmt.Sprintf("%s, and fail_behind is %d", behind, *d.Thresholds.FailBehind)
	case trunk.Lagging:
		return fmt.Sprintf("%s, and warn_behind is %d", behind, *d.Thresholds.WarnBehind)
	case trunk.Unjudged:
		return behind + ", with no threshold in [checkout.trunk_distance]"
	}
	return behind + ", which the thresholds allow"
}

func (d Result) remedy(p *project.Project, t trunk.Trunk) (string, error) {
	var commands []string
	checkoutBehind := d.Checkout != nil && d.Checkout.Behind > 0
	if checkoutBehind && len(p.Here.MergeHeads()) > 0 {
		commands = append(commands, p.Here.GitCommand("merge", "--continue"))
	}
	if d.LocalTrunk != nil && d.LocalTrunk.Behind > 0 {
		checkouts, err := p.Checkouts()
		if err != nil {
			return "", err
		}
		if command := t.CatchUp(checkouts, d.LocalTrunk.Ahead > 0); command != "" {
			commands = append(commands, command)
		}
	}
	if checkoutBehind && !d.OnTrunk && p.Here.Path != "" {
		merge := p.Here.GitCommand("merge", "--ff", "--no-edit", "--no-overwrite-ignore", t.Remote.Name)
		commands = append(commands, merge)
	}
	return strings.Join(commands, " && "), nil
}
