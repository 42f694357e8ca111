package main

import (
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
)

// trialMerge is how a task would merge with the trunk.
type trialMerge struct {
	Clean     bool     `json:"clean"`
	Conflicts []string `json:"conflicts,omitempty"`
}

// tryMerges leaves a task without an answer if git cannot give one.
func (s *survey) tryMerges() {
	tasks := slices.DeleteFunc(slices.Clone(s.shown()), func(t *row) bool { return t.Main || t.behind == 0 || t.ahead == 0 || !t.filesKnown })
	if len(tasks) == 0 {
		return
	}
	_ = s.project.Git.Quarantined(s.project.CommonDir, func(client git.Client) error { return mergeEach(client, tasks) })
}

func mergeEach(client git.Client, tasks []*row) error {
	// Looking runs none of the project's commands, so a plain merge of text stands in for its drivers.
	client.Settings = []string{"merge.renormalize=false"}
	drivers, _ := client.Read("config", "-z", "--name-only", "--get-regexp", `^merge\..*\.driver$`)
	for _, driver := range git.Records(drivers) {
		client.Settings = append(client.Settings, driver+"=git merge-file --quiet %A %O %B")
	}
	var input strings.Builder
	for _, t := range tasks {
		input.WriteString(t.against + " " + t.head + "\n")
	}
	output, err := client.ReadFrom(input.String(), "merge-tree", "--stdin", "--name-only", "--no-messages")
	// Each answer is 1 or 0, a tree, the conflicts and an empty record.
	records := git.Records(output)
	for _, t := range tasks {
		end := slices.Index(records, "")
		if end < 2 {
			break
		}
		clean, _ := strconv.ParseBool(records[0])
		t.trial, records = &trialMerge{clean, records[2:end]}, records[end+1:]
	}
	return err
}
