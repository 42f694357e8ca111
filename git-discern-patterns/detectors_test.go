package main

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-discern/lib/finding"
)

// trial holds the logbooks that one detector is tried on.
type trial struct {
	// fires has just enough evidence, and its strongest finding says and shows these.
	fires          lines
	says, evidence string
	// surplus is the evidence over the threshold that it takes to fire at all.
	surplus int
	// short is one piece of evidence under the threshold.
	short lines
	// quiet are near misses. Only a detector that always speaks has none.
	quiet  map[string]lines
	always bool
}

func runDetector(t *testing.T, id string, logbook lines) (detectorState, []finding.Finding) {
	t.Helper()
	return registry[slices.IndexFunc(registry, func(d detector) bool { return d.ID == id })].run(logbook.history(t))
}

func allTrials() map[string]trial {
	trials := map[string]trial{}
	for _, family := range []map[string]trial{behaviorTrials(), gateTrials(), funnelTrials(), trajectoryTrials()} {
		maps.Copy(trials, family)
	}
	return trials
}

func TestDetectors(t *testing.T) {
	trials := allTrials()
	if len(trials) != len(registry) {
		t.Errorf("%d trials for %d detectors", len(trials), len(registry))
	}
	for _, d := range registry {
		t.Run(d.ID, func(t *testing.T) {
			trial := trials[d.ID]
			state, found := runDetector(t, d.ID, trial.fires)
			if state.Status != fired || state.Considered != d.Threshold+trial.surplus {
				t.Fatalf("it should fire at its threshold: %+v", state)
			}
			if f := found[0]; f.Summary != trial.says || f.Observed == "" || f.Limits == "" || f.NextStep == "" {
				t.Errorf("it says %+v", f)
			}
			wantJSON(t, found[0].Evidence, trial.evidence)
			if state, found := runDetector(t, d.ID, trial.short); state.Status != insufficient || state.Considered != d.Threshold-1 || found != nil {
				t.Errorf("just under its threshold: %+v, %+v", state, found)
			}
			if state, _ := runDetector(t, d.ID, nil); state.Status != insufficient {
				t.Errorf("on an empty logbook: %+v", state)
			}
			if len(trial.quiet) == 0 && !trial.always {
				t.Error("it has no near miss")
			}
			for name, logbook := range trial.quiet {
				if state, found := runDetector(t, d.ID, logbook); state.Status != quiet {
					t.Errorf("%s: %+v, %+v", name, state, found)
				}
			}
		})
	}
}

func TestAPersonsHabitsAreNotJudged(t *testing.T) {
	trials := allTrials()
	for id := range strings.FieldsSeq(`done-thrash refusal-loop skipped-prepare dirty-done-churn trunk-edits force-habit
		confirmed-rerun abandoned-worktrees recurring-diagnostic loops-to-green giant-commit-landing`) {
		if state, _ := runDetector(t, id, trials[id].fires.with(person)); state.Considered != 0 {
			t.Errorf("%+v", state)
		}
	}
}

func TestTimesAreComparedOnlyUnderOneSetup(t *testing.T) {
	for _, id := range []string{"dominant-stage", "duration-creep", "fix-stage-idle", "update-friction"} {
		logbook := allTrials()[id].fires
		for _, other := range []string{`"epoch":"old"`, `"writer":"old"`, `"driver":{"mcp_client":{"name":"x","version":"old"}}`} {
			_, found := runDetector(t, id, join(logbook[:1].with(other), logbook[1:]))
			if len(found) != 1 || found[0].Tone != finding.Neutral || found[0].Evidence["comparable_runs"] != float64(len(logbook)-1) {
				t.Errorf("%s with %s: %+v", id, other, found)
			}
		}
	}
}

func TestAReportKeepsEachDetectorsStrongestThree(t *testing.T) {
	h := join(red("a").times(3), red("b").times(6), red("c").times(4), red("d").times(5)).history(t)
	for all, want := range map[bool]string{false: "b d c of 4", true: "b d c a of 0"} {
		var d data
		d.detect(h, all)
		if got := fmt.Sprint(strings.Join(collect(d.Findings, func(f finding.Finding) string { return f.Subject }), " "), " of ", d.FindingsTotal); got != want {
			t.Errorf("with all=%v: %s", all, got)
		}
	}
}

func TestTheManualListsTheRegistry(t *testing.T) {
	manual, err := os.ReadFile("../docs/patterns.md")
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)`[^|]*\\| ([a-z-]+) \\| (\\d+ [^|]+) \\|").FindAllSubmatch(manual, -1) {
		listed = append(listed, fmt.Sprintf("%s, %s, %s", row[1], row[2], row[3]))
	}
	want := collect(registry, func(d detector) string { return fmt.Sprintf("%s, %s, %d %s", d.ID, d.Family, d.Threshold, d.Unit) })
	if !slices.Equal(listed, want) {
		t.Errorf("the manual has\n%s\nand the registry\n%s", strings.Join(listed, "\n"), strings.Join(want, "\n"))
	}
	for _, agent := range catalogue {
		if !strings.Contains(string(manual), agent.label) {
			t.Errorf("the manual lacks the agent %s", agent.label)
		}
	}
}

// These lines are as our own verbs write them, with several tasks in flight.
func TestDetectorsAmongParallelTasks(t *testing.T) {
	pin := lines{`"kind":"pin","branch":"new","standard":"n"`}
	caughtUp := lines{`"kind":"config-change","branch":"old","sections":["checkpoints"],"epoch":"e"`}
	reading := func(branch string, value float64) lines { return green(branch, measured("n", "up", value, 50)) }
	for _, test := range []struct {
		id, name string
		logbook  lines
		// says is the start of the first summary, or empty for none.
		says string
	}{
		{"grant-suggestion", "a neutral scope", land("main", `"target":"t#","target_head":"h","within":["docs"],"consent":{"source":"conversation"}`).times(12), "You keep approving"},
		{"grant-suggestion", "no scope holds it all", land("main", `"target":"t#","target_head":"h","scopes":["code"],"consent":{"source":"conversation"}`).times(12), ""},
		{"dominant-stage", "a neutral change", green("t#", steps("test ok 9"), sized(1, 1, 0, 1)).times(5), "The job test"},
		{"checkpoint-dead", "an old task catches up", join(green("t#").times(8), caughtUp), "The checkpoint schema never"},
		{"giant-commit-landing", "a reused Proof", join(green("a", sized(1, 400, 0, 1)), green("a").times(2)), "The work on a"},
		{"abandoned-worktrees", "a dropped task", join(red("a"), red("b"), ran("worktree prune", "main", "ok", `"closed":["a","b"]`), red("t#", on("04-01T00:00")).times(2)), ""},
		{"standard-trajectory", "a task from before the pin", join(start("old"), reading("new", 20), reading("new", 50).times(4), pin, reading("old", 10)), "The standard n went from 20 to 50"},
	} {
		state, found := runDetector(t, test.id, test.logbook)
		if state.Status == insufficient || (len(found) > 0) != (test.says != "") || len(found) > 0 && !strings.HasPrefix(found[0].Summary, test.says) {
			t.Errorf("%s, %s: %+v, %+v", test.id, test.name, state, found)
		}
	}
}
