package observe

import (
	"context"
	"maps"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/pullrequest"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// findStopped fills in Stopped for the checkouts that are shown, and for those with a detached HEAD.
func findStopped(s *snapshot.Snapshot) {
	asked := slices.DeleteFunc(slices.Clone(s.Checkouts), func(c *snapshot.Checkout) bool {
		return !s.Fleet && c != s.Focus && c.Branch != ""
	})
	for i, stopped := range project.StoppedIn(entriesOf(asked)) {
		asked[i].Stopped = stopped
	}
}

// findBranch fills in TaskBranch, TaskHead, Published and Push. It needs Stopped.
func findBranch(c *snapshot.Checkout, refs map[string]git.Ref, t trunk.Trunk, remotes project.Remotes) {
	c.TaskBranch, c.TaskHead = c.Branch, c.Head
	if tip := refs[git.Heads+c.Stopped.Branch]; c.Branch == "" && tip.ID != "" {
		c.TaskBranch, c.TaskHead = c.Stopped.Branch, tip.ID
	}
	c.Published, _ = t.PublishedCopy(c.TaskBranch, refs, remotes)
	c.Push = t.PushTarget(c.TaskBranch, refs, remotes)
}

// readHistory fills in History for the shown checkouts, and the trunk's Drift. With
// everyBranch it also finds and measures the Branches. It needs the checkouts' Proofs.
func readHistory(ctx context.Context, p *project.Project, s *snapshot.Snapshot, everyBranch bool) {
	var tips []history.Tip
	var into []*history.Measurement
	base := s.Trunk.Base.ID
	if everyBranch {
		s.Branches = branchesWithoutWorktree(s)
	}
	for _, b := range s.Branches {
		tips = append(tips, history.Tip{
			Role: history.Branch, Branch: b.Name, Head: s.Refs[git.Heads+b.Name].ID, Against: base,
		})
		into = append(into, &b.History)
	}
	for _, c := range s.Checkouts {
		// In the main checkout's own view, only submitted tasks have had their Proof read.
		if s.Fleet || c == s.Focus || everyBranch && (!s.FromMain || c.Proven()) {
			tips = append(tips, tipOf(c, base, c == s.Focus))
			into = append(into, &c.History)
		}
	}
	if s.Trunk.Local.ID != "" && s.Trunk.Remote.ID != "" && !s.Request.Line {
		s.Trunk.Drift = &history.Measurement{}
		tips = append(tips, history.Tip{Head: s.Trunk.Local.ID, Against: s.Trunk.Remote.ID})
		into = append(into, s.Trunk.Drift)
	}
	repository := history.Repository{Git: p.Git, CommonDir: p.CommonDir, Trunk: s.Trunk.Trunk, Shallow: p.Shallow}
	repository.ReadParents = prepareParents(p, s, tips)
	measurements, stacks := repository.Measure(ctx, tips)
	for i, measurement := range measurements {
		*into[i] = measurement
	}
	s.Stacks = stacks
}

func tipOf(c *snapshot.Checkout, against string, isFocus bool) history.Tip {
	tip := history.Tip{Branch: c.TaskBranch, Head: c.TaskHead, Against: against, Published: c.Published.ID}
	if !c.Main {
		tip.Role, tip.WantIncoming = history.Worktree, isFocus || c.Proven()
		tip.Parent = c.Records.Metadata.Parent
	}
	if isFocus {
		tip.Merging = entryOf(c).MergeHeads()
	}
	return tip
}

// prepareParents fills in the tips' ParentCommits, and returns how to read their parents with no further git call.
// It makes one itself if a parent has lost its branch.
func prepareParents(
	p *project.Project, s *snapshot.Snapshot, tips []history.Tip,
) func(*task.Parent, parent.LandedFunc) (parent.Chain, error) {
	var records []*task.Parent
	for _, tip := range tips {
		records = append(records, tip.Parent)
	}
	reader, commits := parent.NewReader(p, entriesOf(s.Checkouts), s.Refs, records)
	for i := range tips {
		tips[i].ParentCommits = commits[i]
	}
	return reader.Read
}

// linkChildren fills in Children.
func linkChildren(s *snapshot.Snapshot) {
	byBranch := map[string]*snapshot.Checkout{}
	for _, c := range s.Tasks() {
		byBranch[c.TaskBranch] = c
	}
	for _, c := range s.Shown() {
		if link := c.LiveParent(); link != nil && byBranch[link.Branch] != nil {
			byBranch[link.Branch].Children = append(byBranch[link.Branch].Children, c)
		}
	}
}

// findUnpublishedParents fills in AwaitsParent. It needs History.
func findUnpublishedParents(s *snapshot.Snapshot, remotes project.Remotes) {
	for _, c := range s.Shown() {
		if base := c.Parents().Base(); base != nil {
			// Only a branch of the trunk's remote can be a pull request's base.
			target := s.Trunk.PushTarget(base.Branch, s.Refs, remotes)
			c.AwaitsParent = target.Remote == s.Trunk.RemoteName && target.Copy.ID == "" && !followsPullRequest(s, base)
		}
	}
}

// followsPullRequest reports a parent that was made from someone else's pull request, and is not ours to publish.
func followsPullRequest(s *snapshot.Snapshot, link *parent.Link) bool {
	holder := s.Holder(link.Branch)
	if holder == nil {
		return false
	}
	record, _ := pullrequest.Read(entryOf(holder))
	return record != nil && record.Source != nil
}

func branchesWithoutWorktree(s *snapshot.Snapshot) (branches []*snapshot.Branch) {
	checkedOut := map[string]bool{s.Trunk.Name: true}
	for _, c := range s.Checkouts {
		checkedOut[c.TaskBranch] = true
	}
	prefix := git.Heads + s.Config.Repository.BranchPrefix
	for _, ref := range slices.Sorted(maps.Keys(s.Refs)) {
		if name := git.ShortName(ref); strings.HasPrefix(ref, prefix) && !checkedOut[name] {
			branches = append(branches, &snapshot.Branch{Name: name})
		}
	}
	return branches
}

// needsEveryBranch reports that a task's own view must measure the other branches after all,
// since it adds a decision record whose number one of them may have taken.
func needsEveryBranch(s *snapshot.Snapshot) bool {
	if s.Fleet || s.FromMain || s.Focus == nil || s.Request.Line {
		return false
	}
	return slices.ContainsFunc(s.Focus.AddedPaths(), func(path string) bool {
		_, isRecord := snapshot.ParseADR(path, s.Config.Map.Dir)
		return isRecord
	})
}

// tryMerges fills in TrialMerge, with --verbose for each task that is behind. Otherwise it
// tries only where a conflict is possible, and would change the advice.
func tryMerges(p *project.Project, s *snapshot.Snapshot) {
	var tasks []*snapshot.Checkout
	var heads []string
	for _, c := range s.Tasks() {
		h := &c.History
		// Commits that were squashed conflict with later edits of their copy, though nobody will merge them.
		if h.Behind == 0 || h.Ahead == 0 || !h.FilesKnown || h.Copy != "" || c.LandedParent() != nil {
			continue
		}
		followsTrunk := c.Parents().Base() == nil
		matters := c.Proven() && (followsTrunk || s.CanAccept()) || c.Submission() != nil ||
			c == s.Focus && !c.Dirty() && followsTrunk && !s.Request.Line
		if s.Request.EveryMerge && (s.Fleet || c == s.Focus) || matters && history.MayConflict(h.Files, h.Incoming) {
			tasks = append(tasks, c)
			heads = append(heads, c.TaskHead)
		}
	}
	for i, trial := range history.TryMerges(p.Git, p.CommonDir, s.Trunk.Base.ID, heads) {
		tasks[i].TrialMerge = &trial
	}
}

func completeTrunk(p *project.Project, s *snapshot.Snapshot) {
	s.Trunk.Problem = s.Trunk.Missing(p, s.Refs)
	if s.Trunk.Remote.ID != "" {
		s.Trunk.FetchedAt = trunk.FetchedAt(p)
	}
	if drift := s.Trunk.Drift; drift != nil && drift.Behind > 0 {
		s.Trunk.CatchUpCommand = s.Trunk.CatchUp(entriesOf(s.Checkouts), drift.Ahead > 0)
	}
}
