package main

import (
	"cmp"
	"os"
	"path/filepath"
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

// trialMerge is what merging two commits would do to the first.
type trialMerge struct {
	changes   []treeChange
	conflicts []string
}

// tryMerge leaves nothing behind: the objects that git writes go to a folder of their own.
func (r *run) tryMerge(client git.Client, ours, theirs string) (trial trialMerge, _ error) {
	scratch, err := os.MkdirTemp("", "git-discern-merge-")
	if err != nil {
		return trial, err
	}
	defer os.RemoveAll(scratch)
	alternates := filepath.Join(scratch, "info", "alternates")
	if err := cmp.Or(os.Mkdir(filepath.Dir(alternates), 0o777), os.WriteFile(alternates, []byte(filepath.Join(r.project.CommonDir, "objects")), 0o666)); err != nil {
		return trial, err
	}
	client.Env = append(slices.Clone(client.Env), "GIT_OBJECT_DIRECTORY="+scratch)
	// Write, since in a partial clone the merge may have to fetch.
	output, err := client.Write("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	records := git.Records(output)
	if err != nil && (!git.AnsweredNo(err) || len(records) == 0) {
		return trial, err
	}
	trial.conflicts = records[1:]
	trial.changes, err = diffTrees(client, "", ours, records[0], "--")
	return trial, err
}
