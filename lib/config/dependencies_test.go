package config

import (
	"strings"
	"testing"
)

func TestNeedsThatCannotBeMet(t *testing.T) {
	const gate = "\n[scopes.web]\npaths=['a']\ngate='x'\n"
	for content, want := range map[string]string{
		"test={run='x',needs=['scopes.web.gate']}" + gate: "",
		"lint={run='x',needs=['jobs.test']}\ntest='x'":    "",
		"test={run='x',needs=['build']}\nbuild='x'":       `the nearest is "jobs.build"`,
		"test={run='x',needs=['jobs.build']}\nbuild=':'":  `"jobs.build" is no check that has a command`,
		"build={run='x',needs=['jobs.lint']}\nlint='x'":   "jobs.lint runs after the build stage",

		"test={run='x',needs=['scopes.web.gate']}" + gate + "needs=['jobs.test']": "" +
			"is a cycle: jobs.test needs scopes.web.gate needs jobs.test",
	} {
		issues := mustParse(t, "[jobs]\n"+content).Unenforced
		if want == "" && len(issues) > 0 || want != "" && (len(issues) != 1 || !strings.Contains(issues[0].Message, want)) {
			t.Errorf("%q: got %v, want %q", content, issues, want)
		}
	}
}
