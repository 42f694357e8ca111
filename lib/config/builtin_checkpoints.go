package config

import "strings"

// builtInCheckpoint is what a table [checkpoints.NAME] means before any of its keys is read.
// Its question is a part of what an answer is bound to, so a new wording reopens every answer.
func (c *Config) builtInCheckpoint(root *table, name string) Checkpoint {
	stop := func(paths []string, question string) Checkpoint {
		return Checkpoint{Mode: "stop", Paths: paths, Question: question}
	}
	advise := func(trigger Trigger, question string) Checkpoint {
		return Checkpoint{Mode: "advise", Trigger: trigger, Question: question}
	}
	mapPages := []string{strings.TrimPrefix(c.Map.Dir, "./") + "**"}
	switch name {
	case "map-focus":
		checkpoint := stop(mapPages, "Does each new page tell a reader something that the code cannot?")
		checkpoint.Kinds = []string{KindAdded}
		return checkpoint
	case "instruction-economy":
		return stop(root.locations("instructions", "sources", "discern/instructions.md"),
			"Does every agent need these instructions on every task?")
	case "skills-playbook":
		return stop(root.locations("skills", "dir", "discern/skills"),
			"Can someone follow the skill's steps exactly as they are written?")
	case "gotchas-playbook":
		// The empty pattern matches nothing.
		return stop(root.locations("project", "gotchas_doc", ""),
			"Will the entry let the next person who meets this failure recognise it and get past it?")
	case "deletion-heavy-change":
		return advise(Trigger{DeletionDominant: true},
			"This change removes much more than it adds. Does anything still need what is gone?")
	case "parallel-implementation":
		return advise(Trigger{SimilarNewFile: true},
			"A new file is named like one beside it. Should it replace the old one?")
	case "new-binary-asset":
		return advise(Trigger{Kinds: []string{KindAdded}, Binary: new(true)},
			"A binary file stays in every clone for good. Does this one belong in the history?")
	case "effort-sprawl":
		return advise(Trigger{MinChangedFiles: 25}, "This change touches many files. Is it still one task?")
	case "map-drift", "docs-drift":
		return advise(Trigger{MinChangedFiles: 5, UnlessChanged: mapPages},
			"Several files changed, and no page of the project's map did. Is the map still true?")
	case "commit-story":
		return advise(Trigger{MinChangedFiles: 15}, "Do the commits of this large change explain why it was made?")
	}
	return Checkpoint{Mode: "stop"}
}

// locations are the patterns that a key of another section names, as one string or as a list. There is at least one.
func (t *table) locations(section, key, fallback string) []string {
	value := t.peek(section, key)
	if value == nil {
		return []string{fallback}
	}
	listed, _ := asOneOrMore(value)
	if len(listed) == 0 {
		// A checkpoint without patterns would be about every file.
		listed = []string{""}
	}
	t.doc.used = append(t.doc.used, section+"."+key)
	for i := range listed {
		listed[i] = strings.TrimPrefix(listed[i], "./")
	}
	return listed
}
