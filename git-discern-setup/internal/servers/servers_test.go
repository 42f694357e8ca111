package servers

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"git-discern/git-discern-setup/internal/layout"
	"git-discern/lib/stack"
)

type tree = map[string]string

// scripts is a package.json. The arguments alternate between a script's name and its text.
func scripts(pairs ...string) string {
	byName := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		byName[pair[0]] = pair[1]
	}
	content, _ := json.Marshal(map[string]map[string]string{"scripts": byName})
	return string(content)
}

func TestFind(t *testing.T) {
	npm := func(pairs ...string) tree { return tree{"package.json": scripts(pairs...)} }
	const express = "app.listen(process.env.PORT || 4000)"
	for _, c := range []struct {
		files tree
		want  string
	}{
		{npm("dev", "vite"), "web: npm run dev -- --port @port@ --strictPort"},
		{npm("dev", "tsc && cross-env A=1 vite dev --port 3000 --strictPort"), "web: npm run dev -- --port @port@"},
		{npm("start", "ng serve"), "web: npm run start -- --port @port@"},
		{npm("dev", "gen && npm run site", "site", "nuxt dev"), "web: npm run dev -- -- --port @port@"},
		{npm("dev", "astro dev --port 3000 --host"), "web: npx astro dev --host --port @port@"},
		{npm("dev", "gen && astro dev --port 3000"), "# web: npm run dev -- --port @port@"},
		{npm("start", "react-scripts start"), "web: BROWSER=none npm run start"},
		{npm("dev", `concurrently "npm:site" "tsc -w"`, "site", "next dev"), "web: npm run dev"},
		{npm("dev", "npm run dev"), "# web: npm run dev"},
		{npm("dev", "vite build --watch"), "# web: npm run dev"},
		{npm("dev", "vite | tee log"), "# web: npm run dev"},
		{npm("start", "node cli.js"), ""},
		{tree{"package.json": scripts("dev", "next dev"), "pnpm-lock.yaml": ""}, "web: pnpm run dev --port @port@"},
		{tree{"package.json": scripts("start", "node a.js"), "a.js": express}, "server: npm run start"},
		{tree{"package.json": scripts("dev", "PORT=1 node a.js"), "a.js": express}, "# web: npm run dev"},
		{tree{"package.json": scripts("dev", `concurrently "vite" "node a.js"`), "a.js": express}, "# web: npm run dev"},
		{tree{"package.json": scripts("dev", "concurrently a b"), "examples/package.json": scripts("dev", "vite"),
			"api/package.json": scripts("dev", "nodemon a.js"), "api/a.js": express, "my ui/package.json": scripts("dev", "vite")},
			"my-ui: cd 'my ui' && npm run dev -- --port @port@ --strictPort | api: cd api && PORT=@port:api@ npm run dev"},

		{tree{"manage.py": "import django", "requirements.txt": ""}, "server: .venv/bin/python3 manage.py runserver @port@"},
		{tree{"requirements.txt": "flask", "shop/__init__.py": "def create_app():\n  app = Flask(__name__)"},
			"server: .venv/bin/python3 -m flask --app shop:create_app run --reload --port @port@"},
		{tree{"requirements.txt": "flask", ".flaskenv": "FLASK_APP=blog.py", "app.py": "app = Flask(__name__)"},
			"server: .venv/bin/python3 -m flask --app blog.py run --reload --port @port@"},
		{tree{"requirements.txt": "uvicorn", "src/shop/main.py": "api: FastAPI = FastAPI()"},
			"server: .venv/bin/python3 -m uvicorn --app-dir src shop.main:api --reload --port @port@"},
		{tree{"requirements.txt": "flask", "tests/app.py": "app = Flask(__name__)"}, ""},

		{tree{"go.mod": "", "cmd/api/main.go": "package main\nfunc main() {}", "cmd/seed/main.go": "package main\nfunc main() {}",
			"conf/conf.go": `os.Getenv("PORT")`}, "server: go run ./cmd/api"},
		{tree{"go.mod": "", "main.go": "package main\nfunc main() { os.Getenv(\"DB_PORT\") }"}, ""},
	} {
		files := stack.Files{Paths: slices.Sorted(maps.Keys(c.files)), Read: func(path string) string { return c.files[path] }}
		var got []string
		for _, server := range Find(files, layout.Find(files).Projects) {
			if server.Doubt != "" {
				server.Name = "# " + server.Name
			}
			got = append(got, server.Name+": "+server.Run)
		}
		if got := strings.Join(got, " | "); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.files, got, c.want)
		}
	}
}
