package history

import (
	"context"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
)

// Stacks knows, for worktrees that share commits, which commit changed which file.
// The zero value knows of none.
type Stacks struct {
	commitsByPath map[string][]int
	historyByHead map[string]ancestry.Set
}

// Touches lists the own commits of head that changed a file, as ascending numbers that mean
// the same for every head. It is empty for a head that shares no commit with another worktree.
func (s Stacks) Touches(head, path string) (commits []int) {
	history := s.historyByHead[head]
	if history == nil {
		return nil
	}
	for _, n := range s.commitsByPath[path] {
		if history.Has(n) {
			commits = append(commits, n)
		}
	}
	return commits
}

// readStacks calls git only if worktrees share commits. If that fails it knows of
// none, and all that they share then shows as a risk, which errs on the safe side.
func readStacks(
	ctx context.Context, client git.Client, g *ancestry.Graph, trunks ancestry.Set, targets []target,
) Stacks {
	heads := stackedHeads(targets)
	stacked := g.Reach(heads...)
	var numbers []int
	var questions []git.Comparison
	for n, id := range g.IDs {
		if stacked.Has(n) && !trunks.Has(n) {
			numbers = append(numbers, n)
			questions = append(questions, git.Comparison{To: id})
		}
	}
	diffs, err := client.Compare(ctx, questions...)
	if err != nil {
		return Stacks{}
	}
	stacks := Stacks{commitsByPath: map[string][]int{}, historyByHead: map[string]ancestry.Set{}}
	for i, diff := range diffs {
		for _, path := range diff.Changed {
			stacks.commitsByPath[path] = append(stacks.commitsByPath[path], numbers[i])
		}
	}
	for _, head := range heads {
		stacks.historyByHead[head] = g.Reach(head)
	}
	return stacks
}

// stackedHeads are the tips of the worktrees that share an own commit with another worktree.
func stackedHeads(targets []target) (heads []string) {
	holders := map[string][]string{}
	for _, t := range targets {
		if t.Role != Worktree {
			continue
		}
		for _, id := range t.into.firstOwn {
			holders[id] = append(holders[id], t.Head)
		}
	}
	for _, sharing := range holders {
		if len(sharing) > 1 {
			heads = append(heads, sharing...)
		}
	}
	return heads
}
