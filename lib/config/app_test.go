package config

import (
	"strings"
	"testing"
)

func TestInstallsAndVariables(t *testing.T) {
	const install = "[worktree.install.n]\nrun = 'make'\ninputs = ['lock']\n"
	for content, complaint := range map[string]string{
		install + "outputs = ['./web/node_modules/', 'packages/*/dist']": "",
		install + "outputs = ['../shared']":                              "not a path from the project's root",
		install + "outputs = ['.']":                                      "not a path from the project's root",
		install + "outputs = ['.GIT/hooks']":                             "not a path from the project's root",
		install + `outputs = ['web\node_modules']`:                       "not a path from the project's root",
		install + "outputs = ['**/node_modules']":                        "list each depth",
		install + "outputs = ['*']":                                      "every ignored file",
		install:                                                          "outputs: is required",
		"worktree.env.URL = 'mysql://root@db:@port:db@/@db@'":            "",
		"worktree.env.TO = 'a@example.com,b@example.com'":                "",
		"worktree.env.PORT = '@prot@'":                                   "@prot@ is not a token",
		"worktree.env.PORT = '@PORT@'":                                   "@PORT@ is not a token",
		"worktree.env.PORT = '@port:my api@'":                            "@port:my api@ is not a token",
		"worktree.env.DISCERN_TRUNK = 'mine'":                            "cannot be set here",
	} {
		_, err := Parse(FileName, content)
		if (err == nil) != (complaint == "") || err != nil && !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: got %v, want %q", content, err, complaint)
		}
	}
}
