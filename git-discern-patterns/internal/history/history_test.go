package history_test

import (
	"slices"
	"testing"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/logtest"
)

func TestRunsInsideALandingOrAProbeAreLeftOut(t *testing.T) {
	child := func(verb, id, parent string) logtest.Lines {
		return logtest.Ran(verb, "temporary", "ok", `"invocation":"`+id+`","driver":{"spawned_by":"`+parent+`"}`)
	}
	h := logtest.Join(
		child("identity", "grandchild", "child"), child("start", "child", "landing"),
		child("done", "proof", "landing"), logtest.Land("a", `"invocation":"landing"`),
		logtest.Lines{`"kind":"begin","verb":"worktree probe","invocation":"killed"`},
		child("test", "probed", "killed"),
		child("prepare", "hook", "elsewhere"), child("update", "loop", "loop"),
	).History(t)
	verbs := list.Map(h.Runs, func(run *event.Event) string { return run.Verb })
	if !slices.Equal(verbs, []string{"accept", "prepare", "update"}) {
		t.Error(verbs)
	}
}
