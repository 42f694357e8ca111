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
	// runner runs an installed program. everywhere, if set, runs SCRIPT in each member of a workspace that has it.
	runner, everywhere string
	// settings are the files and folders, beside .npmrc, that have a say in an install.
	settings []string
}

var packageManagers = []packageManager{{
	name: "pnpm", lockfiles: []string{"pnpm-lock.yaml"},
	locked: "pnpm install --frozen-lockfile", loose: "pnpm install --no-lockfile",
	runner: "pnpm exec ", everywhere: "pnpm --recursive run SCRIPT",
	settings: []string{"pnpm-workspace.yaml", ".pnpmfile.cjs", ".pnpmfile.mjs"},
}, {
	name: "yarn", lockfiles: []string{"yarn.lock"},
	locked: "yarn install --frozen-lockfile", loose: "yarn install --no-lockfile",
	runner:   "yarn run ",
	settings: []string{".yarnrc", ".yarnrc.yml", ".yarn/patches", ".yarn/plugins", ".yarn/releases"},
}, {
	name: "bun", lockfiles: []string{"bun.lock", "bun.lockb"},
	locked: "bun install --frozen-lockfile", loose: "bun install --no-save",
	runner: "bun run ", everywhere: "bun run --filter '*' SCRIPT",
	settings: []string{"bunfig.toml"},
}, {
	name: "npm", lockfiles: []string{"package-lock.json", "npm-shrinkwrap.json"},
	locked: "npm ci", loose: "npm install --no-package-lock",
	runner: "npx ", everywhere: "npm run SCRIPT --workspaces --if-present",
}}

// nodePackage is a package.json.
type nodePackage struct {
	// dir is "." for the workspace's root.
	dir string
	gjson.Result
}

func (p nodePackage) script(name string) string {
	return strings.TrimSpace(p.Get("scripts." + gjson.Escape(name)).Str)
}

// nodeProject is a package, with the members of its workspace if it has one.
type nodeProject struct {
	files   Files
	manager packageManager
	// packages has the root first.
	packages []nodePackage
}

func node(files Files) Stack {
	if !files.Has("package.json") {
		return Stack{}
	}
	content := files.Text("package.json")
	if !gjson.Valid(content) {
		return Stack{Name: "Node", Malformed: "package.json"}
	}
	root := nodePackage{".", gjson.Parse(content)}
	p := nodeProject{files, managerOf(files, root), []nodePackage{root}}
	found := Stack{
		Name: "Node (" + p.manager.name + ")", Folder: "node_modules",
		Manager: p.manager.name, Runner: p.manager.runner, Members: p.findMembers(),
	}
	for _, member := range found.Members {
		p.packages = append(p.packages, nodePackage{member, gjson.Parse(files.Text(member + "/package.json"))})
	}
	found.Jobs = p.jobs()
	p.addInstall(&found)
	return found
}

func managerOf(files Files, root nodePackage) packageManager {
	declared, _, _ := strings.Cut(root.Get("packageManager").Str, "@")
	for _, fits := range []func(packageManager) bool{
		func(m packageManager) bool { return m.name == declared },
		func(m packageManager) bool { return files.Has(m.lockfiles...) },
		func(m packageManager) bool { return m.name == "pnpm" && files.Has("pnpm-workspace.yaml") },
	} {
		if i := slices.IndexFunc(packageManagers, fits); i >= 0 {
			return packageManagers[i]
		}
	}
	return packageManagers[len(packageManagers)-1]
}

func (p nodeProject) findMembers() []string {
	var patterns []string
	if p.manager.name == "pnpm" {
		patterns = pnpmPatterns(p.files.Text("pnpm-workspace.yaml"))
	} else {
		listed := p.packages[0].Get("workspaces")
		if listed.IsObject() {
			listed = listed.Get("packages")
		}
		for _, pattern := range listed.Array() {
			patterns = append(patterns, pattern.Str)
		}
	}
	var included, excluded []string
	for _, pattern := range patterns {
		if rest, negated := strings.CutPrefix(pattern, "!"); negated {
			excluded = append(excluded, rest)
		} else {
			included = append(included, pattern)
		}
	}
	return members(p.files, "package.json", included, excluded)
}

