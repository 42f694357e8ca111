package landed

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// diffEach has one git answer all the questions, each under a line with its To. It returns
// them without repeats, in the order of the answers. Every question has a From.
func diffEach(repo git.Client, questions []git.Comparison, args ...string) ([]git.Comparison, string, error) {
	var asked []git.Comparison
	var input strings.Builder
	seen := map[git.Comparison]bool{}
	for _, question := range questions {
		if !seen[question] {
			seen[question] = true
			asked = append(asked, question)
			input.WriteString(question.To + " " + question.From + "\n")
		}
	}
	if len(asked) == 0 {
		return nil, "", nil
	}
	// --always prints that line for an empty diff too, which keeps answers and questions in step.
	command := []string{"diff-tree", "--stdin", "--always", "-r", "--no-renames", "--ignore-submodules=none"}
	output, err := repo.ReadFrom(input.String(), slices.Concat(command, args)...)
	return asked, output, err
}

// readChanges looks only at the given paths, if there are any.
func readChanges(repo git.Client, questions []git.Comparison, paths ...string) (map[git.Comparison]change, error) {
	args := []string{"-z", "--raw", "--"}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		args = append(args, ":(top,literal)"+path)
	}
	asked, output, err := diffEach(repo, questions, args...)
	if err != nil {
		return nil, err
	}
	changes := map[git.Comparison]change{}
	answered := 0
	for output != "" {
		var record, path string
		record, output, _ = strings.Cut(output, "\x00")
		raw, isChange := strings.CutPrefix(record, ":")
		if !isChange {
			answered++
			continue
		}
		path, output, _ = strings.Cut(output, "\x00")
		fields := strings.Fields(raw)
		if len(fields) < 4 || answered == 0 || answered > len(asked) {
			return nil, fmt.Errorf("git diff-tree answered %q", record)
		}
		question := asked[answered-1]
		if changes[question] == nil {
			changes[question] = change{}
		}
		changes[question][path] = git.TreeChange{
			Path: path, Old: git.Entry{Mode: fields[0], ID: fields[2]}, New: git.Entry{Mode: fields[1], ID: fields[3]},
		}
	}
	if answered != len(asked) {
		return nil, fmt.Errorf("git diff-tree compared %d of %d commits", answered, len(asked))
	}
	return changes, nil
}

// readPatchIDs gives two comparisons the same id if they make the same edits, wherever in the files.
func readPatchIDs(repo git.Client, questions []git.Comparison) (map[git.Comparison]string, error) {
	// One line of context lets the trunk's nearby edits through.
	asked, patches, err := diffEach(repo, questions, "--patch", "--unified=1", "--full-index")
	if err != nil || len(asked) == 0 {
		return nil, err
	}
	// Without --verbatim, a later change of indentation would count as the same edit.
	output, err := repo.ReadFrom(patches, "patch-id", "--verbatim")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if len(lines) != len(asked) {
		return nil, fmt.Errorf("git patch-id answered for %d of %d commits", len(lines), len(asked))
	}
	ids := map[git.Comparison]string{}
	for i, line := range lines {
		ids[asked[i]], _, _ = strings.Cut(line, " ")
	}
	return ids, nil
}
