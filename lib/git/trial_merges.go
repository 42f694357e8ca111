package git

import (
	"errors"
	"slices"
	"strings"
)

// Pair is two commits to merge.
type Pair struct{ Ours, Theirs string }

// Trial is how a merge would turn out.
type Trial struct {
	Clean bool
	// Tree is the id of the result. The repository need not have that object.
	Tree      string
	Conflicts []string
	// Err says why git could not tell. The other fields then mean nothing.
	Err error
}

// TryMerges answers for each pair in two git calls. It leaves no object behind, and runs no merge driver.
func (c Client) TryMerges(commonDir string, pairs []Pair) (trials []Trial) {
	if len(pairs) == 0 {
		return nil
	}
	err := c.Quarantined(commonDir, func(c Client) error {
		c.Settings = slices.Concat(c.Settings, c.withoutMergeDrivers())
		for len(trials) < len(pairs) {
			answered, err := c.mergeEach(pairs[len(trials):])
			trials = append(trials, answered...)
			if len(trials) < len(pairs) {
				// Git stops at the first merge that it cannot make, such as one whose blobs a partial clone lacks.
				trials = append(trials, Trial{Err: err})
			}
		}
		return nil
	})
	if err != nil {
		return slices.Repeat([]Trial{{Err: err}}, len(pairs))
	}
	return trials
}

// withoutMergeDrivers puts a plain merge of text in place of each driver, since looking runs no project command.
func (c Client) withoutMergeDrivers() []string {
	settings := []string{"merge.renormalize=false"}
	drivers, _ := c.Read("config", "-z", "--name-only", "--get-regexp", `^merge\..*\.driver$`)
	for _, driver := range Records(drivers) {
		settings = append(settings, driver+"=git merge-file --quiet %A %O %B")
	}
	return settings
}

// mergeEach returns the answers that git gave, and an error if those are too few.
func (c Client) mergeEach(pairs []Pair) (trials []Trial, _ error) {
	var input strings.Builder
	for _, pair := range pairs {
		input.WriteString(pair.Ours + " " + pair.Theirs + "\n")
	}
	output, err := c.ReadFrom(input.String(), "merge-tree", "--stdin", "--name-only", "--no-messages")
	// Each answer is 1 for a clean merge or 0, then a tree, the conflicts and an empty record.
	records := Records(output)
	for range pairs {
		end := slices.Index(records, "")
		if end < 2 && err != nil {
			return trials, err
		}
		if end < 2 {
			return trials, errors.New("git merge-tree gave no answer")
		}
		trials = append(trials, Trial{Clean: records[0] == "1", Tree: records[1], Conflicts: records[2:end]})
		records = records[end+1:]
	}
	return trials, nil
}
