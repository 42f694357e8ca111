package config

import (
	"strings"
	"testing"
)

func TestKeysWithoutEffect(t *testing.T) {
	const skills = "[skills]\ndir='s'\nexclude=['x']\n"
	for content, want := range map[string]string{
		skills:                                   "skills",
		skills + "[checkpoints.skills-playbook]": "skills.exclude",
		"[scripts]\ndir='s'\n[jobs]\ntest='${scripts.dir}/t'":                  "",
		"[project]\ntodo='t'\ngotchas_doc='g'\n[checkpoints.gotchas-playbook]": "project.todo",
		// These stop the gate, which is an effect.
		"[scripts]\ntest='x'": "",
		"[checks.a]\nrun='x'\nprovides='y'\nstage='check'\n[jobs.a]\nrun='x'\nstage='check'": "",
	} {
		if got := strings.Join(mustParse(t, content).Ignored, " "); !sameWords(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}
