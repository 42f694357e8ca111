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

		{tree{"Makefile": "test: serve\n\tgo test\nserve:\n\n\tnodemon app\nlint:\n\tgofmt -w .\nwatch:\n\ttsc -w"}, "Make | lint: make lint"},
		{tree{"Makefile": "test:\nbuild:", "Justfile": "set shell := ['sh']\nsmoke := 'x'\n@test *args: lint\n  pytest {{args}}\n" +
			"[group('a')]\nlint dir='a:b' $X=\"1\":\n  ruff\nalias fmt := tidy\ntidy:\ntypecheck file:\n[confirm]\nsmoke:\n"},
			"Make | build: make build | Just | format: just fmt | lint: just lint | test: just test"},
		{tree{"justfile": "test +files:\nall:\ncheck:\nbuild:\n  cargo watch -x build"}, ""},

		{tree{"package.json": `{"scripts": {"test": "npm run unit", "unit": "mocha -w", "build": "tsc", "prebuild": "run-p css", "css": "sass --watch a"}}`}, "Node (npm)"},
		{tree{"package.json": `{"scripts": {"test": "ng test"}}`}, "Node (npm) | test: npm run test -- --watch=false"},
		{tree{"package.json": `{"workspaces": ["p/*"]}`, "p/a/package.json": scripts, "p/b/package.json": "{}"},
			"Node (npm) | npm install --no-package-lock | test: npm run test --workspaces --if-present"},
		{tree{"package.json": `{"scripts": {"test": "turbo test"}}`, "pnpm-workspace.yaml": "packages:\n  # apps\n  - 'p/**' # all\n  - \"!p/c\"\nother:\n  - q",
			"p/a/package.json": scripts, "p/b/package.json": `{"scripts": {"test": "vitest watch"}}`, "p/c/package.json": scripts, "q/package.json": scripts},
			"Node (pnpm) | pnpm install --no-lockfile | test: (cd p/a && pnpm run test)"},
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
		{tree{"poetry.lock": "", "pyproject.toml": "[tool.poetry.group.dev.dependencies]\nblack = '*'\n"}, "Python (poetry) | POETRY_VIRTUALENVS_IN_PROJECT=true poetry install | format: poetry run black ."},
		{tree{"Pipfile.lock": "", "Pipfile": "[dev-packages]\npytest = '*'\n"}, "Python (pipenv) | PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev | test: pipenv run python -m pytest"},
		{tree{"uv.lock": "", "pyproject.toml": "tool.uv.default-groups = ['qa']\n[dependency-groups]\n" +
			"qa = [{include-group = 'unit'}]\nunit = ['pytest', {include-group = 'qa'}]\ntyping = ['mypy']\ndocs = ['black']"},
			"Python (uv) | uv sync --locked --group typing | typecheck: uv run --no-sync mypy . | test: uv run --no-sync python -m pytest"},
		{tree{"uv.lock": "", "pyproject.toml": "tool.uv.default-groups = 'all'\ndependency-groups.x = ['mypy']"},
			"Python (uv) | uv sync --locked | typecheck: uv run --no-sync mypy ."},
		{tree{"uv.lock": "", "pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']\nexclude = ['libs/old']",
			"libs/a/pyproject.toml": "dependency-groups.test = ['pytest']", "libs/old/pyproject.toml": "dependency-groups.dev = ['mypy']"},
			"Python (uv) | uv sync --locked --all-packages --group test | test: (cd libs/a && uv run --no-sync python -m pytest)"},
		{tree{"manage.py": "import django", "requirements/local.txt": "-r base.txt\n-c pins.txt", "requirements/base.txt": "mypy", "requirements/pins.txt": "black"},
			"Python (pip) | .venv/bin/python -m pip install --quiet -r requirements/local.txt | typecheck: .venv/bin/mypy . | " +
				"test: .venv/bin/python3 manage.py test --noinput | smoke: .venv/bin/python3 manage.py check"},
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

func TestIsWatcher(t *testing.T) {
	for want, scripts := range map[bool][]string{
		true: {"tsc -w", "tsc -p . -w --pretty", "mocha -w test", "vitest watch", "vitest -w", "jest --watchAll=true",
			"node --test --watch", `concurrently "tsc -w" x`, "a && nodemon -x jest", "node_modules/.bin/tsc -w"},
		false: {"prettier -w .", "tsc && prettier -w .", "jest -w 2", "npm test -w a", "jest --watchAll=false",
			"ng test --watch false", "jest --no-watchman", "vitest", "vitest run watch.test.ts", "eslint nodemon.json"},
	} {
		for _, script := range scripts {
			if isWatcher(script) != want {
				t.Errorf("%q: want %v", script, want)
			}
		}
	}
}

func TestInstalls(t *testing.T) {
	for _, c := range []struct {
		files                  tree
		inputs, outputs, after string
	}{
		{tree{"package.json": `{"scripts": {"postinstall": "patch-package", "prepare": "husky"}, "dependencies": {"a": "file:lib/a.tgz"}}`,
			"package-lock.json": "", ".npmrc": "", ".nvmrc": "", "patches/a.patch": "", "lib/a.tgz": "", ".husky/pre-commit": ""},
			"package.json package-lock.json .npmrc patches .nvmrc lib/a.tgz", "node_modules .husky/_", "npm run prepare"},
		{tree{"package.json": "{}", "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages: [web, 'p/*']\npatchedDependencies:\n  a: fix/a.patch",
			"fix/a.patch": "", "web/package.json": `{"scripts": {"prepare": "svelte-kit sync"}}`,
			"p/db/package.json": `{"devDependencies": {"prisma": "7"}}`, "p/db/prisma/schema.prisma": "generator a {\n  output = \"../made\"\n}"},
			"package.json pnpm-lock.yaml p/*/package.json web/package.json pnpm-workspace.yaml fix/a.patch",
			"node_modules p/*/node_modules web/node_modules p/db/made web/.svelte-kit",
			"cd p/db && pnpm exec prisma generate; cd web && pnpm run prepare"},
		{tree{"package.json": `{"scripts": {"prepare": "x"}}`, "yarn.lock": "\n__metadata:", ".yarnrc.yml": "nodeLinker: node-modules"},
			"package.json yarn.lock .yarnrc.yml", "node_modules .yarn/install-state.gz", ""},
		{tree{"package.json": "{}", "yarn.lock": "\n__metadata:"}, "", "", ""},
		{tree{"requirements.txt": "-r deps/a.txt", "deps/a.txt": "-r ../requirements.txt", ".python-version": ""},
			"requirements.txt deps/a.txt .python-version", ".venv", ""},
		{tree{"pyproject.toml": "", "poetry.lock": "", "poetry.toml": "virtualenvs.create = false"}, "", "", ""},
	} {
		found := Detect(Files{slices.Sorted(maps.Keys(c.files)), func(path string) string { return c.files[path] }})[0]
		got := []string{strings.Join(found.Inputs, " "), strings.Join(found.Outputs, " "), strings.Join(found.AfterInstall, "; ")}
		if want := []string{c.inputs, c.outputs, c.after}; !slices.Equal(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", c.files, got, want)
		}
	}
}
