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
			// DefaultGroups is a list, or "all".
			DefaultGroups any `toml:"default-groups"`
			Workspace     struct{ Members, Exclude []string }
		}
		Poetry struct {
			Dev   map[string]any `toml:"dev-dependencies"`
			Group map[string]struct{ Dependencies map[string]any }
		}
	}
	Packages    map[string]any
	DevPackages map[string]any `toml:"dev-packages"`
}

// readPython also returns the name of a file that does not parse.
func readPython(files Files) (m pythonManifest, malformed string) {
	for _, file := range []string{"pyproject.toml", "Pipfile"} {
		if _, err := toml.Decode(files.Text(file), &m); err != nil {
			return m, file
		}
	}
	return m, ""
}

// checkSets are the usual names of the extras and groups that hold a project's checks.
var checkSets = []string{"dev", "lint", "linting", "test", "tests", "testing", "typing", "typecheck"}

// extras names the extras that hold checks, and lists what the project requires with them.
func (m pythonManifest) extras() (names, required []string) {
	required = slices.Clone(m.Project.Dependencies)
	for _, extra := range checkSets {
		if m.Project.Extras[extra] != nil {
			names, required = append(names, extra), append(required, m.Project.Extras[extra]...)
		}
	}
	return names, required
}

// group lists a dependency group's requirements, with those of the groups that it includes.
// It skips the groups in seen, and adds to them.
func (m pythonManifest) group(name string, seen map[string]bool) (required []string) {
	if seen[name] {
		return nil
	}
	seen[name] = true
	for _, entry := range m.Groups[name] {
		switch entry := entry.(type) {
		case string:
			required = append(required, entry)
		case map[string]any:
			included, _ := entry["include-group"].(string)
			required = append(required, m.group(included, seen)...)
		}
	}
	return required
}

// groups names the groups with checks that the default ones do not bring, and lists what all of those require.
func (m pythonManifest) groups(defaults ...string) (further, required []string) {
	seen := map[string]bool{}
	for _, name := range defaults {
		required = append(required, m.group(name, seen)...)
	}
	for _, name := range checkSets {
		if m.Groups[name] != nil && !seen[name] {
			further, required = append(further, name), append(required, m.group(name, seen)...)
		}
	}
	return further, required
}

func withOption(option string, values []string) (options []string) {
	for _, value := range values {
		options = append(options, option+" "+value)
	}
	return options
}

func python(files Files) Stack {
	if !files.Has("pyproject.toml", "setup.py", "Pipfile", "manage.py") && !files.Has(requirementFiles...) {
		return Stack{}
	}
	manifest, malformed := readPython(files)
	if malformed != "" {
		return Stack{Name: "Python", Malformed: malformed}
	}
	detect := pip
	switch {
	case files.Has("uv.lock"):
		detect = uv
	case files.Has("poetry.lock"):
		detect = poetry
	case files.Has("Pipfile.lock"):
		detect = pipenv
	}
	found := detect(files, manifest)
	found.Name, found.Folder = "Python ("+found.Manager+")", ".venv"
	if len(found.Inputs) > 0 {
		found.Inputs = append(found.Inputs, files.all(".python-version", ".tool-versions")...)
		found.Outputs = []string{".venv"}
	}
	return found
}

// pythonJobs wires a tool only if the install brings it.
func pythonJobs(files Files, runner string, requirements []string) map[string]string {
	name := regexp.MustCompile(`^[\w.-]+`)
	has := func(tool string) bool {
		return slices.ContainsFunc(requirements, func(requirement string) bool {
			required := strings.ToLower(name.FindString(strings.TrimSpace(requirement)))
			return required == tool || tool == "pytest" && strings.HasPrefix(required, "pytest-")
		})
	}
	jobs := byName(func(command string) string {
		if tool, _, _ := strings.Cut(strings.TrimPrefix(command, "python -m "), " "); has(tool) {
			return runner + command
		}
		return ""
	}, map[string][]string{
		"format": {"black .", "ruff format"}, "lint": {"ruff check", "flake8 --extend-exclude=.venv"},
		"typecheck": {"mypy .", "pyright"}, "test": {"python -m pytest"},
	})
	isDjango := strings.Contains(files.Text("manage.py"), "django")
	if isDjango {
		jobs["smoke"] = runner + "python3 manage.py check"
	}
	switch folder := unittestFolder(files); {
	case jobs["test"] != "":
	case isDjango:
		jobs["test"] = runner + "python3 manage.py test --noinput"
	case folder != "":
		jobs["test"] = runner + "python3 -B -m unittest discover -s " + folder
	}
	return jobs
}

