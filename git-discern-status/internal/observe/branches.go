package observe

import (
	"context"
	"maps"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/trunk"
)

// findBranch fills in TaskBranch, TaskHead and Published, and Stopped for a detached HEAD.
func findBranch(c *snapshot.Checkout, refs map[string]git.Ref, t trunk.Trunk, remotes project.Remotes) {
	c.TaskBranch, c.TaskHead = c.Branch, c.Head
	if c.Branch == "" {
		c.Stopped = entryOf(c).Stopped()
		if tip := refs[git.Heads+c.Stopped.Branch]; tip.ID != "" {
			c.TaskBranch, c.TaskHead = c.Stopped.Branch, tip.ID
		}
	}
	c.Published, c.PushRemote = t.PublishedCopy(c.TaskBranch, refs, remotes)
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
	if s.Trunk.Local.ID != "" && s.Trunk.Remote.ID != "" {
		s.Trunk.Drift = &history.Measurement{}
		tips = append(tips, history.Tip{Head: s.Trunk.Local.ID, Against: s.Trunk.Remote.ID})
		into = append(into, s.Trunk.Drift)
	}
	repository := history.Repository{Git: p.Git, Trunk: s.Trunk.Trunk, Shallow: p.Shallow}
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
	}
	if isFocus {
		tip.Merging = entryOf(c).MergeHeads()
	}
	return tip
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
	if s.Fleet || s.FromMain || s.Focus == nil {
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
		if h.Behind == 0 || h.Ahead == 0 || !h.FilesKnown {
			continue
		}
		matters := c.Proven() || c.Submission() != nil || c == s.Focus && !c.Dirty()
		if s.Request.Verbose && (s.Fleet || c == s.Focus) || matters && history.MayConflict(h.Files, h.Incoming) {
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
