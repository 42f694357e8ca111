package update

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// findReplaced works out which of the superseded commits the task holds, and the incoming one lacks.
func (m *move) findReplaced(ctx context.Context, client git.Client) error {
	m.replaced, m.inherited = nil, nil
	if len(m.superseded) == 0 {
		return nil
	}
	forks, err := client.MergeBases(ctx, m.head, append(slices.Clone(m.superseded), m.Commit)...)
	if err != nil {
		return err
	}
	lacking, err := client.Commits(append(slices.Clone(forks), "^"+m.Commit)...)
	if err != nil {
		return err
	}
	m.inherited = git.Shared(forks, lacking)
	// A merge keeps what the task has of the trunk, and a rebase leaves that out.
	kept := []string{"--not", m.Commit}
	if !m.rebases || m.plan.stack.follows < 0 && m.plan.request.Onto == "" {
		kept = append(kept, m.plan.trunk.Tips()...)
	}
	for _, fork := range m.inherited {
		source, err := sourceOfFiles(client, fork)
		if err != nil {
			return err
		}
		beyond, err := client.Commits(append([]string{"-1", source}, kept...)...)
		if err != nil {
			return err
		}
		if len(beyond) > 0 {
			m.replaced = append(m.replaced, fork)
		}
	}
	return nil
}

// sourceOfFiles is the commit itself, or for a bridge the one that it was made for.
func sourceOfFiles(client git.Client, commit string) (string, error) {
	output, err := client.Read("rev-list", "-2", "--first-parent", "--no-commit-header", "--format=%T %P", commit, "--")
	own, first, _ := strings.Cut(output, "\n")
	if fields := strings.Fields(own); len(fields) > 2 && strings.HasPrefix(first, fields[0]) {
		return fields[1], err
	}
	return commit, err
}

// requireHarmlessBridge refuses a merge that would mark work as taken back which is still wanted: the trunk's, or
// that of a task which the parent is no longer built on. To land the task would then take it off the trunk.
func (m *move) requireHarmlessBridge(ctx context.Context, client git.Client) error {
	s := m.plan.stack
	check := func(owner, keeper string, tips ...string) error {
		for _, commit := range m.replaced {
			shared, err := client.MergeBases(ctx, commit, tips...)
			if err != nil {
				return err
			}
			lost, err := client.Commits(slices.Concat([]string{"-1"}, shared, []string{"--not", m.Commit, keeper})...)
			if err != nil {
				return err
			}
			if len(lost) > 0 {
				return result.Errorf(result.PreconditionFailed,
					"%s lacks work of %s that this task got through its parent, and a merge would mark that as undone",
					m.From, owner).
					Hint("A rebase only leaves it out.",
						text.Command("git", "discern", "update", m.plan.Result.ID, "--rebase"))
			}
		}
		return nil
	}
	if tips := s.trunk.Tips(); len(tips) > 0 {
		if err := check("the trunk", m.Commit, tips...); err != nil {
			return err
		}
	}
	nearest := s.nearest()
	if nearest < 0 || s.chain[nearest].Tip == "" {
		return nil
	}
	for _, link := range s.chain[nearest+1:] {
		tip, err := s.unlandedTip(ctx, link, m.plan.refs)
		if err == nil && tip != "" {
			err = check(link.ID, s.chain[nearest].Tip, tip)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unlandedTip is the last commit of a parent whose work may yet land, or "".
func (s *stack) unlandedTip(ctx context.Context, link parent.Link, refs map[string]git.Ref) (string, error) {
	if link.State != parent.Landed {
		return lastKnown(s.project.Repo(), link)
	}
	// It may count as landed only because the parent that was built on it has.
	tip := refs[git.Heads+link.Branch].ID
	if tip == "" {
		return "", nil
	}
	if isLanded, err := s.hasLanded(ctx, tip, s.trunk); isLanded || err != nil {
		return "", err
	}
	return tip, nil
}
