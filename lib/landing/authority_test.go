package landing

import (
	"slices"
	"strings"
	"testing"

	"git-discern/lib/config"
)

func TestJudge(t *testing.T) {
	rules := Rules{
		scopes:   []config.Scope{{Name: "docs", Paths: []string{"docs/"}}, {Name: "settings", Paths: []string{"*.toml"}}, {Name: "web", Paths: []string{"web/"}}},
		standing: []string{"docs", "settings", "undefined"},
	}
	for _, c := range []struct {
		grant        *Grant
		paths, unmet string
		want         string
		uncovered    int
	}{
		{nil, "docs/a b.toml", "", StandingGrant, 0},
		{nil, "", "", "", 0},
		{nil, "docs/a web/b c", "", "", 2},
		{nil, "discern.toml", "", "", 0},
		{nil, "docs/a", "review", "", 0},
		{&Grant{}, "web/b", "", EffortGrant, 0},
		{&Grant{}, "web/b Discern.toml", "", "", 1},
		{&Grant{}, "docs/a", "review", "", 0},
	} {
		got := rules.Judge(c.grant, strings.Fields(c.paths), strings.Fields(c.unmet))
		if got.Source != c.want || got.UncoveredTotal != c.uncovered || c.want == StandingGrant && !slices.Equal(got.Scopes, []string{"docs", "settings"}) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
