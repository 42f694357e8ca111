package stack

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/lib/text"
)

func (p nodeProject) addInstall(found *Stack) {
	root := p.packages[0]
	switch {
	case p.isModernYarn():
		found.Install = []string{"yarn install --immutable"}
	case p.files.Has(p.manager.lockfiles...):
		found.Install = []string{p.manager.locked}
	case len(root.dependencies()) > 0 || len(found.Members) > 0 || root.Get("workspaces").Exists():
		found.Install = []string{p.manager.loose}
	default:
		return
	}
	// Plug'n'Play, which is modern Yarn's default, writes the way from the checkout to a cache in the user's home.
	linksModules := regexp.MustCompile(`(?m)^nodeLinker: *["']?(node-modules|pnpm)`)
	if p.isModernYarn() && !linksModules.MatchString(p.files.Text(".yarnrc.yml")) {
		return
	}
	found.Inputs = p.inputs(found.Members)
	found.Outputs = append([]string{"node_modules"}, inEach(found.Members, "node_modules")...)
	if p.isModernYarn() {
		found.Outputs = append(found.Outputs, p.untracked(".yarn/install-state.gz")...)
		if strings.Contains(p.files.Text(".yarnrc.yml"), "enableGlobalCache: false") {
			found.Outputs = append(found.Outputs, p.untracked(".yarn/cache")...)
		}
	}
	// As in an install, the root's scripts come last.
	for _, pkg := range append(slices.Clone(p.packages[1:]), root) {
		commands, outputs := p.afterInstall(pkg)
		for _, command := range commands {
			if pkg.dir != "." {
				command = text.Command("cd", pkg.dir) + " && " + command
			}
			found.AfterInstall = append(found.AfterInstall, command)
		}
		found.Outputs = append(found.Outputs, p.untracked(outputs...)...)
	}
}

func (p nodeProject) isModernYarn() bool {
	return p.manager.name == "yarn" && strings.Contains(p.files.Text("yarn.lock"), "\n__metadata:")
}

// untracked keeps the paths that can be outputs, since they lie in the project and hold none of its files.
func (p nodeProject) untracked(paths ...string) []string {
	return slices.DeleteFunc(paths, func(name string) bool {
		return !IsPlainPath(name) || p.files.holds(name) || strings.Contains(name, "node_modules")
	})
}

func (p nodePackage) dependencies() map[string]gjson.Result {
	all := map[string]gjson.Result{}
	for _, kind := range []string{"dependencies", "devDependencies", "optionalDependencies"} {
		maps.Copy(all, p.Get(kind).Map())
	}
	return all
}

func (p nodeProject) inputs(members []string) (inputs []string) {
	add := func(names ...string) {
		for _, name := range names {
			isCovered := func(input string) bool { return strings.HasPrefix(name+"/", input+"/") }
			if name != "." && IsPlainPath(name) && p.files.holds(name) && !slices.ContainsFunc(inputs, isCovered) {
				inputs = append(inputs, name)
			}
		}
	}
	add("package.json")
	add(p.manager.lockfiles...)
	inputs = append(inputs, manifestsOf(members, "package.json")...)
	add(p.manager.settings...)
	// The last four choose the release of Node, for which native modules are built.
	add(".npmrc", "patches", ".nvmrc", ".node-version", ".tool-versions", "mise.toml")
	patch := regexp.MustCompile(`[\w@./+-]+\.patch\b`)
	add(patch.FindAllString(p.packages[0].Raw+p.files.Text("pnpm-workspace.yaml"), -1)...)
	for _, pkg := range p.packages {
		add(path.Join(pkg.dir, ".npmrc"), path.Join(pkg.dir, "patches"))
		var local []string
		for _, version := range pkg.dependencies() {
			if name, isLocal := strings.CutPrefix(version.Str, "file:"); isLocal {
				local = append(local, path.Join(pkg.dir, name))
			}
		}
		slices.Sort(local)
		add(slices.DeleteFunc(local, func(name string) bool { return slices.Contains(members, name) })...)
	}
	return inputs
}

// afterInstall lists the commands that a package needs even if node_modules is a copy, and what they are known
// to make. Its install scripts set git's hooks up, or generate code from files that are no inputs.
func (p nodeProject) afterInstall(pkg nodePackage) (commands, outputs []string) {
	// Running the script "install" runs the scripts before and after it too.
	lifecycle := []string{"postinstall", "prepare"}
	if pkg.script("install") != "" {
		lifecycle[0] = "install"
	}
	if p.isModernYarn() {
		lifecycle = lifecycle[:1]
	}
	// Its work is all in node_modules, and follows from the inputs.
	onlyPatches := regexp.MustCompile(`^(npx )?patch-package( --[\w-]+)*$`)
	var scripts string
	for _, name := range lifecycle {
		if script := pkg.script(name); script != "" && !onlyPatches.MatchString(script) {
			commands, scripts = append(commands, p.manager.name+" run "+name), scripts+script+"\n"
		}
	}
	for _, known := range []struct{ command, output string }{
		{"svelte-kit sync", ".svelte-kit"}, {"nuxt prepare", ".nuxt"}, {"nuxi prepare", ".nuxt"},
		{"astro sync", ".astro"}, {"react-router typegen", ".react-router"},
	} {
		if strings.Contains(scripts, known.command) {
			outputs = append(outputs, path.Join(pkg.dir, known.output))
		}
	}
	if strings.Contains(scripts, "husky") && p.files.holds(path.Join(pkg.dir, ".husky")) {
		outputs = append(outputs, path.Join(pkg.dir, ".husky/_"))
	}
	schema := p.files.first(path.Join(pkg.dir, "prisma/schema.prisma"), path.Join(pkg.dir, "schema.prisma"))
	if schema != "" {
		if pkg.dependencies()["prisma"].Exists() && !strings.Contains(scripts, "prisma generate") {
			commands = append(commands, p.manager.runner+"prisma generate")
		}
		output := regexp.MustCompile(`(?m)^\s*output *= *"(.+)"`)
		for _, match := range output.FindAllStringSubmatch(p.files.Text(schema), -1) {
			outputs = append(outputs, path.Join(path.Dir(schema), match[1]))
		}
	}
	return commands, outputs
}
