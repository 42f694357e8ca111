package stack

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// pythonManifest is the part of a pyproject.toml or a Pipfile that names dependencies.
type pythonManifest struct {
	Project struct {
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	BuildSystem map[string]any   `toml:"build-system"`
	Groups      map[string][]any `toml:"dependency-groups"`
	Tool        struct {
		UV struct {
			Dev []string `toml:"dev-dependencies"`
		}
		Poetry struct {
			Dev   map[string]any `toml:"dev-dependencies"`
			Group map[string]struct{ Dependencies map[string]any }
		}
	}
	Packages    map[string]any
	DevPackages map[string]any `toml:"dev-packages"`
}

// environment is a way to install a Python project, and what that brings.
type environment struct {
	manager string
	install []string
	// run goes before the name of an installed program.
	run          string
	requirements []string
}

func python(files Files) Stack {
	if !files.Has(append([]string{"pyproject.toml", "setup.py", "Pipfile"}, requirementFiles...)...) {
		return Stack{}
	}
	var manifest pythonManifest
	for _, file := range []string{"pyproject.toml", "Pipfile"} {
		if _, err := toml.Decode(files.text(file), &manifest); err != nil {
			return Stack{Name: "Python", Malformed: file}
		}
	}
	env := environmentOf(files, manifest)
	name := regexp.MustCompile(`^[\w.-]+`)
	// A tool is wired only if the install brings it.
	has := func(tool string) bool {
		return slices.ContainsFunc(env.requirements, func(requirement string) bool {
			required := strings.ToLower(name.FindString(strings.TrimSpace(requirement)))
			return required == tool || tool == "pytest" && strings.HasPrefix(required, "pytest-")
		})
	}
	jobs := byName(func(command string) string {
		if tool, _, _ := strings.Cut(strings.TrimPrefix(command, "python -m "), " "); has(tool) {
			return env.run + command
		}
		return ""
	}, map[string][]string{
		"format": {"black .", "ruff format"}, "lint": {"ruff check", "flake8 --extend-exclude=.venv"},
		"typecheck": {"mypy .", "pyright"}, "test": {"python -m pytest"},
	})
	if folder := unittestFolder(files); jobs["test"] == "" && folder != "" {
		jobs["test"] = env.run + "python3 -B -m unittest discover -s " + folder
	}
	return Stack{Name: "Python (" + env.manager + ")", Install: env.install, Folder: ".venv", Jobs: jobs}
}

var requirementFiles = []string{"requirements.txt", "requirements-dev.txt", "requirements_dev.txt",
	"dev-requirements.txt", "requirements-test.txt"}

func environmentOf(files Files, m pythonManifest) environment {
	required := m.Project.Dependencies
	var extras, group []string
	for _, extra := range []string{"dev", "lint", "test", "tests"} {
		if m.Project.Extras[extra] != nil {
			extras, required = append(extras, extra), append(required, m.Project.Extras[extra]...)
		}
	}
	for _, entry := range m.Groups["dev"] {
		if requirement, ok := entry.(string); ok {
			group = append(group, requirement)
		}
	}
	withExtras := func(command, flag string) []string {
		return []string{strings.Join(append([]string{command}, extras...), " "+flag+" ")}
	}
	switch {
	case files.Has("uv.lock"):
		return environment{"uv", withExtras("uv sync --locked", "--extra"), "uv run --no-sync ",
			slices.Concat(required, group, m.Tool.UV.Dev)}
	case files.Has("poetry.lock"):
		for _, group := range m.Tool.Poetry.Group {
			required = appendKeys(required, group.Dependencies)
		}
		return environment{"poetry", withExtras("poetry install", "--extras"), "poetry run ",
			appendKeys(append(required, group...), m.Tool.Poetry.Dev)}
	case files.Has("Pipfile.lock"):
		return environment{"pipenv", []string{"pipenv sync --dev"}, "pipenv run ",
			appendKeys(appendKeys(nil, m.Packages), m.DevPackages)}
	}

	var arguments string
	for _, file := range requirementFiles {
		if files.Has(file) {
			arguments, required = arguments+" -r "+file, append(required, strings.Split(files.text(file), "\n")...)
		}
	}
	switch {
	case len(extras) > 0:
		arguments += " -e '.[" + strings.Join(extras, ",") + "]'"
	case len(m.Project.Dependencies) > 0 || m.BuildSystem != nil || files.Has("setup.py"):
		arguments += " -e ."
	case arguments == "":
		return environment{manager: "pip"}
	}
	// The environment ignores itself, as those of Python 3.13 do.
	create := "test -d .venv || { python3 -m venv .venv && echo '*' >.venv/.gitignore; }"
	return environment{"pip", []string{create, ".venv/bin/python -m pip install --quiet" + arguments}, ".venv/bin/",
		required}
}

func appendKeys(names []string, table map[string]any) []string {
	for name := range table {
		names = append(names, name)
	}
	return names
}

// unittestFolder is empty unless unittest would find a test: before Python 3.12, it passes without one.
func unittestFolder(files Files) string {
	for _, folder := range []string{"tests", "test", "."} {
		if slices.ContainsFunc(files.Paths, func(file string) bool {
			matches, _ := path.Match(path.Join(folder, "test*.py"), file)
			return matches && strings.Contains(files.Read(file), "unittest.TestCase")
		}) {
			return folder
		}
	}
	return ""
}
