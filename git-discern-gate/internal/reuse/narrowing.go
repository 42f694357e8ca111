package reuse

import (
	"slices"

	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/checks"
	"git-discern/lib/config"
)

// droppedFromTrunk says what the trunk declares, for the check or one in its key, and this branch does not.
// The branch could otherwise take a file out of the inputs, and then break it unseen.
func (d *Decision) droppedFromTrunk(c *Check, trunk *config.Config) string {
	if trunk == nil {
		return ""
	}
	for _, other := range d.Checks {
		if other.key != nil && c.key.parts[other.Job.Label] == other.key.id() && other.isNarrowed {
			c.isNarrowed = true
			return "it builds on " + other.Job.Label + ", which declares less than on the trunk"
		}
	}
	why := narrowing(c.Job, trunk)
	c.isNarrowed = why != ""
	return why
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
	_, excludes := checks.SplitInputs(j.Inputs)
	for _, pattern := range excludes {
		if !slices.Contains(trunkExcludes, pattern) {
			return "this branch leaves " + pattern + " out of its inputs, and the trunk does not"
		}
	}
	for _, list := range []struct {
		key          string
		trunks, ours []string
	}{
		{"inputs", trunkIncludes, j.Inputs},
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
