package finding

import (
	"slices"
	"testing"

	"git-discern/lib/logbook"
)

func ran(times int, verb, branch, outcome string, driver logbook.Driver, extras logbook.Extras) []*logbook.Entry {
	entry := &logbook.Entry{
		Kind: "verb", Verb: verb, Branch: branch, Outcome: outcome, Driver: &driver, Extras: &extras, Clean: logbook.No,
	}
	return slices.Repeat([]*logbook.Entry{entry}, times)
}

func TestStatusShowsThreeRefusalsOfItsOwnBranch(t *testing.T) {
	refused := func(times int, branch, slug string, driver logbook.Driver) []*logbook.Entry {
		return ran(times, "update", branch, logbook.Refused, driver, logbook.Extras{Error: slug})
	}
	var agent logbook.Driver
	recent := logbook.Recent{Entries: slices.Concat(
		refused(3, "a", "one", agent), refused(4, "a", "two", agent),
		refused(5, "a", "three", agent), refused(6, "a", "four", agent),
		refused(9, "b", "awaiting_consent", agent), refused(9, "b", "typed", logbook.Driver{TTY: true}),
		refused(9, "b", "in_ci", logbook.Driver{CI: true}),
	)}
	hints := ForStatus(recent, "a")
	const want = "On a, update was refused 6 times with four. Do what the refusal's hint says before trying again."
	if len(hints) != 3 || hints[0].Text != want || hints[0].ID != "refusal-loop" {
		t.Errorf("on a: %v", hints)
	}
	if hints := ForStatus(recent, "b"); hints != nil {
		t.Errorf("on b: %v", hints)
	}
}

func TestDoneShowsOneFindingAndAsksForMoreEvidence(t *testing.T) {
	for reds, want := range map[int]int{4: 0, 5: 1, 6: 1} {
		runs := ran(reds, "done", "a", logbook.Failed, logbook.Driver{}, logbook.Extras{FailedStage: "test"})
		recent := logbook.Recent{Entries: runs}
		if hints := ForDone(recent, "a"); len(hints) != want {
			t.Errorf("after %d failures: %v", reds, hints)
		}
	}
}
