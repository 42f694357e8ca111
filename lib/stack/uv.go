package stack

import (
	"maps"
	"slices"
	"strings"
)

// uv installs a whole workspace into one environment, at its root.
func uv(files Files, m pythonManifest) Stack {
	found := Stack{Manager: "uv", Runner: "uv run --no-sync "}
	found.Inputs = files.all("pyproject.toml", "uv.lock", "uv.toml")
	options, required := m.uvSync()
	found.Jobs = pythonJobs(files, found.Runner, required)

	workspace := m.Tool.UV.Workspace
	found.Members = members(files, "pyproject.toml", workspace.Members, workspace.Exclude)
	found.Inputs = append(found.Inputs, manifestsOf(found.Members, "pyproject.toml")...)
	if len(found.Members) > 0 {
		options = append([]string{"--all-packages"}, options...)
	}
	memberJobs := map[string]map[string]string{}
	for _, member := range found.Members {
		manifest, _ := readPython(files.In(member))
		theirs, required := manifest.uvSync()
		for _, option := range theirs {
			if !slices.Contains(options, option) {
				options = append(options, option)
			}
		}
		memberJobs[member] = pythonJobs(files.In(member), found.Runner, required)
	}
	for _, job := range jobsOf(memberJobs) {
		if found.Jobs[job] == "" {
			found.Jobs[job] = inEachMember(memberJobs, job)
		}
	}
	found.Install = []string{strings.Join(append([]string{"uv sync --locked"}, options...), " ")}
	return found
}

// uvSync returns the options with which `uv sync` brings the checks, and all that it then installs.
func (m pythonManifest) uvSync() (options, required []string) {
	var defaults []string
	switch chosen := m.Tool.UV.DefaultGroups.(type) {
	case []any:
		for _, entry := range chosen {
			name, _ := entry.(string)
			defaults = append(defaults, name)
		}
	case string:
		defaults = slices.Collect(maps.Keys(m.Groups))
	default:
		defaults = []string{"dev"}
	}
	extras, required := m.extras()
	groups, inGroups := m.groups(defaults...)
	options = slices.Concat(withOption("--extra", extras), withOption("--group", groups))
	return options, slices.Concat(required, inGroups, m.Tool.UV.Dev)
}
