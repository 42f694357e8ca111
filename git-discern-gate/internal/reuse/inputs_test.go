package reuse

import (
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"git-discern/lib/git"
	"git-discern/lib/scope"
)

// treeOf takes paths, links as "PATH -> TARGET", and submodules as "PATH @".
func treeOf(entries ...string) *Tree {
	t := &Tree{targets: map[int]string{}, matches: map[string][]int{}}
	pathOf := func(entry string) string { path, _, _ := strings.Cut(entry, " "); return path }
	slices.SortFunc(entries, func(a, b string) int { return strings.Compare(pathOf(a), pathOf(b)) })
	for i, entry := range entries {
		f := file{path: pathOf(entry), Entry: git.Entry{Mode: "100644"}}
		if _, target, isLink := strings.Cut(entry, " -> "); isLink {
			f.Mode, t.targets[i], t.indirect = git.Symlink, target, append(t.indirect, i)
		} else if strings.HasSuffix(entry, " @") {
			f.Mode, t.indirect = git.Gitlink, append(t.indirect, i)
		}
		t.files = append(t.files, f)
	}
	return t
}

func TestInputs(t *testing.T) {
	for _, c := range []struct{ tree, patterns, want string }{
		{"a.go, b/c.go, b/d.md", "**/*.go", "a.go b/c.go"},
		{"a.go, a.md, b/c.md, docs/x", "** !/*.md !docs/**", "a.go b/c.md"},
		{"a.go, b/.gitattributes", "a.go", "a.go b/.gitattributes"},
		{"a.go, .gitignore, b/.gitignore", "a.go !.gitignore", ".gitignore a.go b/.gitignore"},
		{"a.ts, b/c.tsx, b/d.md", "*.{ts,tsx}", "a.ts b/c.tsx"},
		{"a_test.go, b/c_test.go", "/*_test.go", "a_test.go"},
		{"a.md, b/c.md", "** !*.{md,txt}", "b/c.md"},
		{".env, .github/a.yml", "**", ".env .github/a.yml"},
		{"a.go", "*.go *.og", "a.go idle:*.og"},
		{"a.go", "*.go !a.go", "idle:*.go"},

		{"src/a -> ../docs/b, docs/b -> c, docs/c, docs/d", "src/** !docs/**", "docs/b docs/c src/a"},
		{"src/lib -> ../shared, shared/a.ts, src/b.ts, x", "src/**/*.ts", "shared/a.ts src/b.ts src/lib"},
		{"lib -> shared, shared/a, x", "lib/a", "lib shared/a"},
		{"a -> l/../f, l -> d/e, d/e/x, d/f, f", "a", "a d/e/x d/f l"},
		{"CLAUDE.md -> AGENTS.md, AGENTS.md, a.go", "*.go", "a.go"},
		{"a -> b, b -> a", "a", "a b outward:b outward:a"},
		{"d/self -> ., d/f, g", "d/self", "d/f d/self"},
		{"a -> ../a, b -> /b, c -> built/c", "a b c", "a b c outward:a outward:b outward:c"},
		{"a.go, out -> /out", "*.go", "a.go folder?out"},

		{"a.go, vendor/lib @", "**/*.go", "a.go vendor/lib"},
		{"src/a, vendor/lib @", "src/**", "src/a"},
		{"vendor/lib @", "vendor/lib/src/**", "vendor/lib"},
		{"vendor/lib @", "vendor/lib/**", "vendor/lib"},
		{"a -> vendor/lib/f, vendor/lib @", "a", "a vendor/lib"},
	} {
		in := newInputs(treeOf(strings.Split(c.tree, ", ")...))
		idle, hasIdle := in.addPatterns(strings.Fields(c.patterns))
		var got []string
		for f := range in.files() {
			got = append(got, f.path)
		}
		if hasIdle {
			got = append(got, "idle:"+idle)
		}
		for _, link := range in.outward {
			got = append(got, "outward:"+link)
		}
		for _, link := range in.outwardIfFolder {
			got = append(got, "folder?"+link)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s in %s: got %s, want %s", c.patterns, c.tree, got, c.want)
		}
	}
}

func TestShortcutsMatchWhatAScopeWould(t *testing.T) {
	paths := []string{"a", "a.b", "ab/a", "b/a/b", "b/a.b", "b/b/a.b", "b/*", "b.a/.b"}
	piece := rapid.SampledFrom([]string{"a", "b", "/", "/", ".", "*", "**", "?", "[ab]", "{a,b/}", "{,a}", `\`, `\*`})
	rapid.Check(t, func(t *rapid.T) {
		tree := treeOf(slices.Clone(paths)...)
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 1, 5), 100, 100).Draw(t, "patterns") {
			pattern := strings.Join(pieces, "")
			if !doublestar.ValidatePattern(pattern) {
				continue
			}
			for i, f := range tree.files {
				if want := scope.Match(pattern, f.path); slices.Contains(tree.match(pattern), i) != want {
					t.Fatalf("%q on %q: want %v", pattern, f.path, want)
				}
			}
		}
	})
}
