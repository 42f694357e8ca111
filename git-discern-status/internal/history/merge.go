package history

import (
	"path"

	"git-discern/lib/git"
)

// TrialMerge is how a task would merge with the trunk.
type TrialMerge struct {
	Clean     bool     `json:"clean"`
	Conflicts []string `json:"conflicts,omitempty"`
	// Err says why git could not tell. The other fields then mean nothing.
	Err error `json:"-"`
}

// MayConflict reports whether two sets of changes since one commit are worth a trial merge.
func MayConflict(ours, theirs git.Diff) bool {
	return len(git.Shared(theirs.Changed, ours.Changed)) > 0 || addsInTheWay(ours, theirs) || addsInTheWay(theirs, ours)
}

// addsInTheWay finds the conflicts that need no shared path: one side adds a file below
// a name that the other made a file of, or into a folder that the other may have renamed.
func addsInTheWay(side, other git.Diff) bool {
	if len(side.Added) == 0 || len(other.Added) == 0 {
		return false
	}
	taken := map[string]bool{}
	for _, file := range other.Added {
		taken[file] = true
	}
	for _, file := range other.Deleted {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			taken[folder] = true
		}
	}
	for _, file := range side.Added {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if taken[folder] {
				return true
			}
		}
	}
	return false
}

// TryMerges merges each head with the trunk's tip, in two git calls. It leaves no object behind.
func TryMerges(client git.Client, commonDir, trunkTip string, heads []string) (trials []TrialMerge) {
	pairs := make([]git.Pair, len(heads))
	for i, head := range heads {
		pairs[i] = git.Pair{Ours: trunkTip, Theirs: head}
	}
	for _, trial := range client.TryMerges(commonDir, pairs) {
		trials = append(trials, TrialMerge{Clean: trial.Clean, Conflicts: trial.Conflicts, Err: trial.Err})
	}
	return trials
}
