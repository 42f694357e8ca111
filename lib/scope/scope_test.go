package scope

import (
	"slices"
	"strings"
	"testing"

	"git-discern/lib/config"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, yes, no string }{
		{"src/**", "src/a/b.go", "srcs/a.go"},
		{"/src/**", "src/a.go", "x/src/a.go"},
		{"/**", "any/thing", ""},
		{"/test/", "a/test/b", "a/tests/b"},
		{"/test/", "test/b", "test"},
		{"docs/", "docs/a", "x/docs/a"},
		{"*.test.ts", "a/b.test.ts", "a/b.ts"},
		{"/src/**/*.{js,ts}", "src/a/b.ts", "lib/src/b.ts"},
		{"a*", "ab", "ab/c"},
		{"Makefile", "Makefile", "a/Makefile"},
		{"", "", "a"},
	} {
		if c.yes != "" && !Match(c.pattern, c.yes) || c.no != "" && Match(c.pattern, c.no) {
			t.Errorf("%q should match %q and not %q", c.pattern, c.yes, c.no)
		}
	}
}

func TestClassify(t *testing.T) {
	scopes := []config.Scope{
		{Name: "web", Paths: []string{"web/"}},
		{Name: "docs", Paths: []string{"*.txt"}, Neutral: true, Preview: "serve"},
		{Name: "api", Paths: []string{"api/"}},
	}
	for paths, want := range map[string]string{
		"":              "",
		"README.md":     "",
		"x/README.md":   "code",
		"web/a.txt":     "previewable",
		"api/a web/b":   "code web api",
		"api/a web.txt": "code previewable api",
	} {
		if got := strings.Join(Classify(scopes, strings.Fields(paths)).Names(), " "); got != want {
			t.Errorf("%q: got %q, want %q", paths, got, want)
		}
	}
	if got := strings.Join(Everything(scopes).Names(), " "); got != "code previewable web api" {
		t.Errorf("everything is %q", got)
	}
}

func TestAScopeMayBePreviewableWithoutACommand(t *testing.T) {
	scopes := []config.Scope{{Name: "web", Paths: []string{"web/"}, Previewable: true}}
	touched := Classify(scopes, []string{"web/page"})
	if !slices.Contains(touched.Names(), "previewable") || len(touched.PreviewActions()) > 0 {
		t.Errorf("got %v and %v", touched.Names(), touched.PreviewActions())
	}
	if names := Classify(scopes, []string{"api/route"}).Names(); slices.Contains(names, "previewable") {
		t.Errorf("got %v for another path", names)
	}
}
