package reuse

import (
	"slices"

	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/scope"
	"git-discern/lib/text"
)

// comparedPasses is how many of a check's passes are searched for the one that is most like its key.
const comparedPasses = 8

// Explain completes Why, for the checks whose keys have no pass. It takes a git call for each commit that it compares.
func (d *Decision) Explain() {
	diffs := map[string][]git.TreeChange{}
	for _, c := range d.Checks {
		if c.Why != "" || c.Job.Reused != nil {
			continue
		}
		c.Why = "no pass is on record"
		fewest := 0
		for _, earlier := range d.store.latest(c.Job.Label, comparedPasses) {
			changed := differences(c.key.parts, earlier.Parts)
			// With other patterns, other files would be no news.
			if i := slices.Index(changed, inputsPart); i >= 0 && !slices.Contains(changed, declarationPart) {
				changed = slices.Replace(changed, i, i+1, d.changedInputs(c, earlier.Commit, diffs)...)
			}
			if len(changed) > 0 && (fewest == 0 || len(changed) < fewest) {
				fewest = len(changed)
				c.Why = text.List(changed, 3) + " changed since its pass on " + git.ShortID(earlier.Commit)
			}
		}
	}
}

// differences names the parts that two keys do not share.
func differences(a, b parts) (names []string) {
	for _, one := range []parts{a, b} {
		for name := range one {
			if a[name] != b[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// changedInputs names the check's inputs that differ from a commit. diffs holds what git has said so far.
func (d *Decision) changedInputs(c *Check, commit string, diffs map[string][]git.TreeChange) (paths []string) {
	if _, known := diffs[commit]; !known {
		// The commit may have been pruned. The answer is then only vaguer.
		diffs[commit], _ = d.state.Git.TreeChanges("", "--end-of-options", commit, d.state.Here.Head)
	}
	in := c.key.inputs
	for f := range in.files() {
		if f.Entry == uncommitted {
			paths = append(paths, f.path)
		}
	}
	included, excluded := checks.SplitInputs(c.Job.Inputs)
	for _, change := range diffs[commit] {
		i, exists := in.tree.find(change.Path)
		wasInput := !exists && scope.MatchAny(included, change.Path) && !scope.MatchAny(excluded, change.Path)
		if wasInput || exists && in.has[i] {
			paths = append(paths, change.Path)
		}
	}
	if len(paths) == 0 {
		return []string{inputsPart}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
