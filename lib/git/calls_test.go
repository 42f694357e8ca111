package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"syscall"
	"testing"
)

// repositoryWith has a commit for each file, and returns their ids.
func repositoryWith(t *testing.T, files ...string) (client Client, commits []string) {
	t.Helper()
	client = Client{
		Dir: t.TempDir(), Settings: []string{"user.name=Test", "user.email=test@example.com", "maintenance.auto=false"},
		Env: []string{"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"},
	}
	must := func(output string, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return output
	}
	must(client.Write("init", "--quiet", "--initial-branch=main"))
	for _, file := range files {
		must("", os.WriteFile(filepath.Join(client.Dir, file), nil, 0o666))
		must(client.Write("add", file))
		must(client.Write("commit", "--quiet", "-m", "Add "+file))
		commits = append(commits, must(client.Head()))
	}
	return client, commits
}

func writeHook(t *testing.T, client Client, name, script string) {
	t.Helper()
	hook := filepath.Join(client.Dir, ".git/hooks", name)
	if err := os.WriteFile(hook, []byte("#!/bin/sh\n"+script+"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
}

func TestUpdateRefs(t *testing.T) {
	client, commits := repositoryWith(t, "a", "b")
	a, b, x, y := commits[0], commits[1], "refs/t/x", "refs/t/y"
	for i, step := range []struct {
		updates []RefUpdate
		fails   bool
		x, y    string
	}{
		{[]RefUpdate{{Name: x, New: a}}, false, a, ""},
		{[]RefUpdate{{Name: x, New: b}}, true, a, ""},
		{[]RefUpdate{{Name: y, New: b}, {Name: x, New: b}}, true, a, ""},
		{[]RefUpdate{{Name: y, New: b}, {Name: x, New: b, Old: a}}, false, b, b},
		{[]RefUpdate{{Name: x, New: a, Force: true}}, false, a, b},
		{[]RefUpdate{{Name: x}}, true, a, b},
		{[]RefUpdate{{Name: x, Old: b}}, true, a, b},
		{[]RefUpdate{{Name: x, Old: a}}, false, "", b},
		{[]RefUpdate{{Name: x, Force: true}, {Name: y, Force: true}}, false, "", ""},
	} {
		err := client.UpdateRefs(t.Context(), "test", step.updates...)
		refs, _ := client.Refs("refs/t")
		if (err != nil) != step.fails || refs[x].ID != step.x || refs[y].ID != step.y {
			t.Fatalf("step %d: %v, %v", i, err, refs)
		}
	}
}

func TestQuestionsAboutCommits(t *testing.T) {
	client, commits := repositoryWith(t, "a", "b", "c")
	for revision, want := range map[string]string{
		"main~": commits[1], ":/Add a": commits[0], "none": "", "main:a": "",
		"main^{tree}": "", "^main": "", "--all": "", "": "",
	} {
		if got, err := client.ResolveCommit(t.Context(), revision); got != want || err != nil {
			t.Errorf("%q is %q, %v", revision, got, err)
		}
	}
	if got, err := client.MergeBase(t.Context(), commits[2], commits[0], commits[1]); got != commits[0] {
		t.Errorf("the base of all is %q, %v", got, err)
	}
	got, err := client.MergeBases(t.Context(), commits[2], commits[0], commits[1])
	if !reflect.DeepEqual(got, commits[1:2]) {
		t.Errorf("the bases with any are %q, %v", got, err)
	}
	diffs, err := client.Compare(t.Context(), Comparison{To: commits[2]}, Comparison{From: commits[0], To: commits[2]})
	if err != nil || !reflect.DeepEqual(diffs[0].Changed, []string{"c"}) ||
		!reflect.DeepEqual(diffs[1].Added, []string{"b", "c"}) {
		t.Errorf("the diffs are %v, %v", diffs, err)
	}
}

func TestACancelledWriteLeavesNoLock(t *testing.T) {
	client, commits := repositoryWith(t, "a")
	writeHook(t, client, "reference-transaction", `test "$1" = prepared || exit 0
exec 2>/dev/null
echo >waiting
while kill -0 $PPID; do sleep 0.01; done`)
	waiting := filepath.Join(client.Dir, "waiting")
	if err := syscall.Mkfifo(waiting, 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(waiting)
		cancel()
	}()
	err := client.UpdateRefs(ctx, "", RefUpdate{Name: Heads + "x", New: commits[0]})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(client.Dir, ".git/refs/heads/x*")); left != nil {
		t.Errorf("it left %v", left)
	}
}
