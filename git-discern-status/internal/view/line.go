package view

import (
	"cmp"
	"strings"

	"github.com/mattn/go-runewidth"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// longestName is in columns. A title can be a whole sentence.
const longestName = 30

// Line describes a row in a few words, the most telling first. Those that do not fit the page are left out.
func Line(p *page.Page, s *snapshot.Snapshot, row *assess.Row) string {
	c := row.Checkout
	name := text.Printable(cmp.Or(c.Records.Metadata.Title, c.Name()))
	facts := []string{runewidth.Truncate(name, longestName, p.Glyph("…", "~")), stateWords(row), uncommittedWords(c)}
	if !c.HasLanded() {
		ahead, behind := c.Drift()
		facts = append(facts, drift(p, ahead, behind))
	}
	facts = append(facts, pullRequestCell(p, s, c, "").Text)
	for _, server := range c.Records.Servers {
		facts = append(facts, text.Printable(server.URL))
	}
	for len(facts) > 1 && p.Width > 0 && runewidth.StringWidth(p.Join(facts...)) > p.Width {
		facts = facts[:len(facts)-1]
	}
	return p.Join(facts...)
}

// stateWords are empty where the rest of the line says as much, and for a main checkout with nothing to report.
func stateWords(row *assess.Row) string {
	if row.State.Is(assess.Editing, assess.Stopped) || row.Main && row.State.Group() == assess.Idle {
		return ""
	}
	return strings.ReplaceAll(string(row.State), "-", " ")
}

func uncommittedWords(c *snapshot.Checkout) string {
	if !c.Dirty() && c.Stopped.Kind == "" {
		return ""
	}
	return gitCell(c).Text
}
