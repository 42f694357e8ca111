package history

import (
	"errors"
	"path"
	"slices"
	"strings"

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
func TryMerges(client git.Client, commonDir, trunkTip string, heads []string) []TrialMerge {
	if len(heads) == 0 {
		return nil
	}
	var trials []TrialMerge
	err := client.Quarantined(commonDir, func(client git.Client) error {
		client.Settings = withoutMergeDrivers(client)
		for len(trials) < len(heads) {
			answered, err := mergeEach(client, trunkTip, heads[len(trials):])
			trials = append(trials, answered...)
			if len(trials) < len(heads) {
				// Git stops at the first merge that it cannot make, such as one whose blobs a partial clone lacks.
				trials = append(trials, TrialMerge{Err: err})
			}
		}
		return nil
	})
	if err != nil {
		return slices.Repeat([]TrialMerge{{Err: err}}, len(heads))
	}
	return trials
}

// withoutMergeDrivers puts a plain merge of text in place of each driver, since looking runs no project command.
func withoutMergeDrivers(client git.Client) []string {
	settings := []string{"merge.renormalize=false"}
	drivers, _ := client.Read("config", "-z", "--name-only", "--get-regexp", `^merge\..*\.driver$`)
	for _, driver := range git.Records(drivers) {
		settings = append(settings, driver+"=git merge-file --quiet %A %O %B")
	}
	return settings
}

// mergeEach returns the answers that git gave, and an error if those are too few.
func mergeEach(client git.Client, trunkTip string, heads []string) (trials []TrialMerge, _ error) {
	var input strings.Builder
	for _, head := range heads {
		input.WriteString(trunkTip + " " + head + "\n")
	}
	output, err := client.ReadFrom(input.String(), "merge-tree", "--stdin", "--name-only", "--no-messages")
	// Each answer is 1 for a clean merge or 0, then a tree, the conflicts and an empty record.
	records := git.Records(output)
	for range heads {
		end := slices.Index(records, "")
		if end < 2 && err != nil {
			return trials, err
		}
		if end < 2 {
			return trials, errors.New("git merge-tree gave no answer")
		}
		trials = append(trials, TrialMerge{Clean: records[0] == "1", Conflicts: records[2:end]})
		records = records[end+1:]
	}
	return trials, nil
}
