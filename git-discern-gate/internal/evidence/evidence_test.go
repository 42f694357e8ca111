package evidence

import (
	"os"
	"slices"
	"testing"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

func TestABreachedBudgetLeavesNoDigest(t *testing.T) {
	never := make(chan struct{})
	defer close(never)
	for reason, tighten := range map[string]func(*budget){
		"":            func(*budget) {},
		"path-limit":  func(b *budget) { b.paths = 0 },
		"entry-limit": func(b *budget) { b.jobs = 0 },
		"byte-limit":  func(b *budget) { b.settingsBytes = 1 },
		"time-limit":  func(b *budget) { b.time = time.Millisecond },
	} {
		c, _ := config.Parse("discern.toml", "jobs.test = 'true'")
		p := &project.Project{CommonDir: t.TempDir(), Config: c}
		p.Here.Path, p.Here.Head = t.TempDir(), "1111"
		if err := os.Mkdir(p.StateDir(), 0o777); err != nil {
			t.Fatal(err)
		}
		if _, err := loadKey(p.StateDir()); err != nil {
			t.Fatal(err)
		}
		s := &checkout.State{Project: p, Uncommitted: []git.Change{{Path: "deleted"}}}
		tests, e := plan.Test(c), New(StandaloneTest)
		e.budget.time = time.Hour
		tighten(&e.budget)
		e.Capture(s, tests, func() (checkout.Index, error) {
			if reason == "time-limit" {
				<-never
			}
			return checkout.Index{}, nil
		})
		block, got := e.Conclude(tests, nil), ""
		if gaps := slices.Concat(block.State.Incomplete, block.Execution.Incomplete); len(gaps) > 0 {
			got = gaps[0].Reason
		}
		digested := block.State.Digest != "" && block.Execution.ConfigDigest != ""
		if got != reason || digested != (reason == "") {
			t.Errorf("want %q, got %+v", reason, block)
		}
	}
}
