package stack

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type packageManager struct {
	name      string
	lockfiles []string
	// locked installs just what the lockfile says, and loose makes no lockfile.
	locked, loose string
}

var packageManagers = []packageManager{
	{"pnpm", []string{"pnpm-lock.yaml"}, "pnpm install --frozen-lockfile", "pnpm install --no-lockfile"},
	{"yarn", []string{"yarn.lock"}, "yarn install --frozen-lockfile", "yarn install --no-lockfile"},
	{"bun", []string{"bun.lock", "bun.lockb"}, "bun install --frozen-lockfile", "bun install --no-save"},
	{"npm", []string{"package-lock.json", "npm-shrinkwrap.json"}, "npm ci", "npm install --no-package-lock"},
}

func node(files Files) Stack {
	if !files.Has("package.json") {
		return Stack{}
	}
	content := files.text("package.json")
	if !gjson.Valid(content) {
		return Stack{Name: "Node", Malformed: "package.json"}
	}
	manifest := gjson.Parse(content)
	declared, _, _ := strings.Cut(manifest.Get("packageManager").Str, "@")
	manager := packageManagers[len(packageManagers)-1]
	if i := slices.IndexFunc(packageManagers, func(m packageManager) bool { return m.name == declared }); i >= 0 {
		manager = packageManagers[i]
	} else if i := slices.IndexFunc(packageManagers, func(m packageManager) bool { return files.Has(m.lockfiles...) }); i >= 0 {
		manager = packageManagers[i]
	}

	found := Stack{Name: "Node (" + manager.name + ")", Folder: "node_modules"}
	switch {
	case manager.name == "yarn" && strings.Contains(files.text("yarn.lock"), "\n__metadata:"):
		found.Install = []string{"yarn install --immutable"}
	case files.Has(manager.lockfiles...):
		found.Install = []string{manager.locked}
	case len(manifest.Get("dependencies").Map())+len(manifest.Get("devDependencies").Map()) > 0 || manifest.Get("workspaces").Exists():
		found.Install = []string{manager.loose}
	}

	// The script of `npm init` can only fail, and a watcher never ends.
	useless := regexp.MustCompile(`no test specified|\s--watch(All)?(\s|$)`)
	scripts := manifest.Get("scripts").Map()
	found.Jobs = byName(func(name string) string {
		if script := scripts[name].Str; strings.TrimSpace(script) == "" || useless.MatchString(script) {
			return ""
		}
		return manager.name + " run " + name
	}, map[string][]string{
		"format": {"format", "fmt"}, "build": {"build"}, "lint": {"lint"},
		"typecheck": {"typecheck", "type-check", "check-types"}, "test": {"test", "test:ci",
			"test:unit"}, "smoke": {"smoke"},
	})
	return found
}
