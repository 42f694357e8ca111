package prove

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/lib/project"
	"git-discern/lib/result"
)

// Each check fails if the word bad is in anything that it reads.
// The build's output is ignored, and so outlasts a commit.
const (
	build = `cat src/* >built`
	test  = `! { cat built tests/* tool; echo "${MODE-bad}"; } | grep -q bad`
	lint  = `test -z "$(find tests src -name '*bad*' -o -type f -perm -u+x)"`

	settings = `[project]
record_logbook = false
[gate]
fail_fast = false
[jobs]
build = { run = '''` + build + `''', inputs = ["src/**"] }
test = { run = '''` + test + `''', inputs = ["tests/**"], toolchain = ["tool"], environment = ["MODE"] }
lint = { run = '''` + lint + ` ''', inputs = ["**", "!docs/**"], needs = [] }
`
)

// A switch is turned off and on by a shell command each. Few switches make the same state come back often.
var switches = [][2]string{
	{"echo ok >src/a", "echo bad >src/a"},
	{"echo one >src/b", "echo two >src/b"},
	{"rm -f tests/extra", "echo bad >tests/extra"},
	{"echo one >tests/a", "echo two >tests/a"},
	{"chmod -x src/b", "chmod +x src/b"},
	{"rm -f src/bad; echo ok >src/good", "rm -f src/good; echo ok >src/bad"},
	{"echo ok >docs/linked", "echo bad >docs/linked"},
	{"ln -sf ../docs/linked tests/link", "ln -sf ../docs/other tests/link"},
	{"echo ok >docs/other", "echo bad >docs/other"},
	{"echo ok >tool", "echo bad >tool"},
	{"echo one >docs/prose", "echo bad >docs/prose"},
}

func TestReuseGivesTheVerdictOfAFreshRun(t *testing.T) {
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": home, "GIT_CONFIG_NOSYSTEM": "1", "SETTINGS": settings, "MODE": "",
	} {
		t.Setenv(name, value)
	}
	dir := filepath.Join(home, "shop")
	sh := func(script string) error {
		return exec.Command("sh", "-c", "mkdir -p ~/shop && cd ~/shop && "+script).Run()
	}
	must := func(script string) {
		if err := sh(script); err != nil {
			t.Fatalf("%s: %v", script, err)
		}
	}
	must(`git init -qb main && git config user.name A && git config user.email a@example.com && mkdir src tests docs &&
		printf 'built\ntool\n' >.gitignore && printf %s "$SETTINGS" >discern.toml`)

	seed, _ := strconv.ParseUint(os.Getenv("RAPID_SEED"), 10, 64)
	random := rand.New(rand.NewPCG(seed, 0))
	reused, verdicts := 0, map[bool]int{}
	// The first step passes with every switch off. Each is then on alone, since a second fault could hide
	// a check that was wrongly reused, and later with another. The one past the last unsets MODE.
	turns := len(switches) + 1
	for step, first := range slices.Concat([]int{-1}, random.Perm(turns), random.Perm(turns)) {
		second := -1
		if step > turns {
			second = random.IntN(len(switches))
		}
		edits := "true"
		for _, each := range switches {
			edits += "; " + each[0]
		}
		for i, each := range switches {
			if i == first || i == second {
				edits += "; " + each[1]
			}
		}
		t.Setenv("MODE", "")
		if first == len(switches) {
			os.Unsetenv("MODE")
		}
		must(edits + fmt.Sprintf("; git add -A && git commit -q --allow-empty -m %d", step))

		s, err := checkout.Observe(dir, project.Open)
		if err != nil {
			t.Fatal(err)
		}
		warn := func(warning string) { t.Error(warning) }
		caller := runner.Caller{Progress: func(string) {}, Warn: warn, SpawnedBy: "A=1"}
		outcome, err := Commit(t.Context(), s, Request{}, caller)
		if failure, ok := errors.AsType[*result.Error](err); err != nil && (!ok || failure.Slug != result.GateFailed) {
			t.Fatal(err)
		}
		// The copy keeps a stale build in the checkout, for the next step to trip over.
		fresh := sh("rm -rf ../copy && mkdir ../copy && cp -RP src tests docs tool ../copy && cd ../copy && " +
			build + " && " + test + " && " + lint)
		if (err == nil) != (fresh == nil) {
			t.Fatalf("seed %d, step %d, switches %d and %d: the gate says %v, and a fresh run %v",
				seed, step, first, second, err, fresh)
		}
		verdicts[err == nil]++
		for _, j := range outcome.Run.Jobs {
			if j.ReusedFrom() != "" {
				reused++
			}
		}
	}
	if reused == 0 || len(verdicts) != 2 {
		t.Errorf("the edits test too little: %d checks reused, verdicts %v", reused, verdicts)
	}
}
