package stack

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"git-discern/lib/config"
)

type tree = map[string]string

func describe(content tree, save func(string) string) string {
	var parts []string
	for _, found := range Detect(Files{slices.Sorted(maps.Keys(content)), func(path string) string { return save(content[path]) }}) {
		parts = append(append(parts, strings.TrimSpace(found.Name+" "+found.Malformed)), found.Install[max(0, len(found.Install)-1):]...)
		for _, job := range config.KnownJobs {
			if command := found.Jobs[job]; command != "" {
				parts = append(parts, job+": "+command)
			}
		}
	}
	return strings.Join(parts, " | ")
}

func TestDetect(t *testing.T) {
	const scripts = `{"scripts": {"test": "jest"}}`
	for _, c := range []struct {
		files tree
		want  string
	}{
		{tree{"README": "", "web/package.json": scripts}, ""},
		{tree{"go.mod": ""}, "Go | format: go fmt ./... | build: go build -o /dev/null ./... | lint: go vet ./... | test: go test ./..."},
		{tree{"go.work": "", ".golangci.yml": "", "Makefile": "fmt all test:\n"},
			"Go | lint: golangci-lint run $(go list -m -f {{.Dir}}/...) | Make | format: make fmt | build: make all | test: make test"},
		{tree{"Cargo.toml": "", "Cargo.lock": "", "Makefile": "lint:\nbuild::\nfmt:\n"},
			"Rust | test: cargo test --workspace --locked | Make | format: make fmt | build: make build | lint: make lint"},

		{tree{"Makefile": ".PHONY: test\ntest := 1\nlint ::= 2\nfmt: FLAGS = -w\n# smoke:\n\techo build:\ninstall deploy:\n"}, ""},
		{tree{"GNUmakefile": "check: all ## X=1\nsmoke : ; A=1 ./app\n", "Makefile": "lint:\n"}, "Make | test: make check | smoke: make smoke"},

		{tree{"package.json": scripts}, "Node (npm) | test: npm run test"},
		{tree{"package.json": `{"devDependencies": {"a": "1"}}`}, "Node (npm) | npm install --no-package-lock"},
		{tree{"package.json": scripts, "package-lock.json": ""}, "Node (npm) | npm ci | test: npm run test"},
		{tree{"package.json": scripts, "pnpm-lock.yaml": ""}, "Node (pnpm) | pnpm install --frozen-lockfile | test: pnpm run test"},
		{tree{"package.json": scripts, "bun.lock": ""}, "Node (bun) | bun install --frozen-lockfile | test: bun run test"},
		{tree{"package.json": "{}", "yarn.lock": "# v1\n"}, "Node (yarn) | yarn install --frozen-lockfile"},
		{tree{"package.json": "{}", "yarn.lock": "#\n\n__metadata:\n"}, "Node (yarn) | yarn install --immutable"},
		{tree{"package.json": `{"packageManager": "npm@10"}`, "yarn.lock": "", "package-lock.json": ""}, "Node (npm) | npm ci"},
		{tree{"package.json": `{"packageManager": "rm -rf@1", "scripts": {"test": "echo \"Error: no test specified\" && exit 1", "lint": 1, "deploy": "x"}}`}, "Node (npm)"},
		{tree{"package.json": `{"scripts": {"test": "jest --watchAll", "test:ci": "jest --watch=false", "type-check": "tsc", "fmt": "x"}}`},
			"Node (npm) | format: npm run fmt | typecheck: npm run type-check | test: npm run test:ci"},
		{tree{"package.json": "// not JSON\n{}"}, "Node package.json"},
		{tree{"pyproject.toml": "["}, "Python pyproject.toml"},

		{tree{"requirements.txt": "Flake8==7\n# mypy\nblackbox\n", "requirements-dev.txt": "pytest-cov>=1"},
			"Python (pip) | .venv/bin/python -m pip install --quiet -r requirements.txt -r requirements-dev.txt | " +
				"lint: .venv/bin/flake8 --extend-exclude=.venv | test: .venv/bin/python -m pytest"},
		{tree{"pyproject.toml": "[project.optional-dependencies]\ndev = ['mypy']\ndocs = ['black']\n[tool.ruff]\n"},
			"Python (pip) | .venv/bin/python -m pip install --quiet -e '.[dev]' | typecheck: .venv/bin/mypy ."},
		{tree{"uv.lock": "", "pyproject.toml": "project.optional-dependencies.test = ['pytest']\n[dependency-groups]\ndev = ['ruff>=1', {include-group = 'x'}]"},
			"Python (uv) | uv sync --locked --extra test | format: uv run --no-sync ruff format | lint: uv run --no-sync ruff check | test: uv run --no-sync python -m pytest"},
		{tree{"poetry.lock": "", "pyproject.toml": "[tool.poetry.group.dev.dependencies]\nblack = '*'\n"}, "Python (poetry) | poetry install | format: poetry run black ."},
		{tree{"Pipfile.lock": "", "Pipfile": "[dev-packages]\npytest = '*'\n"}, "Python (pipenv) | pipenv sync --dev | test: pipenv run python -m pytest"},
		{tree{"pyproject.toml": "", "tests/test_a.py": "class A(unittest.TestCase)"}, "Python (pip) | test: python3 -B -m unittest discover -s tests"},
		{tree{"pyproject.toml": "", "tests/test_a.py": "from unittest import mock\ndef test_a(): pass"}, "Python (pip)"},
	} {
		for how, save := range map[string]func(string) string{
			"as it is":   func(s string) string { return s },
			"on Windows": func(s string) string { return "\ufeff" + strings.ReplaceAll(strings.TrimSpace(s), "\n", "\r\n") },
		} {
			if got := describe(c.files, save); got != c.want {
				t.Errorf("%q, saved %s:\n got %s\nwant %s", c.files, how, got, c.want)
			}
		}
	}
}
