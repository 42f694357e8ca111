package checks

import (
	"strings"
	"testing"

	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/scope"
)

func TestSelect(t *testing.T) {
	const (
		scopes = "scopes.api = {paths = ['api/'], gate = 'a'}\nscopes.web = {paths = ['web/'], gate = 'w'}\n" +
			"scopes.ungated = {paths = ['lib/']}\n"
		job      = "jobs.test = 't'\n"
		standard = "standards.size = {run = 's', direction = 'down', limit = 1}\n"
	)
	for _, c := range []struct{ config, path, owed, want string }{
		{job + scopes, "web/a", "", "test scope:web"},
		{job + scopes, "lib/a", "", "test"},
		{job + scopes, "web/a", "scope:api", "test scope:api scope:web"},
		{standard + scopes, "other", "", "standard:size"},
		{scopes, "other", "", "scope:api scope:web"},
		{scopes, "other", "scope:web", "scope:web"},
		{scopes, "other", "scope:deleted", "scope:api scope:web"},
		{"", "other", "", ""},
	} {
		parsed, err := config.Parse("", c.config)
		if err != nil {
			t.Fatal(err)
		}
		owed := []*landing.Exception{{Exceptions: []landing.Skipped{{Check: c.owed}}}}
		selected := Select(parsed, scope.Classify(parsed.Scopes, []string{c.path}), owed)
		if got := strings.Join(selected.Labels(), " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
