package git

import (
	"context"
	"fmt"
	"strings"
)

// Diff is the paths that differ between two commits.
type Diff struct {
	// Added and Deleted are among Changed.
	Changed, Added, Deleted []string
}

// Comparison asks what a commit changed. Both fields are full object ids.
type Comparison struct {
	// From is the older side. Empty means To's own parent, and the diff of a merge is then empty.
	From string
	To   string
}

// Compare returns a Diff for each comparison, in their order. It takes one process, or two if only some have a From.
func (c Client) Compare(ctx context.Context, comparisons ...Comparison) ([]Diff, error) {
	diffs := make([]Diff, len(comparisons))
	for _, withParent := range []bool{false, true} {
		var places []int
		var questions []string
		for i, comparison := range comparisons {
			if (comparison.From == "") == withParent {
				places = append(places, i)
				questions = append(questions, strings.TrimSpace(comparison.To+" "+comparison.From))
			}
		}
		answers, err := c.WithContext(ctx).Diffs(questions...)
		if err != nil {
			return nil, err
		}
		for i, place := range places {
			diffs[place] = answers[i]
		}
	}
	return diffs, nil
}

// Diffs is Compare in git's own words. It answers many questions with one process.
// Either each is "COMMIT BASE" in object ids, or each is a commit alone. The two
// do not mix, since git goes on taking BASE for that commit's parent.
func (c Client) Diffs(questions ...string) ([]Diff, error) {
	if len(questions) == 0 {
		return nil, nil
	}
	// --always prints a header for an empty diff too, which keeps answers and questions in step.
	output, err := c.ReadFrom(strings.Join(questions, "\n")+"\n",
		"diff-tree", "--stdin", "--always", "--root", "-r", "-z",
		"--name-status", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	diffs := parseDiffs(output)
	if len(diffs) != len(questions) {
		return nil, fmt.Errorf("git diff-tree compared %d of %d commits", len(diffs), len(questions))
	}
	return diffs, nil
}

func parseDiffs(output string) (diffs []Diff) {
	records := Records(output)
	for i := 0; i < len(records); i++ {
		status := records[i]
		if len(status) != 1 || len(diffs) == 0 || i+1 == len(records) {
			diffs = append(diffs, Diff{})
			continue
		}
		i++
		last := &diffs[len(diffs)-1]
		last.Changed = append(last.Changed, records[i])
		switch status {
		case "A":
			last.Added = append(last.Added, records[i])
		case "D":
			last.Deleted = append(last.Deleted, records[i])
		}
	}
	return diffs
}

// Shared keeps those of a that b has too.
func Shared(a, b []string) (both []string) {
	inB := make(map[string]bool, len(b))
	for _, item := range b {
		inB[item] = true
	}
	for _, item := range a {
		if inB[item] {
			both = append(both, item)
		}
	}
	return both
}
