package publish

import (
	"cmp"
	"context"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// chooseBase takes the nearest parent that has not landed, or else the trunk.
func (p *Plan) chooseBase(ctx context.Context) error {
	f := p.fleet
	chain, err := parent.Read(f.Project, p.metadata.Parent, f.Refs, func(commit string) (bool, error) {
		missing, err := p.missingUpstream(ctx, commit)
		return missing == 0, err
	})
	if err != nil {
		return err
	}
	if p.proposal.Title, err = p.title(chain.Inherited()); err != nil {
		return err
	}
	for _, link := range chain {
		p.proposal.parentBranches = append(p.proposal.parentBranches, f.PushTarget(link.Branch).Branch)
	}
	if len(chain) > 0 && chain[0].State == parent.Landed && p.Task.Target.Copy.ID != "" {
		p.StaleBase = p.proposal.parentBranches[0]
	}
	p.proposal.usualBase = f.TrunkBranch()
	if link := chain.Base(); link != nil {
		if err := p.stackOn(*link); err != nil {
			return err
		}
	}
	p.Base = cmp.Or(p.request.Base, p.proposal.usualBase)
	if p.request.Base != "" && f.Refs[git.Remotes+f.Trunk.RemoteName+"/"+p.Base].ID == "" {
		return result.Errorf(result.UnknownTarget, "%s has no branch %q, as of the last fetch",
			f.Trunk.RemoteName, p.Base).Hint("See its branches.", "git branch --remotes")
	}
	return nil
}

func (p *Plan) stackOn(link parent.Link) error {
	f, published := p.fleet, p.fleet.PushTarget(link.Branch)
	publishParent := text.Command("git", "discern", "pr", "publish", link.ID)
	if p.request.Unproven {
		publishParent += " --unproven"
	}
	withoutAutoMerge := p.request
	withoutAutoMerge.AutoMerge = false
	switch {
	case p.request.AutoMerge:
		return result.Errorf(result.PreconditionFailed, "%s is built on %s, which has not landed", p.Task.ID, link.ID).
			Hint("Ask for --auto-merge once it has. Until then, publish without.", p.commandFor(withoutAutoMerge))
	case published.Remote != f.Trunk.RemoteName || f.Follows(link.Branch) != nil:
		p.runner.Warn("the pull request shows the commits of " + link.ID + " too, until that lands: " +
			"only a branch of " + f.Trunk.RemoteName + " can be its base")
		return nil
	case published.Copy.ID == "" && p.request.Base == "":
		return result.Errorf(result.PreconditionFailed, "%s is built on %s, which is not published",
			p.Task.ID, link.ID).Hint("Publish that first.", publishParent+" && "+p.Command())
	case p.request.Base == "" && f.Contains(p.Task.Head, link.Tip) && !f.Contains(published.Copy.ID, link.Tip):
		p.runner.Warn("the pull request shows commits of " + link.ID + " too, until you run " + publishParent)
	}
	p.proposal.usualBase = published.Branch
	return nil
}

// baseFor leaves a base that a person chose on the forge, or with --base on an earlier run.
func (p *Plan) baseFor(present string) string {
	wasOurs := slices.Contains(p.proposal.parentBranches, present) && present != p.Base
	if last := p.lastPublished(); last != nil {
		wasOurs = wasOurs || last.Base == present
	}
	if wasOurs || p.request.Base != "" {
		return p.Base
	}
	return present
}
