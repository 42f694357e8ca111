package checkout

import (
	"strconv"
	"strings"

	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/scope"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Change is a task's own work, committed or not.
type Change struct {
	// Known is false if history does not tell where the task left the trunk.
	// Every file then counts as changed.
	Known bool
	*checks.Change
	// Size is nil if it is unknown.
	Size *Size
}

// Size measures the committed part of a change.
type Size struct{ Files, Insertions, Deletions, Commits int }

// Paths are sorted.
func (c Change) Paths() []string { return checks.Paths(c.Files) }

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
	if !change.Known {
		// Whatever kept git from finding the fork, "unknown" only makes the gate check more.
		own.Files, err = s.allFiles()
	}
	if err != nil {
		return Change{}, err
	}
	change.Change = checks.NewChange(checks.Source{
		// A partial clone may have yet to fetch what a checkpoint looks into.
		Repo: s.Git.Fetching(), GitDir: s.CommonDir, Own: own, Head: s.Here.Head,
		Commits:     append([]string{s.Here.Head, "--not"}, s.Trunk.Tips()...),
		Uncommitted: s.Uncommitted, Root: s.Here.Path,
	})
	if change.Known {
		change.Size = s.measure(own, change.Commits)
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
func (s *State) measure(own trunk.Change, listCommits func() ([]string, error)) *Size {
	size := &Size{Files: len(own.Files)}
	var commits []string
	var commitsErr, linesErr error
	verb.Together(
		func() { commits, commitsErr = listCommits() },
		func() { size.Insertions, size.Deletions, linesErr = s.countLines(own) },
	)
	if commitsErr != nil || linesErr != nil {
		return nil
	}
	size.Commits = len(commits)
	return size
}

func (s *State) countLines(own trunk.Change) (insertions, deletions int, _ error) {
	if len(own.Files) == 0 {
		return 0, 0, nil
	}
	changed := map[string]bool{}
	for _, file := range own.Files {
		changed[file.Path] = true
	}
	output, err := s.Git.Read("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--ignore-submodules=none",
		own.Forks[0], s.Here.Head)
	for _, record := range git.Records(output) {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 && changed[fields[2]] {
			// A binary file has dashes, which count as no lines.
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			insertions += added
			deletions += removed
		}
	}
	return insertions, deletions, err
}
