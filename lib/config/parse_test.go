package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, content string) *Config {
	t.Helper()
	c, err := Parse("discern.toml", content)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestErrorsNameLineAndKey(t *testing.T) {
	for content, want := range map[string]string{
		"project = 1":                ":1: project: must be a table",
		"[[project]]":                "project: must be a table",
		"[project]\n\nslug = 'Shop'": ":3: project.slug: use lower-case",
		"[project]\nlogbook=true\nrecord_logbook=true": ":2: project.logbook: is an earlier spelling",
		"[repository]\ntrunk = '--all'":                ":2: repository.trunk: git does not allow",
		"[repository]\nlanding = 'pr'":                 `:2: repository.landing: must be "local" or "pull-request"`,
		"[gate]\ntimeout = -1":                         ":2: gate.timeout: must be a whole number",
		"[worktree]\ninherit_env = ['A', 1]":           ":2: worktree.inherit_env: must be a list",
		"[worktree]\nenv_files = ['../x']":             "not a file inside the project",
		"[worktree]\nenv_files = ['.GIT/config']":      "not a file inside the project",
		"[worktree]\nenv_files = ['.env', './.ENV']":   "listed twice",
		"[worktree.resources.db]\nretries = 6":         ":2: worktree.resources.db.retries: the limit is 5",
		"[worktree.resources.'a b']":                   "use only letters",
		"[jobs]\ntests = 'go test'":                    ":2: jobs.tests: not one of",
		"[jobs]\ntest = {run = 'x', stage = 'fix'}":    ":2: jobs.test.stage: test always runs",
		"\n[jobs.e2e]\nrun = 'x'":                      ":2: jobs.e2e.stage: is required",
		"[scopes.web]":                                 ":1: scopes.web.paths: is required",
		"[scopes.web]\npaths = ['{a']":                 ":2: scopes.web.paths: \"{a\" has an unclosed",
		"[standards.s]\ndirection='up'\nlimit = nan":   ":3: standards.s.limit: must be a number",
	} {
		if _, err := Parse("discern.toml", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

const sample = `[project]
logbook = false
agents = ["x"]
[map]
dir = "./notes"
[worktree]
port = true
env_files = ["./conf/env"]
[worktree.resources.z]
gc = false
[worktree.resources.a]
[jobs]
test = ["one", ":", """
two
three"""]
format = "fmt ${map.dir} ${HOME}"
[skills]
anything = 1
`

func TestSample(t *testing.T) {
	c := mustParse(t, sample)
	for _, check := range []struct{ got, want any }{
		{c.Project.RecordLogbook, false},
		{c.Worktree.ExportPort, true},
		{c.Worktree.EnvFiles, []string{"conf/env"}},
		{c.Worktree.Resources, []Resource{{Name: "z", Required: true}, {Name: "a", Required: true, Prunable: true}}},
		{c.Jobs, []Job{{"format", "fix", "fmt notes/ ${HOME}", 600}, {"test", "test", "one && eval 'two\nthree'", 600}}},
		{c.AgentNames, []string{"x"}},
		{c.Ignored, []string{"skills"}},
		{len(c.Unknown), 0},
	} {
		if !reflect.DeepEqual(check.got, check.want) {
			t.Errorf("got %#v, want %#v", check.got, check.want)
		}
	}
}

func TestAWindowsFileReadsTheSame(t *testing.T) {
	if saved := "\ufeff" + strings.ReplaceAll(strings.TrimSpace(sample), "\n", "\r\n"); !reflect.DeepEqual(mustParse(t, saved), mustParse(t, sample)) {
		t.Error("a BOM, CRLF or the missing final newline changed the result")
	}
}

func TestUnknownKeysNameTheNearest(t *testing.T) {
	var got []string
	for _, issue := range mustParse(t, "slug = 1\n[projekt]\nslug = 'a'\n[scopes.a]\npaths = []\ngaet = 'x'").Unknown {
		got = append(got, issue.In("f"))
	}
	want := []string{
		`f:1: slug: unknown key; the nearest known one is "project.slug"`,
		`f:2: projekt: unknown key; the nearest known one is "project"`,
		`f:6: scopes.a.gaet: unknown key; the nearest known one is "gate"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
