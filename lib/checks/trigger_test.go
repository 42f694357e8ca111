package checks

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

const twoCommits = `
git init -q . && git config user.name Test && git config user.email test@example.com
mkdir -p src gen docs old
seq 80 >src/big.go; echo a >src/cart.go; echo a >src/pay.go; echo a >gen/api.go; echo a >docs/a.md
echo 'keep check()' >'src/a "b" é.go'; echo a >old/x
git add --all && git commit -qm base
`

// The attributes would hide the text files from git's diff, and make the picture text.
const edits = `
rm src/big.go src/pay.go; echo b >src/cart_v2.go; echo b >src/pay_new.go; echo b >>gen/api.go
printf -- '-- DROP TABLE\r\n++ x\n' >'src/a "b" é.go'; printf 'P\0NG' >src/logo.png
mkdir -p fresh/deep; echo a >fresh/deep/f; echo b >old/y
`

func TestTriggers(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	run := func(script string) {
		if output, err := exec.Command("sh", "-ec", `cd "$0"`+"\n"+script, dir).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	repo := git.Client{Dir: dir}
	source := func(fork string) Source {
		head, _ := repo.Head()
		own, _ := trunk.Trunk{Local: git.Ref{ID: fork}}.OwnChange(repo, head)
		uncommitted, _ := repo.Changes()
		return Source{
			Repo: repo, GitDir: filepath.Join(dir, ".git"), Own: own, Head: head,
			Commits: []string{head, "--not", fork}, Uncommitted: uncommitted, Root: dir,
		}
	}
	run(twoCommits)
	fork, _ := repo.Head()
	run(edits)
	t.Run("uncommitted", func(t *testing.T) { requireTriggers(t, NewChange(source(fork))) })
	run(`printf '*.go -diff\n*.png diff\n' >src/.gitattributes; git add --all; git commit -qm edits`)
	committed := NewChange(source(fork))
	t.Run("committed", func(t *testing.T) { requireTriggers(t, committed) })
	if askedAbout(t, "min_commits=1", committed) == "" || askedAbout(t, "min_commits=2", committed) != "" {
		t.Error("the change does not count as one commit")
	}

	unknown := source(fork)
	unknown.Own.Forks = nil
	const unmetConditions = "paths=['old']\nunless_changed=['src']\nmin_commits=9"
	if got := askedAbout(t, unmetConditions, NewChange(unknown)); got != "old/y" {
		t.Errorf("an unknown change is asked about %q", got)
	}
	run(`echo >discern.toml`)
	if got := askedAbout(t, "paths=['gen']", NewChange(source(fork))); got != "gen/api.go" {
		t.Errorf("with the config changed, generated files are asked about as %q", got)
	}
}

func requireTriggers(t *testing.T, change *Change) {
	const odd = `src/a "b" é.go`
	for keys, want := range map[string]string{
		"kinds=['deleted']":                                       "src/big.go, src/pay.go",
		"kinds=['modified']":                                      odd,
		"kinds=['modified']\ninclude_generated=true":              "gen/api.go, " + odd,
		"kinds=['deleted']\nexclude_paths=['**/big.*']":           "src/pay.go",
		"adds_matching=['nothing', '-- DROP']":                    odd,
		"adds_matching=['drop', 'check()', 'src/']":               "",
		"removes_matching=['check()']":                            odd,
		"new_directory=true":                                      "fresh/deep/f",
		"similar_new_file=true":                                   "src/cart_v2.go",
		"binary=true":                                             "src/logo.png",
		"paths=['src/{l,c}*']\nbinary=false":                      "src/cart_v2.go",
		"paths=['old']\nunless_changed=['docs', 'gen']":           "old/y",
		"paths=['old']\nunless_changed=['code']":                  "",
		"kinds=['deleted']\nmin_changed_files=2":                  "src/big.go, src/pay.go",
		"kinds=['deleted']\nmin_changed_files=3":                  "",
		"kinds=['modified']\nmin_changed_lines=3":                 odd,
		"kinds=['modified']\nmin_changed_lines=4":                 "",
		"paths=['src/big.go', 'old']\ndeletion_dominant=true":     "old/y, src/big.go",
		"paths=['src/pay.go']\ndeletion_dominant=true":            "",
		"scope='code'\nkinds=['added']\nadds_matching=['b']":      "src/cart_v2.go, src/pay_new.go",
		"paths=['old']\nunless_changed=['*.go']\nkinds=['added']": "",
	} {
		if got := askedAbout(t, keys, change); got != want {
			t.Errorf("%q: got %q, want %q", keys, got, want)
		}
	}
}

func askedAbout(t *testing.T, keys string, change *Change) string {
	t.Helper()
	c, err := config.Parse("", "[scopes.code]\npaths=['src/']\n[generated.api]\npaths=['gen/']\nrun='x'\n"+
		"[checkpoints.c]\nquestion='?'\n"+keys)
	if err != nil {
		t.Fatal(err)
	}
	all, _ := Checkpoints(git.Client{}, "", c)
	q, err := Ask(all[0], change)
	if err != nil {
		t.Fatal(err)
	}
	if wide := Watch(all[0], change); !q.Fits(wide.Answer) {
		t.Errorf("%q: an answer about all of the checkpoint's paths does not fit", keys)
	}
	return strings.Join(Paths(q.Files), ", ")
}

func TestOriginalNames(t *testing.T) {
	for file, want := range map[string][]string{
		"a/cart_v2.go": {"a/cart.go"}, "CartNew.tsx": {"Cart.tsx"}, "cart2.test.ts": {"cart.test.ts"},
		"cart.go.old": {"cart.go"}, "notes copy.md": {"notes.md"}, "notes (1).md": {"notes.md"},
		"cart_test.go": nil, "renew.go": nil, "2.sql": nil, "new_v2/cart.go": nil,
	} {
		if got := originalNames(file); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
