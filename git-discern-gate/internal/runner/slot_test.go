package runner

import (
	"strings"
	"testing"
	"time"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

func TestTheEstimateOfAWait(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	job := func(selector string, usualS float64, needs ...string) *Job {
		j := &Job{Planned: plan.Job{Selector: selector}, usualS: usualS}
		j.Planned.Needs = needs
		return j
	}
	holder := func(jobs ...*Job) string {
		here := project.Checkout{Worktree: git.Worktree{Branch: "a"}}
		run := &Run{checkout: &checkout.State{Project: &project.Project{Here: here}}}
		return (&slot{run: run, jobs: jobs}).signature(start)
	}
	for _, c := range []struct {
		holders []string
		want    string
	}{
		{[]string{holder(job("x", 30), job("y", 20))}, "a for about 20s more"},
		{[]string{holder(job("x", 30), job("y", 20, "x"))}, "a for about 40s more"},
		{[]string{holder(job("x", 300))}, "a for about 5m more"},
		{[]string{holder(job("x", 300)), holder(job("x", 30))}, "a, a for about 20s more"},
		{[]string{holder(job("x", 30), job("new", 0))}, "a"},
		{[]string{holder(job("overdue", 5))}, "a"},
		{[]string{"an-older-release"}, "an-older-release"},
	} {
		var q queue
		for _, signature := range c.holders {
			q.add(signature, start.Add(10500*time.Millisecond))
		}
		if _, got, _ := strings.Cut(q.String(), "held by "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.holders, got, c.want)
		}
	}
}
