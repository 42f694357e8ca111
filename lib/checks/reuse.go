package checks

import (
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/proof"
)

// Declared is a check of a config, by its two names.
type Declared struct {
	Selector, Label string
	// Stage is a job's. Any but fix and build is the last.
	Stage string
	// Needs is nil if the check lists none.
	Needs []string
}

// BuildsOn reports whether the check may use what one before it in a run leaves behind.
// A check that does not list its needs may use any build, and any fixer but the formatter.
func (d Declared) BuildsOn(earlier Declared) bool {
	switch {
	case d.Needs != nil:
		return slices.Contains(d.Needs, earlier.Selector)
	case earlier.Stage == "fix":
		return earlier.Label != "format"
	}
	return earlier.Stage == "build" && d.Stage != "fix" && d.Stage != "build"
}

// Foundations are the checks of the config that one of them builds on directly.
func Foundations(c *config.Config, selector string) (found []Declared) {
	all := All(c)
	at := slices.IndexFunc(all, func(d Declared) bool { return d.Selector == selector })
	if at < 0 {
		return nil
	}
	check := all[at]
	for i, other := range all {
		// Fixers run in the order of the config, unless they list their needs.
		isLater := i >= at && check.Stage == "fix" && check.Needs == nil
		if !isLater && check.BuildsOn(other) {
			found = append(found, other)
		}
	}
	return found
}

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
		check := Declared{Selector: selector, Label: labels[i], Needs: c.Dependencies[selector].Needs}
		if i < len(c.Jobs) {
			check.Stage = c.Jobs[i].Stage
		}
		all = append(all, check)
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

// RunAlong maps the selector of each check that could be reused, but runs on every commit
// all the same, to the label of a check that is never reused and builds on it.
func RunAlong(c *config.Config) map[string]string {
	along := map[string]string{}
	var visit func(selector, cause string)
	visit = func(selector, cause string) {
		for _, other := range Foundations(c, selector) {
			if along[other.Selector] == "" && WhyNeverReused(c, other.Selector) == "" {
				along[other.Selector] = cause
				visit(other.Selector, cause)
			}
		}
	}
	for _, check := range All(c) {
		// A scope's gate runs only for some changes.
		if !strings.HasPrefix(check.Label, proof.ScopeLabel) && WhyNeverReused(c, check.Selector) != "" {
			visit(check.Selector, check.Label)
		}
	}
	return along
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
			included = append(included, atAnyDepth(pattern))
		}
	}
	return included, excluded
}

// atAnyDepth makes `*.{ts,tsx}` reach as far as `*.ts` does. In a scope it is about the root alone,
// but there it would match vite.config.ts, draw no warning, and leave all of src unwatched.
func atAnyDepth(pattern string) string {
	if strings.Contains(pattern, "/") || strings.Contains(pattern, "**") ||
		!strings.ContainsAny(strings.TrimPrefix(pattern, "*."), "*?[{") {
		return pattern
	}
	return "**/" + pattern
}
