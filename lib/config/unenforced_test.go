package config

import (
	"slices"
	"strings"
	"testing"
)

func TestUnenforced(t *testing.T) {
	const standard, checkpoint = "[standards.s]\ndirection='up'\nlimit=1\n", "[checkpoints.c]\nquestion='?'\n"
	for content, want := range map[string]string{
		"[jobs.test]\nrun='x'\ninputs=['a']\ntoolchain=['b']":          "",
		"[jobs]\nbuild='x'\ntest={run='x',needs=['jobs.build']}":       "",
		"[project]\ntitle='x'\n[mine]\na=1\n[generated]":               "",
		checkpoint + "exclude_paths=['a']\nwhen='x'\nmin_commits=2":    "",
		"[jobs]\nlint='x'\ntest={run='x',needs=['jobs.lint']}":         "",
		"[jobs]\nbuild={run='x',needs=['jobs.build']}":                 "jobs.build.needs",
		"[scopes.web]\npaths=['a']\ngaet='x'":                          "scopes.web.gaet",
		"[acceptance]\npreauthorized=[]":                               "acceptance.preauthorized",
		"[job]\ntest='x'\n[Standards.s]\n[checkpoint.c]":               "job Standards checkpoint",
		"[generated.api]\nrun='x'":                                     "generated.api",
		standard:                                                       "standards.s",
		standard + "producer='jobs.test'\nscale=2":                     "standards.s.producer",
		"[checkpoints.map-drift]":                                      "",
		"[checkpoints.c]\nquestion_file='q.md'":                        "",
		"[checkpoints.c]":                                              "checkpoints.c",
		checkpoint + "question_file='q.md'":                            "checkpoints.c.question_file",
		"[generated.api]\nrun='x'\npaths=['a']\nrn='y'":                "generated.api.rn",
		standard + "producer='standards.s'":                            "standards.s.producer",
		standard + "run='x'\nproducer='jobs.test'":                     "standards.s.producer",
		standard + "run='x'\nartifact='a'":                             "standards.s.artifact",
		checkpoint + "scope='nowhere'":                                 "checkpoints.c.scope",
		checkpoint + "scope='a'\npaths=['b']\n[scopes.a]\npaths=['a']": "checkpoints.c.scope",
	} {
		var keys []string
		for _, issue := range mustParse(t, content).Unenforced {
			keys = append(keys, issue.Key)
		}
		if got := strings.Join(keys, " "); !sameWords(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func sameWords(a, b string) bool {
	return slices.Equal(slices.Sorted(strings.FieldsSeq(a)), slices.Sorted(strings.FieldsSeq(b)))
}
