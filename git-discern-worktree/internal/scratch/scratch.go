// Package scratch makes commits that only steer git to a merge base, which git 2.39 cannot be told outright.
package scratch

import (
	"slices"

	"git-discern/lib/git"
)

// Commit is for no one to see, and so needs no identity or signature of the user's.
func Commit(client git.Client, tree string, parents ...string) (string, error) {
	client.Env = append(slices.Clone(client.Env),
		"GIT_AUTHOR_NAME=discern", "GIT_AUTHOR_EMAIL=discern@localhost",
		"GIT_COMMITTER_NAME=discern", "GIT_COMMITTER_EMAIL=discern@localhost")
	args := []string{"commit-tree", "-m", "Scratch", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return git.Line(client.Write(args...))
}
