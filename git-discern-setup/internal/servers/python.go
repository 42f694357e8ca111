package servers

import (
	"path"
	"regexp"
	"strings"

	"git-discern/git-discern-setup/internal/layout"
	"git-discern/lib/envfile"
	"git-discern/lib/stack"
)

// pythonApps finds a Django, FastAPI or Flask app.
func pythonApps(files stack.Files, project layout.Project) []app {
	found := func(usualPort string, words ...string) []app {
		command := project.Runner + "python3 " + strings.Join(words, " ")
		return []app{{role: backEnd, command: command, usualPort: usualPort}}
	}
	flaskApp := func(target string) []app {
		return found("5000", "-m flask --app", target, "run --reload --port", mainPort)
	}
	for _, file := range nearest(files, regexp.MustCompile(`^(\w+/)?manage\.py$`)) {
		if strings.Contains(files.Text(file), "django") {
			return found("8000", file, "runserver", mainPort)
		}
	}
	// Flask reads this file only where python-dotenv is installed, so the app is named all the same.
	for _, entry := range envfile.Parse(files.Text(".flaskenv")) {
		if entry.Key == "FLASK_APP" && regexp.MustCompile(`^\w[\w./:]*$`).MatchString(entry.Value) {
			return flaskApp(entry.Value)
		}
	}
	fastAPI := regexp.MustCompile(`(?m)^(\w+)(?: *:[^=\n]+)? *= *(?:fastapi\.)?FastAPI\(`)
	flask := regexp.MustCompile(`(?m)^(?:(\w+) *= *(?:flask\.)?Flask\(|def (create_app)\((?s:.*)\bFlask\()`)
	// A library has none of these names, but for the one that Flask's factories live in.
	entryPoints := regexp.MustCompile(`^(\w+/){0,3}(main|app|api|server|asgi|wsgi|__init__)\.py$`)
	for _, file := range nearest(files, entryPoints) {
		source := files.Text(file)
		if match := fastAPI.FindStringSubmatch(source); match != nil {
			apps := found("8000", "-m uvicorn", moduleArguments(file, match[1]), "--reload --port", mainPort)
			manifests := files.Text("pyproject.toml") + files.Text("requirements.txt") + files.Text("Pipfile")
			if !regexp.MustCompile(`(?i)uvicorn|fastapi\[|fastapi *=.*extras`).MatchString(manifests) {
				apps[0].doubt = "Once uvicorn is among the dependencies:"
			}
			return apps
		}
		if match := flask.FindStringSubmatch(source); match != nil {
			return flaskApp(strings.TrimSuffix(file, "/__init__.py") + ":" + match[1] + match[2])
		}
	}
	return nil
}

// moduleArguments name a variable of a file to uvicorn. The folder src is no part of a module's name.
func moduleArguments(file, variable string) string {
	file, inSrc := strings.CutPrefix(file, "src/")
	if path.Base(file) == "__init__.py" && path.Dir(file) != "." {
		file = path.Dir(file)
	}
	target := strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".") + ":" + variable
	if inSrc {
		return "--app-dir src " + target
	}
	return target
}
