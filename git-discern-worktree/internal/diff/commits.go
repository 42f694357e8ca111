package diff

import (
	"slices"
	"strings"

	"git-discern/lib/git"
)

// Commit is one of a task's own.
type Commit struct {
	ID      string `json:"id"`
	Author  string `json:"author"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// listCommits is oldest first, the order in which to read them.
func listCommits(client git.Client, head string, inherited, paths []string) ([]Commit, error) {
	args := []string{"rev-list", "--ignore-missing", "--reverse", "--topo-order", "--encoding=UTF-8",
		"--no-commit-header", "--format=%H%x00%aN%x00%aI%x00%s", head, "--not"}
	output, err := client.Read(slices.Concat(args, inherited, []string{"--"}, paths)...)
	commits := []Commit{}
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 4); len(fields) == 4 {
			commits = append(commits, Commit{ID: fields[0], Author: fields[1], Date: fields[2], Subject: fields[3]})
		}
	}
	return commits, err
}
