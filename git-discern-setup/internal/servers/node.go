package servers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/git-discern-setup/internal/layout"
	"git-discern/lib/stack"
)

// framework is a dev server that takes --port. Most of them pay no heed to the variable PORT.
type framework struct {
	// command matches the program and its subcommand, and then only options.
	command, usualPort string
	// strict, if set, is the option that keeps it from moving on to the next free port.
	strict string
	// lastPortWins is true if a second --port is known to overrule the first.
	lastPortWins bool
}

var frameworks = []framework{
	{`vite(?: dev| serve)?`, "5173", " --strictPort", true},
	{`(?:react-router dev|remix vite:dev)`, "5173", " --strictPort", false},
	{`vitepress(?: dev)?(?: [\w.]+)?`, "5173", " --strictPort", false},
	{`next(?: dev(?: [\w.]+)?)?`, "3000", "", true},
	{`(?:nuxt|nuxi)(?: dev)?`, "3000", "", false},
	{`astro dev`, "4321", "", false},
	{`ng serve(?: \w[\w-]*)?`, "4200", "", false},
	{`(?:webpack serve|webpack-dev-server|vue-cli-service serve|rspack (?:serve|dev))`, "8080", "", false},
	{`(?:rsbuild(?: dev)?|docusaurus start|vinxi dev)`, "3000", "", false},
	{`gatsby develop`, "8000", "", false},
	{`parcel(?: serve)?(?: [\w./*-]+\.html)?`, "1234", "", false},
	{`wrangler dev`, "8787", "", false},
	{`ember (?:serve|server)`, "4200", "", false},
}

// wrappers is what may stand before a program, and hands it the further arguments.
const wrappers = `(?:\w+=(?:"[^"]*"|'[^']*'|\S*) |(?:cross-env|npx|bunx|--bun|pnpm exec) |\S.* -- |` +
	`(?:pnpm|yarn|bun) (?:run )?with-env )*`

// nodeApps finds the app that a package's script starts.
func nodeApps(files stack.Files, project layout.Project) []app {
	scripts := gjson.Get(files.Text("package.json"), "scripts").Map()
	var doubtful []app
	for _, name := range []string{"dev", "start:dev", "develop", "serve", "start"} {
		script := strings.Join(strings.Fields(scripts[name].Str), " ")
		if script == "" {
			continue
		}
		run := project.Manager + " run " + name
		found, known := withPortOption(project, scripts, run, script)
		if !known {
			found, known = withPortVariable(files, run, expand(scripts, script))
		}
		if known {
			return []app{found}
		}
		// The script "start" is as likely to run a build, or a program that serves nothing.
		if name == "dev" {
			doubtful = []app{{role: frontEnd, command: run, doubt: "If this script can be made to listen on PORT:"}}
		}
	}
	return doubtful
}

// withPortOption passes --port through run, to the framework that is its script's last command.
func withPortOption(project layout.Project, scripts map[string]gjson.Result, run, script string) (app, bool) {
	// Only npm takes the options for its own, unless they follow a --. The others would pass that on.
	if project.Manager == "npm" {
		run += " --"
	}
	delegation := regexp.MustCompile(`^(npm|pnpm|yarn|bun) (?:run )?([\w:-]+)$`)
	last := lastCommand(script)
	alone := last == script
	for range maxDelegations {
		match := delegation.FindStringSubmatch(last)
		if match == nil {
			break
		}
		inner := strings.Join(strings.Fields(scripts[match[2]].Str), " ")
		if inner == "" {
			// Yarn, pnpm and bun run an installed program if no script has its name.
			last = match[2]
			break
		}
		if match[1] == "npm" {
			run += " --"
		}
		last = lastCommand(inner)
		alone = alone && last == inner
	}
	ownPort := regexp.MustCompile(` (?:--port|-p)[ =](\S+)`)
	for _, f := range frameworks {
		if !regexp.MustCompile(`^` + wrappers + f.command + `(?: -[^|&]*)?$`).MatchString(last) {
			continue
		}
		found := app{role: frontEnd, usualPort: f.usualPort}
		if match := ownPort.FindStringSubmatch(last); match != nil {
			found.usualPort = match[1]
			switch {
			case f.lastPortWins:
			case alone && regexp.MustCompile(`^`+f.command).MatchString(last):
				run = project.Runner + ownPort.ReplaceAllString(last, "")
			default:
				found.doubt = "Once the script no longer names a port of its own:"
			}
		}
		found.command = run + " --port " + mainPort
		if !strings.Contains(last, f.strict) {
			found.command += f.strict
		}
		return found, true
	}
	return app{}, false
}

func lastCommand(script string) string {
	commands := regexp.MustCompile(` ?(?:&&|;| & ) ?`).Split(script, -1)
	return commands[len(commands)-1]
}

// maxDelegations ends the search through scripts that call each other.
const maxDelegations = 3

// expand puts the text of the scripts that a script names in place of their names.
func expand(scripts map[string]gjson.Result, script string) string {
	call := regexp.MustCompile(`\b(?:npm:|(?:npm|pnpm|yarn|bun) (?:run )?)([\w:-]+)`)
	for range maxDelegations {
		script = call.ReplaceAllStringFunc(script, func(text string) string {
			const longest = 200
			if inner := scripts[call.FindStringSubmatch(text)[1]].Str; inner != "" && len(inner) < longest {
				return inner
			}
			return text
		})
	}
	return script
}

// withPortVariable is for a script whose one server reads PORT, wherever in the script that stands.
func withPortVariable(files stack.Files, run, script string) (app, bool) {
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(script) }
	startsAnother := slices.ContainsFunc(frameworks, func(f framework) bool {
		return !strings.Contains(f.command, "next") && has(`(?:^|[ "'])`+f.command+`(?:$|["']| [-&])`)
	})
	switch {
	case startsAnother, has(`\bPORT=\d|(?:--port|-p)[ =]\d`):
		return app{}, false
	case has(`\bnext dev\b`):
		return app{role: frontEnd, command: run, usualPort: "3000", readsPort: true}, true
	case has(`\b(?:react-scripts|craco|react-app-rewired) start\b`):
		return app{role: frontEnd, command: "BROWSER=none " + run, usualPort: "3000", readsPort: true}, true
	case !has(`\b(?:node|nodemon|tsx|ts-node|ts-node-dev|tsnd|nest start|bun (?:run )?(?:--\S+ )*\S+\.[jt]sx?)\b`):
		return app{}, false
	}
	reads, usual := portInSource(files, regexp.MustCompile(`\.[cm]?[jt]sx?$|^bin/www$`))
	return app{role: backEnd, command: run, usualPort: usual, readsPort: true}, reads
}
