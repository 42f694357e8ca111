package snapshot

import (
	"cmp"

	"git-discern/lib/parent"
	"git-discern/lib/pullrequest"
)

// HasLanded reports a task that has done work, all of whose commits a trunk has, or has a copy of.
func (c *Checkout) HasLanded() bool {
	h := &c.History
	if c.Main || !h.Counted {
		return false
	}
	// Plain git may have made the worktree for a branch that had its commits already.
	cameWithWork := h.Copy != "" && c.Records.Metadata.CreatedFrom == nil
	return h.OnTrunk() && c.Start.Started || cameWithWork || !h.HasWork() && c.Landing.Landed != ""
}

// LandedErr says why it is unknown whether the task has landed.
func (c *Checkout) LandedErr() error { return cmp.Or(c.History.CopyErr, c.Start.Err) }

// HasOwnWork is History.HasWork, but for what the task has from its parents.
func (c *Checkout) HasOwnWork() bool {
	if lineage := c.History.Lineage; lineage != nil && len(lineage.Files.Changed) == 0 {
		return false
	}
	return c.History.HasWork()
}

// Parents are the tasks that this one is built on, the nearest first.
func (c *Checkout) Parents() parent.Chain {
	if c.History.Lineage == nil {
		return nil
	}
	return c.History.Lineage.Chain
}

// LandedParent is a parent that has landed since the task was last updated, or nil. Until
// the next update the task holds that parent's commits, of which the trunk may have only a copy.
func (c *Checkout) LandedParent() *parent.Link {
	recorded := c.Records.Metadata.Parent
	for _, link := range c.Parents() {
		if link.State == parent.Open {
			break
		}
		if link.State == parent.Landed && !recorded.Landed {
			return &link
		}
		recorded = recorded.Parent
	}
	return nil
}

// LiveParent is the nearest parent that the task is still built on, or nil. It may have no work yet.
func (c *Checkout) LiveParent() *parent.Link {
	for _, link := range c.Parents() {
		if link.State == parent.Open || link.State == parent.Empty {
			return &link
		}
	}
	return nil
}

// IsContained reports that another branch has all of the task's commits, other than by being stacked with it.
func (c *Checkout) IsContained() bool {
	return c.History.ContainedIn != "" && len(c.Children) == 0 && (c.LiveParent() == nil || c.HasOwnWork())
}

// Drift counts commits against what the task follows: its parent while that is open, and else the trunk.
func (c *Checkout) Drift() (ahead, behind int) {
	switch lineage := c.History.Lineage; {
	case lineage == nil:
		return c.History.Ahead, c.History.Behind
	case lineage.Chain.Base() == nil:
		return lineage.Ahead, c.History.Behind
	default:
		return lineage.Ahead, lineage.Behind
	}
}

// Divergence is how a remote branch came to have commits that its task lacks.
type Divergence string

// The kinds of divergence.
const (
	// RemoteAhead has had commits added or rewritten, which an update brings in.
	RemoteAhead Divergence = "remote-ahead"
	// Rewritten has only commits that the task has since amended, rebased, dropped or copied.
	Rewritten Divergence = "rewritten"
	// Diverged has new commits on top of some that the task has rewritten.
	Diverged Divergence = "diverged"
	// Unrelated shares no work with the task, and may be someone else's branch of the same name.
	Unrelated Divergence = "unrelated"
)

// NeedsUpdate reports commits to bring in that no landing would bring: those of the task's
// remote branch, or those of the trunk that stand for a landed parent.
func (c *Checkout) NeedsUpdate() bool {
	lacksRemoteWork := c.Divergence == RemoteAhead || c.Divergence == Diverged
	return !c.Main && !c.UnderReview() && (lacksRemoteWork || c.LandedParent() != nil)
}

// QueuedWithGrant reports an entry in the queue for which nobody need be asked.
func (c *Checkout) QueuedWithGrant() bool {
	entry, authority := c.Landing.Queued, c.Landing.Authority
	// The queue knows nothing of parents.
	coversParents := c.Landing.UngrantedParent == "" || authority != nil && authority.Granted()
	return entry != nil && entry.Granted() && coversParents
}

// UnderReview reports a task that holds someone else's pull request, and is not ours to prove or publish.
func (c *Checkout) UnderReview() bool { return c.Source() != nil || c.Records.Metadata.Quarantined }

// Source is where the task got someone else's pull request from, or nil.
func (c *Checkout) Source() *pullrequest.Source {
	if c.Records.PullRequest == nil {
		return nil
	}
	return c.Records.PullRequest.Source
}

// CurrentPullRequest is the task's pull request, if the forge spoke of the commit that is checked out.
func (c *Checkout) CurrentPullRequest() *pullrequest.Record {
	if record := c.Records.PullRequest; record != nil && record.Commit == c.TaskHead {
		return record
	}
	return nil
}

// Unpushed counts the commits that wait to be pushed. It is nil without a remote.
func (c *Checkout) Unpushed() *int {
	unpushed := c.History.Unpushed
	// The forge has those of a pull request, though its branch may be deleted, or in a fork that we do not fetch.
	onForge := c.CurrentPullRequest() != nil || c.Source() != nil && c.Source().Commit == c.TaskHead
	if unpushed != nil && (onForge || c.History.Copy != "") {
		return new(0)
	}
	return unpushed
}
