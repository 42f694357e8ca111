package checkout

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/scope"
	"git-discern/lib/verb"
)

// Change is a task's own work, committed or not.
type Change struct {
	// Known is false if history does not tell where the task left the trunk.
	// Every file then counts as changed.
	Known bool
	// Content identifies what each changed path now holds.
	Content map[string]string
	// Size is nil if it is unknown.
	Size *Size
}

// Size measures the committed part of a change.
type Size struct{ Files, Insertions, Deletions, Commits int }

const uncommittedContent = "uncommitted"

// Paths are sorted.
func (c Change) Paths() []string { return slices.Sorted(maps.Keys(c.Content)) }

// Impact is the scopes that the change touches, or all of them if it is unknown.
func (c Change) Impact(scopes []config.Scope) scope.Impact {
	if !c.Known {
		return scope.Everything(scopes)
	}
	return scope.Classify(scopes, c.Paths())
}

// ReadChange compares the checkout with the trunk.
func (s *State) ReadChange() (Change, error) {
	own, err := s.Trunk.OwnChange(s.Git, s.Here.Head)
	change := Change{Known: len(own.Forks) > 0}
	files := own.Files
	if !change.Known {
		// Whatever kept git from finding the fork, "unknown" only makes the gate check more.
		files, err = s.allFiles()
	}
	if err != nil {
		return Change{}, err
	}
	change.Content = checks.Content(files)
	if change.Known {
		change.Size = s.measure(own.Forks[0], change.Content)
	}
	for _, edit := range s.Uncommitted {
		change.Content[edit.Path] = uncommittedContent
	}
	return change, nil
}

func (s *State) allFiles() ([]git.TreeChange, error) {
	if s.Here.Head == "" {
		return nil, nil
	}
	emptyTree, err := git.Line(s.Git.Read("hash-object", "-t", "tree", "--stdin"))
	if err != nil {
		return nil, err
	}
	return s.Git.TreeChanges("", emptyTree, s.Here.Head)
}

// measure returns nil if git cannot tell, as in a partial clone that lacks the blobs.
func (s *State) measure(fork string, changed map[string]string) *Size {
	size := &Size{Files: len(changed)}
	var commitsErr, linesErr error
	verb.Together(
		func() { size.Commits, commitsErr = s.countCommits() },
		func() { size.Insertions, size.Deletions, linesErr = s.countLines(fork, changed) },
	)
	if commitsErr != nil || linesErr != nil {
		return nil
	}
	return size
}

func (s *State) countCommits() (int, error) {
	args := append([]string{"rev-list", "--count", s.Here.Head, "--not"}, s.Trunk.Tips()...)
	output, err := git.Line(s.Git.Read(args...))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(output)
}

func (s *State) countLines(fork string, changed map[string]string) (insertions, deletions int, _ error) {
	if len(changed) == 0 {
		return 0, 0, nil
	}
	output, err := s.Git.Read("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--ignore-submodules=none",
		fork, s.Here.Head)
	for _, record := range git.Records(output) {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 && changed[fields[2]] != "" {
			// A binary file has dashes, which count as no lines.
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			insertions += added
			deletions += removed
		}
	}
	return insertions, deletions, err
}
