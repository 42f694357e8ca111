// Package servers works out how each app of a repository is started on a port of our choosing.
package servers

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/layout"
	"git-discern/lib/stack"
)

// Server is one [dev.NAME].
type Server struct {
	Name, Run string
	// Port is the token of the port that it listens on.
	Port string
	// UsualPort is where it listens when nobody tells it, if that is known.
	UsualPort string
	// Dir is its folder, where an env file may hold the PORT that it reads if ReadsPort is true.
	Dir       string
	ReadsPort bool
	// Doubt, if set, is the reason to only suggest it.
	Doubt string
}

const (
	mainPort = "@port@"
	// maxWired keeps one `git discern dev` from starting every app of a large workspace.
	maxWired = 4
)

// app is a server before it has a name and a port. Its command has mainPort for the port.
type app struct {
	dir, command, usualPort, doubt string
	// readsPort is true if it takes its port from the variable PORT.
	readsPort bool
	// role names it if it lives at the root.
	role string
}

// Find lists the servers. The first has the task's own port, and is a front end if there is one.
func Find(files stack.Files, projects []layout.Project) (found []Server) {
	var apps []app
	for _, project := range projects {
		for _, dir := range project.Dirs() {
			if find := finders[project.Kind()]; find != nil && !layout.IsAside(dir) && stack.IsPlainPath(dir) {
				for _, each := range find(ownFiles(files, projects, dir), project) {
					each.dir = dir
					apps = append(apps, each)
				}
			}
		}
	}
	isSure := func(a app) bool { return a.doubt == "" }
	if slices.ContainsFunc(apps, isSure) {
		// The other dev scripts of a workspace mostly rebuild a library, or start the apps that were found.
		apps = slices.DeleteFunc(apps, func(a app) bool { return !isSure(a) })
	} else {
		apps = apps[:min(1, len(apps))]
	}
	slices.SortStableFunc(apps, func(a, b app) int { return a.rank() - b.rank() })
	var names layout.Names
	for i, each := range apps {
		server := Server{
			Name: names.For(each.dir, each.role), Port: mainPort, UsualPort: each.usualPort,
			Dir: each.dir, ReadsPort: each.readsPort, Doubt: each.doubt,
		}
		command := each.command
		if i > 0 {
			server.Port = "@port:" + server.Name + "@"
			if each.readsPort {
				command = "PORT=" + mainPort + " " + command
			}
		}
		if i >= maxWired {
			server.Doubt = "A further app:"
		}
		server.Run = layout.In(each.dir, strings.ReplaceAll(command, mainPort, server.Port))
		found = append(found, server)
	}
	return found
}

// The roles of an app.
const (
	frontEnd = "web"
	backEnd  = "server"
)

func (a app) rank() int {
	switch {
	case strings.HasPrefix(a.dir, "packages/"):
		return 2
	case a.role == backEnd:
		return 1
	}
	return 0
}

var finders = map[string]func(stack.Files, layout.Project) []app{
	layout.Node: nodeApps, layout.Python: pythonApps, layout.Go: goApps,
}

// ownFiles are those of a folder, without tests and examples, and without those of the projects below it.
func ownFiles(files stack.Files, projects []layout.Project, dir string) stack.Files {
	others := map[string]bool{}
	for _, project := range projects {
		for _, other := range project.Dirs() {
			others[other] = true
		}
	}
	inside := files.In(dir)
	inside.Paths = slices.DeleteFunc(slices.Clone(inside.Paths), func(file string) bool {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if others[path.Join(dir, folder)] {
				return true
			}
		}
		return layout.IsAside(path.Dir(file))
	})
	return inside
}

// nearest lists the files whose path fits a pattern, the least deep first. The limit bounds the reading.
func nearest(files stack.Files, pattern *regexp.Regexp) []string {
	const limit = 500
	paths := slices.DeleteFunc(slices.Clone(files.Paths), func(file string) bool { return !pattern.MatchString(file) })
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return paths[:min(limit, len(paths))]
}

// portInSource looks for code that reads the variable PORT, and for the number that it falls back on.
func portInSource(files stack.Files, sources *regexp.Regexp) (reads bool, usual string) {
	read := regexp.MustCompile(`(?:env\.PORT\b|(?i:env|get)\w*(?:<\w+>)?[(\[]["']PORT["']|env:"PORT|` +
		`\{[^{}]*\bPORT\b[^{}]*\} = process\.env)(?:[^\n\d]{0,12}(\d{4,5})\b)?`)
	notTheApp := regexp.MustCompile(`(_test\.go|\.(test|spec|config)\.\w+)$`)
	for _, file := range nearest(files, sources) {
		if match := read.FindStringSubmatch(files.Text(file)); match != nil && !notTheApp.MatchString(file) {
			return true, match[1]
		}
	}
	return false, ""
}
