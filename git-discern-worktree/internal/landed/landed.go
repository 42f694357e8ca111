// Package landed tells whether a task has done any work, and whether the trunk has that work.
package landed

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/trunk"
)

// searchLimit is how many of the trunk's commits to a branch's files are compared with it.
const searchLimit = 1000

// OwnCommits are those of head that neither the local nor the remote trunk has, newest first.
func OwnCommits(repo git.Client, head string, t trunk.Trunk) ([]string, error) {
	return repo.Commits(slices.Concat([]string{"--topo-order", head, "--not"}, t.Tips())...)
}

// search looks on the trunk for copies of a branch's work.
type search struct {
	ctx       context.Context
	repo      git.Client
	commonDir string
}

// Missing counts the commits of head that would be lost with it. It is 0 as well when the trunk
// has their content, from a squash or a rebase. In a partial clone it may fetch what it compares.
func Missing(ctx context.Context, p *project.Project, head string, t trunk.Trunk) (int, error) {
	s := search{ctx, p.Repo().Fetching().WithContext(ctx), p.CommonDir}
	own, err := OwnCommits(s.repo, head, t)
	if err != nil || len(own) == 0 {
		return 0, err
	}
	for _, tip := range slices.Compact(t.Tips()) {
		if found, err := s.hasContent(tip, head, own); found || err != nil {
			return 0, err
		}
	}
	return len(own), nil
}

// hasContent looks on a trunk for one commit that makes the branch's whole
// change, or for a copy of each of its commits.
func (s search) hasContent(tip, head string, own []string) (bool, error) {
	fork, err := s.repo.MergeBase(s.ctx, tip, head)
	if fork == "" {
		return false, err
	}
	merges, err := s.repo.Commits("--merges", "-1", head, "^"+tip)
	if err != nil {
		return false, err
	}
	alternatives := [][]git.Comparison{{{From: fork, To: head}}}
	// A merge can carry changes of its own, of which no copy would be found.
	if len(merges) == 0 && len(own) > 1 && len(own) <= searchLimit {
		alternatives = append(alternatives, eachOf(own))
	}
	for _, changes := range alternatives {
		if found, err := s.hasCopies(tip, head, changes); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func eachOf(commits []string) (changes []git.Comparison) {
	for _, commit := range commits {
		changes = append(changes, git.Comparison{To: commit})
	}
	return changes
}

func (s search) hasCopies(tip, head string, changes []git.Comparison) (bool, error) {
	diffs, err := s.repo.Compare(s.ctx, changes...)
	if err != nil {
		return false, err
	}
	// Only a commit to exactly the same files can be a copy, and that is cheap to see.
	fileSets, query := map[string]bool{}, []string{tip, "^" + head, "--"}
	for _, diff := range diffs {
		if len(diff.Changed) == 0 || strings.Contains(diff.Changed[0], "\n") {
			return false, nil
		}
		fileSets[strings.Join(diff.Changed, "\x00")] = true
		query = append(query, ":(literal)"+diff.Changed[0])
	}
	listed, err := s.repo.ReadFrom(strings.Join(query, "\n")+"\n",
		"rev-list", "--full-history", "--no-merges", "--max-count="+strconv.Itoa(searchLimit), "--stdin")
	if err != nil {
		return false, err
	}
	commits := strings.Fields(listed)
	if diffs, err = s.repo.Compare(s.ctx, eachOf(commits)...); err != nil {
		return false, err
	}
	var candidates []string
	for i, diff := range diffs {
		if fileSets[strings.Join(diff.Changed, "\x00")] {
			candidates = append(candidates, commits[i])
		}
	}
	if len(candidates) < len(changes) {
		return false, nil
	}
	own, err := s.patchIDs(changes)
	if err != nil || len(own) != len(changes) {
		return false, err
	}
	theirs, err := s.patchIDs(eachOf(candidates))
	if err != nil {
		return false, err
	}
	var lastCopies []string
	unused := map[string]int{}
	for _, patch := range theirs {
		unused[patch.id]++
		if patch.id == own[0].id {
			lastCopies = append(lastCopies, patch.commit)
		}
	}
	for _, patch := range own {
		// Each copy counts once: a change made, undone and made again needs two.
		unused[patch.id]--
		if unused[patch.id] < 0 {
			return false, nil
		}
	}
	return s.addsNothing(head, append(lastCopies, tip))
}

// addsNothing reports whether head could be merged into one of the commits without
// changing it. Patch ids cannot tell: the same edit at another place in the file has the same id.
func (s search) addsNothing(head string, commits []string) (bool, error) {
	for _, commit := range commits {
		trial, err := s.repo.TryMerge(s.commonDir, commit, head)
		if err != nil || len(trial.Changes)+len(trial.Conflicts) == 0 {
			return err == nil, err
		}
	}
	return false, nil
}

type patchID struct{ id, commit string }

func (s search) patchIDs(changes []git.Comparison) (ids []patchID, _ error) {
	var questions strings.Builder
	for _, change := range changes {
		questions.WriteString(strings.TrimSpace(change.To+" "+change.From) + "\n")
	}
	// One line of context lets the trunk's nearby edits through.
	patches, err := s.repo.ReadFrom(questions.String(),
		"diff-tree", "--stdin", "--root", "--patch", "--unified=1", "--full-index",
		"--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	// Without --verbatim, a later change of indentation would count as landed.
	output, err := s.repo.ReadFrom(patches, "patch-id", "--verbatim")
	for line := range strings.Lines(output) {
		id, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		ids = append(ids, patchID{id, commit})
	}
	return ids, err
}
