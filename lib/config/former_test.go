package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestFormerNamesMeanTheSame(t *testing.T) {
	const limits = "direction = 'up'\nlimit = 1\n"
	for _, pair := range [][2]string{
		{"[capabilities]\ntest = 't'\n[jobs]\nlint = 'l'", "[jobs]\ntest = 't'\nlint = 'l'"},
		{"[checks.e2e]\nstage = 'test'\nrun = 'e'", "[jobs.e2e]\nstage = 'test'\nrun = 'e'"},
		{"[checks.lint]\nstage = 'check'\nrun = 'l'", "[jobs]\nlint = 'l'"},
		{"[ratchets.size]\nrun = 'm'\n" + limits, "[standards.size]\nrun = 'm'\n" + limits},
		{"[standards.size]\nmeasure = 'm'\n" + limits, "[standards.size]\nrun = 'm'\n" + limits},
		{"[standards.size]\nrun = 'm'\nmeasure = 'on-demand'\n" + limits, "[standards.size]\nrun = 'm'\n" + limits},
		{"[scopes.a]\npaths = []\npreviewable = 'p'", "[scopes.a]\npaths = []\npreview = 'p'"},
		{"[worktree]\nsteps = ['s']\nensure = ['e']", "[worktree.setup]\nsteps = ['s']\nensure = ['e']"},
		{"[assurance]\nnot_applicable = ['smoke']", "[setup]\nnot_applicable = ['smoke']"},
		{"[project]\nmain_branch = 'm'\nbranch_prefix = 'p/'", "[repository]\ntrunk = 'm'\nbranch_prefix = 'p/'"},
		{"[meta]\nschema_version = 22\n[guidance]\nsources = ['g']", ""},
		{"[features]\nworktrees = true", ""},
	} {
		former, current := mustParse(t, pair[0]), mustParse(t, pair[1])
		former.Ignored = nil
		if !reflect.DeepEqual(former, current) {
			t.Errorf("%q:\ngot  %+v\nwant %+v", pair[0], former, current)
		}
	}
}

func TestWhatLooksLikeChecksStopsTheGate(t *testing.T) {
	for content, want := range map[string]string{
		"[jobs]\ntest = 'a'\n[capabilities]\ntest = 'b'":      "capabilities.test",
		"[checks.e2e]\nrun = 'e'":                             "checks.e2e.stage",
		"[checks.e2e]\nstage = 'test'\nrun = 'e'\ntimout = 1": "checks.e2e.timout",
		"[ratchets.size]\nrun = 'm'":                          "ratchets.size.direction",
		"[scripts]\ntest = 'e'":                               "scripts",
		"[[checks]]\nrun = 'e'":                               "checks",
		"[capability]\nunit = 'x'":                            "capability",
		"[quality]\nlint = 'l'":                               "quality",
		"[[pipeline]]\nrun = 'x'":                             "pipeline",
		"[gate]\ntest = 'x'":                                  "gate.test",
		"test = 'x'":                                          "test",
		"[editor]\ntheme = 'dark'\nlint = true":               "",
		"[worktree]\nsteps = 1":                               "",
	} {
		var got string
		if issues := mustParse(t, content).Unenforced; len(issues) > 0 {
			got = issues[0].Key
		}
		if got != want {
			t.Errorf("%q: the gate stops for %q, want %q", content, got, want)
		}
	}
}

func TestALimitIsSetUnderItsFormerName(t *testing.T) {
	const content = "[ratchets.size]\nrun = 'm'\ndirection = 'up'\nlimit = 1\n"
	got, err := Set(content, "2", "standards", "size", "limit")
	if want := strings.Replace(content, "1", "2", 1); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}
