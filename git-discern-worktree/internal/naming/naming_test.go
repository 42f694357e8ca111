package naming

import (
	"strings"
	"testing"

	"git-discern/lib/config"
)

func TestStem(t *testing.T) {
	for name, want := range map[string]string{
		"Fix the Login!":        "fix-the-login",
		"修正 🎉":                  "",
		strings.Repeat("a", 50): strings.Repeat("a", 40),
		"move the billing reports to the new warehouse": "move-the-billing-reports-to-the-new",
	} {
		if got := Stem(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestCheckWording(t *testing.T) {
	for title, valid := range map[string]bool{
		" padded ": true, "👩\u200d💻": true, strings.Repeat("字", 120): true,
		" ": false, "two\nlines": false, "a\u202eb": false, "\xff": false, strings.Repeat("a", 121): false,
	} {
		got, err := Title(title)
		if (err == nil) != valid || valid && got != strings.TrimSpace(title) {
			t.Errorf("%q: got %q, %v", title, got, err)
		}
	}
}

func TestShapeFor(t *testing.T) {
	const long = "fix-the-invoice-rounding-bug-in-checkout"
	for _, test := range []struct {
		slugBytes      int
		stem, resource string
		temporary      bool
		want           Shape
	}{
		{4, long, "db", false, Shape{long, 6}},
		{31, long, "db", false, Shape{"fix-the-invoice", 6}},
		{31, long, "search-index", false, Shape{"fix-the", 6}},
		{50, long, "db", false, Shape{"", 6}},
		{60, long, "db", false, Shape{"", 2}},
		{62, "fix", "db", false, Shape{"fix", 6}},
		{4, "discern-tmp-fix", "db", false, Shape{"task-discern-tmp-fix", 6}},
		{47, long, "db", true, Shape{"discern-tmp", 3}},
	} {
		c := config.Default()
		c.Project.Slug = strings.Repeat("s", test.slugBytes)
		c.Worktree.Resources = []config.Resource{{Name: test.resource}}
		if got := ShapeFor(test.stem, c, test.temporary); got != test.want {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}
