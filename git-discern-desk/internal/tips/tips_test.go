package tips

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"git-discern/git-discern-desk/internal/fleet"
)

func TestEachFittingTipIsShownBeforeAnyIsShownAgain(t *testing.T) {
	t.Setenv("PATH", "")
	dir, now := t.TempDir(), time.Now()
	behind := &fleet.Task{State: "behind", Ahead: "1"}
	f := &fleet.Fleet{Sections: []fleet.Section{{Tasks: []*fleet.Task{behind}}}}
	var shown []string
	open := func() {
		now = now.Add(time.Hour)
		shown = append(shown, Next(dir, f, now).ID)
	}
	for range 4 {
		open()
	}
	f.ByPullRequest = true
	open()
	open()
	if err := os.WriteFile(filepath.Join(dir, "desk", "tips.json"), []byte("damaged"), 0o666); err != nil {
		t.Fatal(err)
	}
	open()
	want := []string{"update", "start", "worktree-restore", "update", "sync", "start", "sync"}
	if !slices.Equal(shown, want) {
		t.Errorf("got %v", shown)
	}
}
