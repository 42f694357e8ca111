package page

import (
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"
)

func TestEveryLineFits(t *testing.T) {
	words := rapid.Map(
		rapid.SliceOfN(rapid.SampledFrom([]string{"word", " ", "/", "作業", "🚀", "👩‍💻", "e\u0301", "\x1b"}), 0, 80),
		func(pieces []string) string { return strings.Join(pieces, "") },
	)
	rapid.Check(t, func(t *rapid.T) {
		p := New(Style{Width: rapid.IntRange(40, 200).Draw(t, "width")})
		draw := func() string { return words.Draw(t, "text") }
		p.Title(draw())
		p.Section(draw())
		p.Item(Normal, draw(), "")
		p.Fields(Field{Label: draw(), Value: draw()}, Field{Label: draw(), Value: draw()})
		p.Table(
			[]Column{{Heading: "A", Elastic: true}, {Heading: "B", Optional: true}, {Heading: "C", Elastic: true}},
			[]Row{{Cells: []Cell{{Text: draw()}, {Text: draw()}, {Text: draw()}}, Notes: []string{draw()}}},
		)
		for line := range strings.SplitSeq(p.String(), "\n") {
			if runewidth.StringWidth(line) > p.Width || strings.Contains(line, "\x1b") {
				t.Fatalf("at %d columns: %q", p.Width, line)
			}
		}
	})
}

func TestAColumnThatGivesWayKeepsItsFacts(t *testing.T) {
	p := New(Style{Width: 20})
	p.Section("never shown")
	p.Section("Tasks")
	p.Table(
		[]Column{{Heading: "A"}, {Heading: "EMPTY"}, {Heading: "BRANCH", Optional: true}, {Heading: "C"}},
		[]Row{{Mark: Cell{Text: ">"}, Cells: []Cell{{Text: "作業の名前"}, {}, {Text: "fix"}, {Text: "c"}}}},
	)
	if want := "Tasks\n  A           C\n> 作業の名前  c\n    branch: fix\n"; p.String() != want {
		t.Errorf("got\n%swant\n%s", p, want)
	}
}
