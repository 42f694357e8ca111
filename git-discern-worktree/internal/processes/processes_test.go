package processes

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-discern/lib/project"
)

func TestWhoIsNamedAndWhoIsSpared(t *testing.T) {
	const self = 13
	in := func(dir string, parent, group int, terminal bool, command string) entry {
		return entry{parent: parent, group: group, dir: dir, hasTerminal: terminal, words: strings.Fields(command)}
	}
	table := Table{
		10:   in("/task", 1, 10, true, "-zsh"),
		11:   in("/task", 10, 11, true, "agent"),
		12:   in("/task/src", 11, 12, true, "git discern accept"),
		self: in("/repo/.git", 12, 12, true, "git-discern-worktree"),
		14:   {parent: 11, group: 12, dir: "/task", readsPipe: true, words: []string{"tee"}},
		15:   in("/task", 11, 12, true, "sleep 30"),
		20:   in("/task", 1, 20, false, "tmux"),
		21:   in("/task", 20, 21, true, "/bin/bash --init-file rc"),
		22:   in("/task/web", 21, 22, true, "sh -c vite"),
		23:   in("/task", 21, 23, true, "bash watch.sh"),
		30:   in("/task-2", 1, 30, false, "node"),
		31:   in("", 1, 31, false, "sshd"),
	}
	want := []Process{
		{15, "sleep 30", false}, {20, "tmux", true}, {21, "/bin/bash --init-file rc", true},
		{22, "sh -c vite", false}, {23, "bash watch.sh", false},
	}
	if got := table.in("/task", self); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBothScansFindARealProcess(t *testing.T) {
	folder := filepath.Join(project.Resolve(t.TempDir()), "café au lait")
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	// The second is in our group and reads a pipe, as the rest of our pipeline would.
	sleeper, reader := exec.Command("sleep", "60"), exec.Command("cat")
	if _, err := reader.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	for _, cmd := range []*exec.Cmd{sleeper, reader} {
		cmd.Dir = folder
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
	}
	for name, scan := range map[string]func() (Table, error){"this system's": Scan, "ps and lsof": scanWithTools} {
		t.Run(name, func(t *testing.T) {
			table, err := scan()
			if _, missing := exec.LookPath("lsof"); err != nil && missing != nil {
				t.Skip(missing)
			}
			if got := table.In(folder); err != nil || len(got) != 1 || got[0].PID != sleeper.Process.Pid {
				t.Errorf("got %v, %v; want only %d", got, err, sleeper.Process.Pid)
			}
		})
	}
}
