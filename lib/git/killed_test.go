package git

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestOnlyLocksOfTheKilledGitAreCleared(t *testing.T) {
	began := time.Now().Add(-time.Hour).UTC()
	event := func(session, name, class string, after time.Duration) string {
		at := began.Add(after).Format(time.RFC3339Nano)
		return fmt.Sprintf(`{"event":%q,"sid":%q,"time":%q,"child_class":%q}`+"\n", name, session, at, class)
	}
	const ours, moment = "H1-P7fffffff", 10 * time.Millisecond
	start := event(ours, "start", "", moment)
	inHook := start + event(ours, "child_start", "hook", 3*moment)
	hookRanGit := inHook + event(ours+"/H1-P2", "atexit", "", time.Minute)
	exited := start + event(ours, "atexit", "", 3*moment)
	for name, test := range map[string]struct {
		trace, lock string
		made        time.Duration
		cleared     bool
	}{
		"made just after the last event": {start, "config.lock", 2 * moment, true},
		"made before the hook":           {hookRanGit, "config.lock", 2 * moment, true},
		"made while the hook ran":        {hookRanGit, "config.lock", 4 * moment, false},
		"made long after":                {start, "config.lock", time.Second, false},
		"made before git":                {start, "config.lock", -moment, false},
		"not one that the command takes": {start, "index.lock", 2 * moment, false},
		"git never began":                {"", "config.lock", 0, false},
		"git tidied up":                  {exited, "config.lock", 2 * moment, false},
	} {
		dir := t.TempDir()
		dirs := gitDirs{dir, dir, filepath.Join(dir, "index")}
		first, _ := json.Marshal(intent{noteVersion, dirs, lockSet{Config: true}, began})
		note, lock := filepath.Join(dir, notesFolder, "note"), filepath.Join(dir, test.lock)
		err := errors.Join(
			os.MkdirAll(filepath.Dir(note), 0o777), os.WriteFile(note, []byte(string(first)+"\n"+test.trace), 0o666),
			os.WriteFile(lock, nil, 0o666), os.Chtimes(lock, time.Time{}, began.Add(test.made)), clearKilled(dirs))
		if err != nil || exists(lock) == test.cleared || exists(note) {
			t.Errorf("%s: the lock exists: %v, the note exists: %v, %v", name, exists(lock), exists(note), err)
		}
	}
}

func TestAGitKilledAloneLeavesNoLock(t *testing.T) {
	t.Parallel()
	client, commits := repositoryWith(t, "a", "b")
	writeHook(t, client, "reference-transaction", `test "$1" != prepared || { rm "$0"; kill -9 $PPID; }`)
	back := RefUpdate{Name: Heads + "main", New: commits[0], Old: commits[1]}
	if err := client.UpdateRefs(t.Context(), "", back); err == nil {
		t.Fatal("git was not killed")
	}
	if left := locksBelow(client.Dir); left != nil {
		t.Fatalf("it left %v", left)
	}

	foreign := filepath.Join(client.Dir, ".git/refs/heads/main.lock")
	if err := os.WriteFile(foreign, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	foreign, _ = filepath.EvalSymlinks(foreign)
	failure, _ := errors.AsType[*Error](client.UpdateRefs(t.Context(), "", back))
	if failure == nil || !slices.Equal(failure.Locks, []string{foreign}) || !exists(foreign) {
		t.Errorf("with another git's lock, the failure is %#v", failure)
	}
}
