package checks

import (
	"slices"
	"strings"

	"git-discern/lib/config"
)

// Declared is a check of a config, by its two names.
type Declared struct{ Selector, Label string }

// All lists every job, scope's gate and standard, whatever the change.
func All(c *config.Config) (all []Declared) {
	everything := Selection{Jobs: c.Jobs, Standards: c.Standards}
	for _, s := range c.Scopes {
		if s.Gate != "" {
			everything.ScopeGates = append(everything.ScopeGates, s)
		}
	}
	labels := everything.Labels()
	for i, selector := range everything.selectors() {
		all = append(all, Declared{selector, labels[i]})
	}
	return all
}

// AnyHasInputs reports whether the config asks for reuse at all.
func AnyHasInputs(c *config.Config) bool {
	for _, d := range c.Dependencies {
		if len(d.Inputs) > 0 {
			return true
		}
	}
	return false
}

// WhyNeverReused is empty if the config says enough of a check for its pass to hold on other commits.
func WhyNeverReused(c *config.Config, selector string) string {
	for _, each := range slices.Backward(c.WithNeeds(selector)) {
		switch {
		case declaresInputs(c, each):
		case each == selector:
			return "it has no inputs"
		default:
			return "it needs " + each + ", which has no inputs"
		}
	}
	return ""
}

func declaresInputs(c *config.Config, selector string) bool {
	// A standard that only reads another check's output has that one's inputs.
	onlyReads := func(s config.Standard) bool { return s.Selector() == selector && s.Producer != "" && s.Extract == "" }
	included, _ := SplitInputs(c.Dependencies[selector].Inputs)
	return len(included) > 0 || slices.ContainsFunc(c.Standards, onlyReads)
}

// SplitInputs takes apart the patterns that add files, and those that begin with ! to leave some out.
func SplitInputs(inputs []string) (included, excluded []string) {
	for _, pattern := range inputs {
		if rest, excludes := strings.CutPrefix(pattern, "!"); excludes {
			excluded = append(excluded, strings.TrimPrefix(rest, "./"))
		} else {
			included = append(included, pattern)
		}
	}
	return included, excluded
}
