package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/lib/project"
)

// installed holds the built verbs, and is first on PATH.
var installed string

// goEnviron is the environment from before it was sealed, in which go finds its caches.
var goEnviron = os.Environ()

func TestMain(m *testing.M) {
	root, err := os.MkdirTemp("", "git-discern-serve-")
	if err == nil {
		defer os.RemoveAll(root)
		err = installAndSeal(project.Resolve(root))
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// installAndSeal keeps the machine's own git config, agent and repositories out of the tests.
func installAndSeal(root string) error {
	installed = filepath.Join(root, "bin")
	install := exec.Command("make", "-C", "..", "install", "GOWORK=", "DESTDIR=", "PREFIX="+root, "BUILD=.build/serve")
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("make install: %w\n%s", err, output)
	}
	helpers, _ := filepath.Abs("../testdata/bin")
	path := strings.Join([]string{installed, helpers, os.Getenv("PATH")}, ":")
	os.Clearenv()
	for name, value := range map[string]string{
		"PATH": path, "HOME": root, "TMPDIR": root, "LC_ALL": "C", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": root,
	} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	const settings = "[user]\nname = Test\nemail = test@example.com\n[maintenance]\nauto = false\n[gc]\nauto = 0\n"
	return os.WriteFile(filepath.Join(root, ".gitconfig"), []byte(settings), 0o666)
}

// world is a folder with the repository shop, and its worktree docs.
type world struct {
	*testing.T
	dir, shop, docs string
}

func newWorld(t *testing.T, config string) *world {
	t.Parallel()
	dir := t.TempDir()
	w := &world{t, dir, dir + "/shop", dir + "/docs"}
	w.sh(`mkdir shop && printf '[project]\nslug = "shop"\n%s\n' "$1" >shop/discern.toml && new-repo docs`, strings.ReplaceAll(config, "$WORK", dir))
	return w
}

func (w *world) sh(script string, args ...string) string {
	w.Helper()
	var stderr strings.Builder
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s%s", script, err, output, &stderr)
	}
	return string(output)
}

// only is a folder that has no other verb than those named, for use as the whole PATH.
func (w *world) only(verbs ...string) string {
	w.sh(`from=$1; shift; mkdir bin; ln -s "$(command -v git)" bin/; for verb; do ln "$from/git-discern-$verb" bin/; done`, append([]string{installed}, verbs...)...)
	return w.dir + "/bin"
}

// logged lists the logbook's lines for runs that have ended.
func (w *world) logged() []gjson.Result {
	return gjson.Get(w.sh(`cat shop/.git/discern/logbook/*.jsonl 2>/dev/null || :`), `..#(kind=="verb")#`).Array()
}

// holdStatus makes git status in docs wait until the file go exists. Each one that waits adds its process id to the file held.
func (w *world) holdStatus() {
	w.sh(`echo 'f filter=hold' >shop/.git/info/attributes
		git -C shop config filter.hold.clean "case \$PWD in */docs) echo \$\$ >>'$PWD/held'; eventually \"test -e '$PWD/go'\";; esac; cat"
		git -C shop -c filter.hold.clean=cat update-index --refresh
		echo b >docs/f`)
}

func (w *world) eventually(script string) {
	w.Helper()
	w.sh(`eventually "$1"`, script)
}

// want compares fields of a document, given as pairs of a gjson path and its value.
func want(t testing.TB, document gjson.Result, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := document.Get(pairs[i]).String(); got != pairs[i+1] {
			t.Errorf("%s is %q, want %q in\n%s", pairs[i], got, pairs[i+1], document.Raw)
		}
	}
}

func contains(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in\n%s", part, got)
		}
	}
}

func receive[T any](t testing.TB, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

// samples has each way to give an input.
func (in input) samples() (samples []any) {
	for _, choice := range in.choices {
		samples = append(samples, choice)
	}
	switch in.kind {
	case boolean:
		return []any{true}
	case number:
		return []any{0}
	case list, pathsAfterDot:
		return []any{[]string{"--version", "-h"}}
	case value, operand:
		return []any{"--version"}
	}
	return samples
}
