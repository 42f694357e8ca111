package main

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// searchLimit is how many of the trunk's commits to a branch's files are compared with it.
const searchLimit = 1000

// ownCommits are those of head that neither the local nor the remote trunk has, newest first.
func (r *run) ownCommits(head string, t trunk.Trunk) ([]string, error) {
	return r.repo.Commits(slices.Concat([]string{"--topo-order", head, "--not"}, t.Tips())...)
}

// unlanded counts the commits of head that would be lost with it. It is 0 as well
// when the trunk has their content, from a squash or a rebase.
func (r *run) unlanded(head string, t trunk.Trunk) (int, error) {
	own, err := r.ownCommits(head, t)
	if err != nil || len(own) == 0 {
		return 0, err
	}
	for _, tip := range slices.Compact(t.Tips()) {
		if found, err := r.hasContent(tip, head, own); found || err != nil {
			return 0, err
		}
	}
	return len(own), nil
}

// hasContent looks on a trunk for one commit that makes the branch's whole
// change, or for a copy of each of its commits.
func (r *run) hasContent(tip, head string, own []string) (bool, error) {
	forks, err := r.repo.Read("merge-base", "--all", tip, head)
	if git.AnsweredNo(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	whole := head + " " + strings.Fields(forks)[0]
	merges, err := r.repo.Commits("--merges", "-1", head, "^"+tip)
	if err != nil {
		return false, err
	}
	alternatives := [][]string{{whole}}
	// A merge can carry changes of its own, of which no copy would be found.
	if len(merges) == 0 && len(own) > 1 && len(own) <= searchLimit {
		alternatives = append(alternatives, own)
	}
	for _, changes := range alternatives {
		if found, err := r.hasCopies(tip, head, changes); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (r *run) hasCopies(tip, head string, changes []string) (bool, error) {
	diffs, err := r.repo.Diffs(changes...)
	if err != nil {
		return false, err
	}
	// Only a commit to exactly the same files can be a copy, and that is cheap to see.
	fileSets, search := map[string]bool{}, []string{tip, "^" + head, "--"}
	for _, diff := range diffs {
		if len(diff.Changed) == 0 || strings.Contains(diff.Changed[0], "\n") {
			return false, nil
		}
		fileSets[strings.Join(diff.Changed, "\x00")], search = true, append(search, ":(literal)"+diff.Changed[0])
	}
	listed, err := r.repo.ReadFrom(strings.Join(search, "\n")+"\n", "rev-list", "--full-history", "--no-merges", "--max-count="+strconv.Itoa(searchLimit), "--stdin")
	if err != nil {
		return false, err
	}
	commits := strings.Fields(listed)
	if diffs, err = r.repo.Diffs(commits...); err != nil {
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
	ours, oursErr := r.patchIDs(changes)
	theirs, theirsErr := r.patchIDs(candidates)
	if err := cmp.Or(oursErr, theirsErr); err != nil || len(ours) != len(changes) {
		return false, err
	}
	var lastCopies []string
	unused := map[string]int{}
	for _, patch := range theirs {
		if unused[patch.id]++; patch.id == ours[0].id {
			lastCopies = append(lastCopies, patch.commit)
		}
	}
	for _, patch := range ours {
		// Each copy counts once: a change made, undone and made again needs two.
		if unused[patch.id]--; unused[patch.id] < 0 {
			return false, nil
		}
	}
	return r.addsNothing(head, append(lastCopies, tip))
}

// addsNothing reports whether head could be merged into one of the commits without
// changing it. Patch ids cannot tell: the same edit at another place in the file has the same id.
func (r *run) addsNothing(head string, commits []string) (bool, error) {
	for _, commit := range commits {
		if trial, err := r.repo.TryMerge(r.project.CommonDir, commit, head); err != nil || len(trial.Changes)+len(trial.Conflicts) == 0 {
			return err == nil, err
		}
	}
	return false, nil
}

type patchID struct{ id, commit string }

func (r *run) patchIDs(changes []string) (ids []patchID, _ error) {
	// One line of context lets the trunk's nearby edits through.
	patches, err := r.repo.ReadFrom(strings.Join(changes, "\n")+"\n", "diff-tree", "--stdin", "--root", "--patch", "--unified=1", "--full-index", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	// Without --verbatim, a later change of indentation would count as landed.
	output, err := r.repo.ReadFrom(patches, "patch-id", "--verbatim")
	for line := range strings.Lines(output) {
		id, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		ids = append(ids, patchID{id, commit})
	}
	return ids, err
}

var noWorkOfItsOwn = regexp.MustCompile(`^(|reset: .*|checkout: .*|Branch: .*|.*: Fast-forward.*|.*\((start|finish|abort)\): .*)$`)

// hasStarted tells a task whose work has landed from one that has done none. To
// git both are merged, and the second may also have followed the trunk.
func (r *run) hasStarted(checkout project.Checkout, metadata task.Metadata) (bool, error) {
	if metadata.Started {
		return true, nil
	}
	reflog, err := r.reflog(checkout, "%gs")
	if len(reflog) == 0 {
		return metadata.CreatedFrom != nil && metadata.CreatedFrom.Commit != checkout.Head, err
	}
	return slices.ContainsFunc(reflog, func(subject string) bool { return !noWorkOfItsOwn.MatchString(subject) }), err
}

func (r *run) reflog(checkout project.Checkout, format string) ([]string, error) {
	output, err := r.repo.Read("log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--encoding=none", "-z", "--format="+format,
		"worktrees/"+checkout.Name()+"/HEAD", "--")
	return git.Records(output), err
}
