package screen

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"git-discern/lib/page"
)

var awkward = rapid.StringOf(rapid.RuneFrom([]rune("ab -\t\r\n\x1b[2J\a\u009b\u202e画🚀é\u0301")))

func TestAnyTextFillsItsRowsExactlyAndStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 40).Draw(t, "width")
		var lines Lines
		lines.Item(Cell{Text: awkward.Draw(t, "label")}, page.Normal, awkward.Draw(t, "words"))
		lines.Code(page.Normal, awkward.Draw(t, "code"))
		lines.Output(awkward.Draw(t, "output"))
		for _, row := range lines.Wrap(width).Rows(width) {
			if ansi.StringWidthWc(row) != width || strings.ContainsFunc(row, unicode.IsControl) {
				t.Fatalf("%q is no row of %d columns", row, width)
			}
		}
	})
}

func TestWrappingHidesNoCode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.StringOf(rapid.RuneFrom([]rune("ab -画"))).Draw(t, "code")
		var lines Lines
		lines.Code(page.Normal, code)
		var joined strings.Builder
		for _, row := range lines.Wrap(rapid.IntRange(2, 20).Draw(t, "width")) {
			joined.WriteString(row.Text)
		}
		if joined.String() != code {
			t.Fatalf("got %q", joined.String())
		}
	})
}

func TestPager(t *testing.T) {
	lines := Lines{{Cell: Cell{Text: "a"}}, {Cell: Cell{Text: "b"}}, {Cell: Cell{Text: "c"}, Mark: true}}
	lines.Add(page.Normal, "d\ne\nf")
	for _, test := range []struct {
		tail       bool
		keys, want string
	}{
		{false, "", "ab"},
		{false, "down }", "cd"},
		{false, "} }", "ef"},
		{false, "} } {", "cd"},
		{true, "", "fg"},
		{true, "up", "de"},
		{true, "up end", "fg"},
	} {
		p := Pager{Tail: test.tail}
		p.Set(lines)
		p.View(1, 2)
		for key := range strings.FieldsSeq(test.keys) {
			p.Scroll(key)
		}
		// The text grows while it is read.
		p.Set(append(lines[:6:6], Line{Cell: Cell{Text: "g"}}))
		if got := strings.Join(p.View(1, 2), ""); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
