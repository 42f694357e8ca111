package doctor

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	gate "git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/scope"
	"git-discern/lib/text"
)

// reuse names the checks that run on every commit. That is a problem only for one that declares inputs.
func (e examination) reuse() (problems checks) {
	declared := gate.All(e.Config)
	if len(declared) == 0 || e.Here.Path == "" {
		return nil
	}
	var index git.Index
	if gate.AnyHasInputs(e.Config) {
		var err error
		if index, err = e.Git.Index(); err != nil {
			return fromError(Warn, err)
		}
	}
	var always []string
	along := gate.RunAlong(e.Config)
	for _, check := range declared {
		d, why := e.Config.Dependencies[check.Selector], gate.WhyNeverReused(e.Config, check.Selector)
		switch cause := along[check.Selector]; {
		case cause != "":
			problems.add(Warn, check.Label+" is never reused: "+cause+" builds on it, and runs on every commit",
				"Give "+cause+" inputs too, or if it does not use "+check.Label+", list its needs.", "")
		case why == "":
			problems = append(problems, e.idleDependencies(check.Label, d, index)...)
		case len(d.Inputs) > 0:
			problems.add(Warn, check.Label+" is never reused: "+why, "List the files that it reads under inputs.", "")
		default:
			always = append(always, check.Label)
		}
	}
	if len(always) > 0 {
		return append(problems, healthy("never reused, for want of inputs: %s", text.List(always, 12))...)
	}
	return problems.orHealthy("every check can be reused")
}

func (e examination) idleDependencies(label string, d config.Dependencies, index git.Index) (problems checks) {
	included, _ := gate.SplitInputs(d.Inputs)
	for _, pattern := range included {
		if !matchesTracked(index, pattern) {
			problems.add(Warn, label+" is never reused: its input "+strconv.Quote(pattern)+" matches no tracked file",
				"Correct or remove that pattern. A file that git ignores goes under toolchain.", "")
		}
	}
	isThere := func(path string) bool {
		return exists(filepath.Join(e.Here.Path, path)) || filepath.IsAbs(path) && exists(path)
	}
	if missing := slices.DeleteFunc(slices.Clone(d.Toolchain), isThere); len(missing) > 0 {
		problems.add(Warn, label+" is not reused here: its toolchain lacks "+text.List(missing, 6),
			"Name each file in full, from the root.", "")
	}
	return problems
}

// matchesTracked is true too for a pattern that leads into a submodule or through a link, which the gate follows.
func matchesTracked(index git.Index, pattern string) bool {
	for entry := range index.Entries() {
		leadsInside := (entry.Mode == git.Gitlink || entry.Mode == git.Symlink) &&
			strings.HasPrefix(strings.TrimPrefix(pattern, "/"), entry.Path+"/")
		if leadsInside || scope.Match(pattern, entry.Path) {
			return true
		}
	}
	return false
}