// pnpmPatterns reads the list "packages" of a pnpm-workspace.yaml, in either of YAML's styles.
func pnpmPatterns(yaml string) (patterns []string) {
	yaml = regexp.MustCompile(`(?m)(^|[ \t])#.*$`).ReplaceAllString(yaml, "")
	list := regexp.MustCompile(`(?m)^["']?packages["']?:(\s*\[[^\]]*\]|(?:\s*\n[ \t]*- .*)*)`).FindStringSubmatch(yaml)
	if list == nil {
		return nil
	}
	for _, item := range regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s,\[\]]+`).FindAllString(list[1], -1) {
		if item != "-" {
			patterns = append(patterns, strings.Trim(item, `"'`))
		}
	}
	return patterns
}

var jobScripts = map[string][]string{
	"format": {"format", "fmt"}, "build": {"build"}, "lint": {"lint"},
	"typecheck": {"typecheck", "type-check", "check-types"},
	"test":      {"test", "test:ci", "test:run", "test:unit"}, "smoke": {"smoke"},
}

// jobs takes the root's script for each job, or else those of the members.
func (p nodeProject) jobs() map[string]string {
	jobs, memberJobs := p.jobsOf(p.packages[0]), map[string]map[string]string{}
	for _, member := range p.packages[1:] {
		memberJobs[member.dir] = p.jobsOf(member)
	}
	for _, job := range jobsOf(memberJobs) {
		if jobs[job] != "" {
			continue
		}
		jobs[job] = inEachMember(memberJobs, job)
		// The manager's own way is shorter and takes in later members, but runs the script wherever it is.
		fitsAll := func(script string) bool {
			return !slices.ContainsFunc(p.packages[1:], func(member nodePackage) bool {
				command := memberJobs[member.dir][job]
				return command != p.manager.name+" run "+script && (command != "" || member.script(script) != "")
			})
		}
		if i := slices.IndexFunc(jobScripts[job], fitsAll); i >= 0 && p.manager.everywhere != "" {
			jobs[job] = strings.Replace(p.manager.everywhere, "SCRIPT", jobScripts[job][i], 1)
		}
	}
	return jobs
}

func (p nodeProject) jobsOf(pkg nodePackage) map[string]string {
	return byName(func(name string) string {
		script, command := pkg.script(name), p.manager.name+" run "+name
		switch {
		// The script of `npm init` can only fail.
		case script == "", strings.Contains(script, "no test specified"), p.watches(pkg, name, map[string]bool{}):
			return ""
		// Angular's tests watch unless they are told not to.
		case regexp.MustCompile(`\bng test\b[^&|;]*$`).MatchString(script) && !strings.Contains(script, "watch"):
			if p.manager.name == "npm" {
				command += " --"
			}
			return command + " --watch=false"
		}
		return command
	}, jobScripts)
}

// watches reports a script that never ends, or that runs such a script of its own package or of a member.
func (p nodeProject) watches(pkg nodePackage, name string, seen map[string]bool) bool {
	script, id := pkg.script(name), pkg.dir+" "+name
	if script == "" || seen[id] {
		return false
	}
	seen[id] = true
	if isWatcher(script) || p.watches(pkg, "pre"+name, seen) || p.watches(pkg, "post"+name, seen) {
		return true
	}
	reached := []nodePackage{pkg}
	if regexp.MustCompile(`\b(turbo|nx|lerna|workspaces?|recursive|filter)\b| -(r|ws|w|F) `).MatchString(script) {
		reached = p.packages
	}
	calls := regexp.MustCompile(`\b(?:npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all)[ :]([^&|;"']*)`)
	for _, call := range calls.FindAllStringSubmatch(script, -1) {
		for word := range strings.FieldsSeq(call[1]) {
			if slices.ContainsFunc(reached, func(other nodePackage) bool { return p.watches(other, word, seen) }) {
				return true
			}
		}
	}
	return false
}
