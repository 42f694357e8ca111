package repository

import (
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

// Incoming is what a commit would bring to the trunk.
type Incoming struct {
	// Commits are as Subjects gives them.
	Commits []string
	Files   []FileStat
}

// FileStat is the size of the change to one file.
type FileStat struct {
	Path                  string
	Insertions, Deletions int
	Binary                bool
}

// Subjects lists the commits of head that have not landed, newest first, each as its short id and its subject.
func (s *State) Subjects(head string) ([]string, error) {
	commits, _, err := trunk.SplitLanded(s.Git, head, s.Tip())
	if len(commits) == 0 {
		return nil, err
	}
	log, err := s.Git.ReadFrom(strings.Join(commits, "\n")+"\n",
		"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%h %s", "--no-walk=unsorted", "--stdin")
	return git.Records(log), err
}

// Incoming is for a commit that shares history with the trunk.
func (s *State) Incoming(head string) (in Incoming, err error) {
	if in.Commits, err = s.Subjects(head); err != nil {
		return in, err
	}
	change, err := s.Trunk.LandingChange(s.Git, head)
	if err != nil || len(change.Forks) == 0 {
		return in, err
	}
	files, err := s.FileStats(change.Forks[0], head)
	// With several forks, the first differs from head in what came from the others too.
	paths := slices.Sorted(slices.Values(change.Paths()))
	in.Files = slices.DeleteFunc(files, func(file FileStat) bool {
		_, found := slices.BinarySearch(paths, file.Path)
		return !found
	})
	return in, err
}

// FileStats measures what differs between two commits.
func (s *State) FileStats(from, to string) (files []FileStat, _ error) {
	output, err := s.Git.Read("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--ignore-submodules=none",
		from, to, "--")
	for _, record := range git.Records(output) {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 {
			// A binary file has dashes for numbers.
			insertions, _ := strconv.Atoi(fields[0])
			deletions, _ := strconv.Atoi(fields[1])
			files = append(files, FileStat{fields[2], insertions, deletions, fields[0] == "-"})
		}
	}
	return files, err
}
