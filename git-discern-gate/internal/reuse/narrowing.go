package reuse

import (
	"cmp"
	"slices"

	"git-discern/git-discern-gate/internal/configdigest"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/checks"
	"git-discern/lib/config"
)

// setupUnlikeTrunks is a reason to have no key. The checkout was most likely set up before the
// settings were edited, so a pass in it says nothing of a worktree that is set up by them.
func setupUnlikeTrunks(own, trunk *config.Config) string {
	if trunk == nil || configdigest.SetupSettings(own) == configdigest.SetupSettings(trunk) {
		return ""
	}
	return "this branch has other settings for a worktree's setup than the trunk"
}

// droppedFromTrunk says what the trunk declares, for the check or one in its key, and this branch does not.
// The branch could otherwise take a file out of the inputs, and then break it unseen.
func (d *Decision) droppedFromTrunk(c *Check, trunk *config.Config) string {
	if trunk == nil {
		return ""
	}
	why := cmp.Or(d.narrowedFoundation(c, trunk), narrowing(c.Job, trunk))
	c.isNarrowed = why != ""
	return why
}

// narrowedFoundation looks at the checks whose keys are a part of this one's, here or on the trunk.
func (d *Decision) narrowedFoundation(c *Check, trunk *config.Config) string {
	var covered []string
	for _, other := range d.Checks {
		if other.key == nil || c.key.parts[other.Job.Label] != other.key.id() {
			continue
		}
		if other.isNarrowed {
			return "it builds on " + other.Job.Label + ", which declares less than on the trunk"
		}
		covered = append(covered, other.Job.Selector)
	}
	for _, other := range checks.Foundations(trunk, c.Job.Selector) {
		switch {
		case c.key.parts[other.Label] == "":
			// The task's worktree may still hold what that one left, and a new one would not.
			return "on the trunk it builds on " + other.Label + ", and on this branch it does not"
		case len(trunk.Dependencies[other.Selector].Inputs) > 0 && !slices.Contains(covered, other.Selector):
			return "on the trunk it has the inputs of " + other.Label + " too, and on this branch it does not"
		}
	}
	return ""
}

func narrowing(j plan.Job, trunk *config.Config) string {
	if !slices.ContainsFunc(checks.All(trunk), func(c checks.Declared) bool { return c.Selector == j.Selector }) {
		return ""
	}
	if checks.WhyNeverReused(trunk, j.Selector) != "" {
		return "it cannot be reused on the trunk, so its inputs count only once they have landed"
	}
	required := trunk.Dependencies[j.Selector]
	trunkIncludes, trunkExcludes := checks.SplitInputs(required.Inputs)
	includes, excludes := checks.SplitInputs(j.Inputs)
	for _, pattern := range excludes {
		if !slices.Contains(trunkExcludes, pattern) {
			return "this branch leaves " + pattern + " out of its inputs, and the trunk does not"
		}
	}
	for _, list := range []struct {
		key          string
		trunks, ours []string
	}{
		{"inputs", trunkIncludes, includes},
		{"needs", required.Needs, j.Needs},
		{"toolchain", required.Toolchain, j.Toolchain},
		{"environment", required.Environment, j.Environment},
	} {
		for _, item := range list.trunks {
			if !slices.Contains(list.ours, item) {
				return "the trunk has " + item + " under " + list.key + ", and this branch does not"
			}
		}
	}
	switch {
	case required.Needs == nil && j.Needs != nil:
		return "on the trunk it builds on every earlier job, so its needs count only once they have landed"
	case required.Version != "" && required.Version != j.Version:
		return "the trunk has another version command"
	}
	return ""
}
