package main

import (
	"os"
	"slices"
	"testing"
	"time"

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
		"byte-limit":  func(b *budget) { b.executionSize = 1 },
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
		w := &workspace{Project: p, uncommitted: []git.Change{{Path: "deleted"}}}
		jobs, e := jobsOf(c, "test"), w.newEvidence(standaloneTest)
		e.budget.time = time.Hour
		tighten(&e.budget)
		e.capture(jobs, func() (index, error) {
			if reason == "time-limit" {
				<-never
			}
			return index{}, nil
		})
		block, got := e.conclude(jobs), ""
		if gaps := slices.Concat(block.State.Incomplete, block.Execution.Incomplete); len(gaps) > 0 {
			got = gaps[0].Reason
		}
		if digested := block.State.Digest != "" && block.Execution.ConfigDigest != ""; got != reason || digested != (reason == "") {
			t.Errorf("want %q, got %+v", reason, block)
		}
	}
}
