package repository

import (
	"strconv"
	"strings"

	"git-discern/lib/git"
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

// Subjects lists the commits of head that the trunk lacks, newest first, each as its short id and its subject.
func (s *State) Subjects(head string) ([]string, error) {
	log, err := s.Git.Read("log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%h %s",
		head, "^"+s.Tip(), "--")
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
	output, err := s.Git.Read("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--ignore-submodules=none",
		change.Forks[0], head)
	for _, record := range git.Records(output) {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 {
			// A binary file has dashes for numbers.
			insertions, _ := strconv.Atoi(fields[0])
			deletions, _ := strconv.Atoi(fields[1])
			in.Files = append(in.Files, FileStat{fields[2], insertions, deletions, fields[0] == "-"})
		}
	}
	return in, err
}
