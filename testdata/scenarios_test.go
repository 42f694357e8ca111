// Package scenarios runs the scripts in the folders beside it against the built
// executables, through real git and the real dispatcher.
package scenarios

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden files inside the scripts")

func TestScenarios(t *testing.T) {
	installed := install(t)
	helpers, _ := filepath.Abs("bin")
	var folders []string
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		if scripts, _ := filepath.Glob(entry.Name() + "/*.txtar"); len(scripts) > 0 {
			folders = append(folders, entry.Name())
		}
	}
	for _, folder := range folders {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:                 folder,
				UpdateScripts:       *update,
				RequireExplicitExec: true,
				Cmds:                commands,
				Condition:           condition,
				Setup:               func(env *testscript.Env) error { return seal(env, installed, helpers) },
			})
		})
	}
}

// install builds in a folder that stays, so that go links only the verbs that have changed.
// Two runs at once need a folder each.
func install(t *testing.T) (bin string) {
	prefix := t.TempDir()
	build := cmp.Or(os.Getenv("SCENARIOS_BUILD"), ".build/scenarios")
	command := exec.Command("make", "-C", "..", "install", "DESTDIR=", "PREFIX="+prefix, "BUILD="+build)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("make install: %v\n%s", err, output)
	}
	return filepath.Join(prefix, "bin")
}

// seal keeps the machine's own git config, identity and repositories out of a script.
func seal(env *testscript.Env, installed, helpers string) error {
	home := filepath.Join(env.WorkDir, ".home")
	project, _ := filepath.Abs("..")
	for name, value := range map[string]string{
		"PATH":                    strings.Join([]string{installed, helpers, env.Getenv("PATH")}, ":"),
		"INSTALLED":               installed,
		"PROJECT":                 project,
		"HOME":                    home,
		"LC_ALL":                  "C",
		"GIT_CONFIG_NOSYSTEM":     "1",
		"GIT_CEILING_DIRECTORIES": filepath.Dir(env.WorkDir),
		"GIT_EDITOR":              "true",
		"GIT_AUTHOR_NAME":         "Test",
		"GIT_AUTHOR_EMAIL":        "test@example.com",
		"GIT_COMMITTER_NAME":      "Test",
		"GIT_COMMITTER_EMAIL":     "test@example.com",
	} {
		env.Setenv(name, value)
	}
	if err := os.Mkdir(home, 0o777); err != nil {
		return err
	}
	// Background maintenance would race with scripts that compare a repository's files.
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[maintenance]\nauto = false\n[gc]\nauto = 0\n"), 0o666)
}

// condition knows [root], [ptrace], and [git-2.N] for that version or newer.
func condition(name string) (bool, error) {
	if name == "ptrace" {
		return canTrace(), nil
	}
	if name == "root" {
		return os.Geteuid() == 0, nil
	}
	var wanted, major, minor int
	if _, err := fmt.Sscanf(name, "git-2.%d", &wanted); err != nil {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	version, err := exec.Command("git", "version").Output()
	if err == nil {
		_, err = fmt.Sscanf(string(version), "git version %d.%d", &major, &minor)
	}
	return major > 2 || minor >= wanted, err
}