func poetry(files Files, m pythonManifest) Stack {
	extras, required := m.extras()
	for _, group := range m.Tool.Poetry.Group {
		required = appendKeys(required, group.Dependencies)
	}
	_, inGroups := m.groups()
	required = appendKeys(append(required, inGroups...), m.Tool.Poetry.Dev)
	install := strings.Join(append([]string{"poetry install"}, withOption("--extras", extras)...), " ")
	found := Stack{Manager: "poetry", Runner: "poetry run ", Install: []string{install}}
	found.Jobs = pythonJobs(files, found.Runner, required)
	if !regexp.MustCompile(`(in-project|create) *= *false`).MatchString(files.Text("poetry.toml")) {
		// Elsewhere, the environment would outlive its task. Poetry uses a .venv that it finds.
		found.Install[0] = "POETRY_VIRTUALENVS_IN_PROJECT=true " + install
		found.Inputs = files.all("pyproject.toml", "poetry.lock", "poetry.toml")
	}
	return found
}

func pipenv(files Files, m pythonManifest) Stack {
	const runner = "pipenv run "
	return Stack{
		Manager: "pipenv", Runner: runner, Install: []string{"PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev"},
		Inputs: files.all("Pipfile", "Pipfile.lock"),
		Jobs:   pythonJobs(files, runner, appendKeys(appendKeys(nil, m.Packages), m.DevPackages)),
	}
}

var requirementFiles = []string{"requirements.txt", "requirements-dev.txt", "requirements_dev.txt",
	"dev-requirements.txt", "requirements-test.txt"}

func pip(files Files, m pythonManifest) Stack {
	extras, required := m.extras()
	groups, inGroups := m.groups()
	lists := files.all(requirementFiles...)
	if own := files.first("requirements/local.txt", "requirements/dev.txt", "requirements/development.txt"); own != "" {
		lists = append(lists, own)
	}
	arguments := withOption("-r", lists)
	switch {
	case len(extras) > 0:
		arguments = append(arguments, "-e '.["+strings.Join(extras, ",")+"]'")
	case len(m.Project.Dependencies) > 0 || m.BuildSystem != nil || files.Has("setup.py"):
		arguments = append(arguments, "-e .")
	}
	if arguments = append(arguments, withOption("--group", groups)...); len(arguments) == 0 {
		return Stack{Manager: "pip", Jobs: pythonJobs(files, "", nil)}
	}
	const install = ".venv/bin/python -m pip install --quiet "
	found := Stack{Manager: "pip", Runner: ".venv/bin/"}
	// The environment ignores itself, as those of Python 3.13 do.
	found.Install = []string{"test -d .venv || { python3 -m venv .venv && echo '*' >.venv/.gitignore; }"}
	if len(groups) > 0 {
		// Earlier releases have no --group.
		found.Install = append(found.Install, install+"'pip>=25.1'")
	}
	found.Install = append(found.Install, install+strings.Join(arguments, " "))
	lists, listed := followRequirements(files, lists)
	found.Inputs = slices.Concat(lists, files.all("pyproject.toml", "setup.py", "setup.cfg"))
	found.Jobs = pythonJobs(files, found.Runner, slices.Concat(required, inGroups, listed))
	return found
}

// followRequirements adds the files that the given ones name with -r or -c, and returns the requirements too.
func followRequirements(files Files, lists []string) (all, required []string) {
	reference := regexp.MustCompile(`^\s*(?:(-r|--requirement)|-c|--constraint)[ =]*(\S+)`)
	all = slices.Clone(lists)
	onlyConstrains := map[string]bool{}
	for i := 0; i < len(all); i++ {
		for line := range strings.Lines(files.Text(all[i])) {
			match := reference.FindStringSubmatch(line)
			if match == nil {
				if !onlyConstrains[all[i]] {
					required = append(required, line)
				}
				continue
			}
			named := path.Join(path.Dir(all[i]), match[2])
			if files.Has(named) && IsPlainPath(named) && !slices.Contains(all, named) {
				all, onlyConstrains[named] = append(all, named), match[1] == ""
			}
		}
	}
	return all, required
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
