package stack

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-discern/lib/text"
)

// members lists the folders that have a manifest and fit a workspace's patterns.
func members(files Files, manifest string, included, excluded []string) (folders []string) {
	for _, file := range files.Paths {
		folder := path.Dir(file)
		fits := func(pattern string) bool {
			matches, _ := doublestar.Match(path.Clean(pattern), folder)
			return matches
		}
		if path.Base(file) == manifest && folder != "." && IsPlainPath(folder) &&
			!strings.Contains("/"+file, "/node_modules/") &&
			slices.ContainsFunc(included, fits) && !slices.ContainsFunc(excluded, fits) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// inEach gives patterns for a name in each member. A * stands for the folder of a member that is not at the top,
// so that they also fit the next member to be added there.
func inEach(members []string, name string) (patterns []string) {
	for _, member := range members {
		if parent := path.Dir(member); parent != "." {
			member = parent + "/*"
		}
		if pattern := member + "/" + name; !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// manifestsOf gives a few patterns for the members' manifests. An input too many only costs an install.
func manifestsOf(members []string, name string) []string {
	const most = 8
	if patterns := inEach(members, name); len(patterns) <= most {
		return patterns
	}
	return []string{"**/" + name}
}

// jobsOf lists the jobs that any member has.
func jobsOf(memberJobs map[string]map[string]string) []string {
	all := map[string]string{}
	for _, jobs := range memberJobs {
		maps.Copy(all, jobs)
	}
	return slices.Sorted(maps.Keys(all))
}

// inEachMember is one command that runs a job in each member that has it.
func inEachMember(memberJobs map[string]map[string]string, job string) string {
	var commands []string
	for _, member := range slices.Sorted(maps.Keys(memberJobs)) {
		if command := memberJobs[member][job]; command != "" {
			commands = append(commands, "("+text.Command("cd", member)+" && "+command+")")
		}
	}
	return strings.Join(commands, " && ")
}
