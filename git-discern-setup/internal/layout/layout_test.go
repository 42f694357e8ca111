package layout

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"git-discern/lib/stack"
)

func TestFind(t *testing.T) {
	type tree = map[string]string
	const tested = `{"scripts": {"test": "jest"}, "dependencies": {"jest": "1"}}`
	for _, c := range []struct {
		files tree
		// want has each project with its test command, and then each manifest with the start of its reason.
		want string
	}{
		{tree{"svc/api/package.json": tested, "svc/api/Makefile": "test:", "svc/api/go.mod": ""},
			"svc/api Go | svc/api Make make test | svc/api Node"},
		{tree{"package.json": `{"workspaces": ["p/*"]}`, "p/a/package.json": "{}", "p/a/esm/package.json": "{}", "site/package.json": tested,
			"template-vue/package.json": tested},
			". Node | site Node npm run test | template-vue/package.json: in a | p/a/esm/package.json: inside a"},
		{tree{"go.work": "use (\n\t./a\n)", "a/go.mod": "", "tools/go.mod": "", "Gemfile": "", "a/b/c/d/go.mod": ""},
			". Go go test $(go list -m -f {{.Path}}/...) | Gemfile: setup knows | tools/go.mod: in a | a/b/c/d/go.mod: too deep"},
		{tree{"Cargo.toml": "[workspace]", "crates/a/Cargo.toml": ""}, ". Rust cargo test --workspace"},
		{tree{"Makefile": "test:\n\tmake -C a test", "a/go.mod": "", "b/go.mod": ""}, ". Make make test | a Go | b Go go test ./..."},
		{tree{"package.json": "{}", "a/package.json": "{", "[b]/package.json": tested, "-c/package.json": tested},
			". Node | package.json: nothing to | -c/package.json: its folder's | [b]/package.json: its folder's | a/package.json: package.json does"},
	} {
		found := Find(stack.Files{Paths: slices.Sorted(maps.Keys(c.files)), Read: func(path string) string { return c.files[path] }})
		var got []string
		for _, project := range found.Projects {
			got = append(got, strings.TrimSpace(project.Dir+" "+project.Kind()+" "+project.Jobs["test"]))
		}
		for _, manifest := range found.PassedOver {
			got = append(got, manifest.Path+": "+strings.Join(strings.Fields(manifest.Reason)[:2], " "))
		}
		if got := strings.Join(got, " | "); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.files, got, c.want)
		}
	}
}
