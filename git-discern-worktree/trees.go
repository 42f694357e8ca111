package main

import (
	"slices"
	"strings"

	"git-discern/lib/git"
)

const gitlinkMode = "160000"

// treeChange is a path that differs between two trees, as the second one has it.
type treeChange struct{ path, mode, id string }

func diffTrees(client git.Client, input string, args ...string) (changes []treeChange, _ error) {
	output, err := client.ReadFrom(input, append([]string{"diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"}, args...)...)
	if err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(git.Records(output), 2) {
		fields := strings.Fields(pair[0])
		changes = append(changes, treeChange{pair[1], fields[1], fields[3]})
	}
	return changes, nil
}
