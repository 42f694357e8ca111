// Package distance counts how far a checkout and the local trunk are behind the remote trunk.
package distance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

type distance struct {
	Behind int `json:"behind"`
	Ahead  int `json:"ahead"`
}

type distanceData struct {
	Standing           trunk.Standing       `json:"standing"`
	LocalTrunkStanding trunk.Standing       `json:"local_trunk_standing"`
	Worktree           string               `json:"worktree"`
	OnTrunk            bool                 `json:"on_trunk"`
	Trunk              string               `json:"trunk,omitempty"`
	RemoteTrunk        string               `json:"remote_trunk,omitempty"`
	RemoteHead         string               `json:"remote_head,omitempty"`
	Checkout           *distance            `json:"checkout,omitempty"`
	LocalTrunk         *distance            `json:"local_trunk,omitempty"`
	Thresholds         config.TrunkDistance `json:"thresholds"`
	FetchedAt          time.Time            `json:"fetched_at,omitzero"`
	Message            string               `json:"message"`
	Remedy             string               `json:"remedy,omitempty"`
}

// Report measures the project's Here. It fetches nothing.
func Report(p *project.Project) (verb.Report, error) {
	t, _, err := trunk.Read(p)
	if err != nil {
		return verb.Report{}, err
	}
	d := distanceData{
		Worktree: p.Here.Path, Trunk: t.Name, OnTrunk: t.Name != "" && p.Here.Branch == t.Name,
		Thresholds: p.Config.TrunkDistance, FetchedAt: trunk.FetchedAt(p).UTC().Truncate(time.Second),
	}
	if t.Remote.ID != "" {
		d.RemoteTrunk, d.RemoteHead = git.ShortName(t.Remote.Name), t.Remote.ID
		var checkoutErr, localErr error
		verb.Together(
			func() { d.Checkout, checkoutErr = measure(p, t.Remote.ID, p.Here.Head, p.Here.MergeHeads()...) },
			func() {
				if !d.OnTrunk {
					d.LocalTrunk, localErr = measure(p, t.Remote.ID, t.Local.ID)
				}
			},
		)
		if err := cmp.Or(checkoutErr, localErr); err != nil {
			return verb.Report{}, err
		}
	}
	if d.OnTrunk {
		d.LocalTrunk = d.Checkout
	}
	d.Standing, d.LocalTrunkStanding = d.Checkout.judge(d.Thresholds), d.LocalTrunk.judge(d.Thresholds)
	d.Message = d.describe(p)
	d.Remedy, err = d.remedy(p, t)
	return d.report(), err
}

// measure returns nil if there is no true count to give. The commits that a merge
// brings in count as present, since the commit being made will hold them.
func measure(p *project.Project, remote, head string, merging ...string) (*distance, error) {
	switch {
	case head == "":
		return nil, nil
	case head == remote && len(merging) == 0:
		return &distance{}, nil
	}
	tips := append([]string{head}, merging...)
	if p.Shallow {
		// History that is cut on one side only would give a false count.
		ours, oursErr := p.Git.Commits(slices.Concat([]string{"--max-parents=0"}, tips)...)
		theirs, theirsErr := p.Git.Commits("--max-parents=0", remote)
		if err := cmp.Or(oursErr, theirsErr); err != nil || len(git.Shared(ours, theirs)) != max(len(ours),
			len(theirs)) {
			return nil, err
		}
	}
	var d distance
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

func (d *distance) judge(limits config.TrunkDistance) trunk.Standing {
	if d == nil {
		return trunk.Unmeasured
	}
	return trunk.Judge(d.Behind, limits)
}

func (d distanceData) describe(p *project.Project) string {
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

func (d distanceData) remedy(p *project.Project, t trunk.Trunk) (string, error) {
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
		commands = append(commands, p.Here.GitCommand("merge", "--no-edit", t.Remote.Name))
	}
	return strings.Join(commands, " && "), nil
}

func (d distanceData) report() verb.Report {
	report := verb.Report{Data: d, Message: d.Message}
	if d.Remedy != "" {
		report.Hints = []result.Hint{{ID: "trunk-behind", Text: "Catch up with " + d.RemoteTrunk + ".",
			Command: d.Remedy}}
	}
	report.Render = func(p *page.Page) {
		counts := func(of *distance, standing trunk.Standing) string {
			if of == nil {
				return ""
			}
			return p.Join(string(standing), fmt.Sprintf("%d behind, %d ahead", of.Behind, of.Ahead))
		}
		fetched := "never"
		if !d.FetchedAt.IsZero() {
			fetched = text.Ago(d.FetchedAt, time.Now())
		}
		p.Title(string(d.Standing) + ": " + d.Message)
		if d.RemoteTrunk != "" {
			p.Fields(
				page.Field{Label: "This checkout", Value: counts(d.Checkout, d.Standing)},
				page.Field{Label: "Local " + d.Trunk, Value: counts(d.LocalTrunk, d.LocalTrunkStanding)},
				page.Field{Label: "Fetched", Value: fetched},
			)
		}
		p.Hints("Next action", report.Hints)
	}
	return report
}
