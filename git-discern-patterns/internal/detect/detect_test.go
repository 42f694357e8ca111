package detect

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/finding"
)

// detectorCase holds the logbooks that one detector is tried on.
type detectorCase struct {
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

func runDetector(t *testing.T, id string, logbook lines) (State, []finding.Finding) {
	t.Helper()
	i := slices.IndexFunc(registry, func(d detector) bool { return d.ID == id })
	r := registry[i].run(logbook.History(t))
	return r.State, r.Findings
}

func allCases(t *testing.T) map[string]detectorCase {
	cases := map[string]detectorCase{}
	for _, family := range []map[string]detectorCase{
		behaviorCases(), adviceCases(t), gateCases(), funnelCases(), trajectoryCases(),
	} {
		maps.Copy(cases, family)
	}
	return cases
}

func TestDetectors(t *testing.T) {
	cases := allCases(t)
	if len(cases) != len(registry) {
		t.Errorf("%d cases for %d detectors", len(cases), len(registry))
	}
	for _, d := range registry {
		t.Run(d.ID, func(t *testing.T) {
			c := cases[d.ID]
			state, found := runDetector(t, d.ID, c.fires)
			if state.Status != Fired || state.Considered != d.Threshold+c.surplus {
				t.Fatalf("it should fire at its threshold: %+v", state)
			}
			if f := found[0]; f.Summary != c.says || f.Observed == "" || f.Limits == "" || f.NextStep == "" {
				t.Errorf("it says %+v", f)
			}
			wantJSON(t, found[0].Evidence, c.evidence)
			state, found = runDetector(t, d.ID, c.short)
			if state.Status != Insufficient || state.Considered != d.Threshold-1 || found != nil {
				t.Errorf("just under its threshold: %+v, %+v", state, found)
			}
			if state, _ := runDetector(t, d.ID, nil); state.Status != Insufficient {
				t.Errorf("on an empty logbook: %+v", state)
			}
			if len(c.quiet) == 0 && !c.always {
				t.Error("it has no near miss")
			}
			for name, logbook := range c.quiet {
				if state, found := runDetector(t, d.ID, logbook); state.Status != Quiet {
					t.Errorf("%s: %+v, %+v", name, state, found)
				}
			}
		})
	}
}

func TestAPersonsHabitsAreNotJudged(t *testing.T) {
	cases := allCases(t)
	for id := range strings.FieldsSeq(`done-thrash refusal-loop skipped-prepare dirty-done-churn trunk-edits force-habit
		confirmed-rerun abandoned-worktrees recurring-diagnostic loops-to-green giant-commit-landing
		hint-follow-through provider-fit`) {
		if state, _ := runDetector(t, id, cases[id].fires.With(person)); state.Considered != 0 {
			t.Errorf("%+v", state)
		}
	}
}

func TestTimesAreComparedOnlyUnderEqualConditions(t *testing.T) {
	const ids = "dominant-stage generator-gate-share duration-creep fix-stage-idle update-friction"
	for id := range strings.FieldsSeq(ids) {
		logbook := allCases(t)[id].fires
		for _, other := range []string{`"epoch":"old"`, `"writer":"old"`,
			`"driver":{"mcp_client":{"name":"x","version":"old"}}`} {
			_, found := runDetector(t, id, join(logbook[:1].With(other), logbook[1:]))
			if len(found) != 1 || found[0].Tone != finding.Neutral ||
				found[0].Evidence["comparable_runs"] != float64(len(logbook)-1) {
				t.Errorf("%s with %s: %+v", id, other, found)
			}
		}
	}
}

func TestTheManualListsTheRegistry(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/patterns.md")
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	rows := regexp.MustCompile("(?m)^\\| `([a-z-]+)`[^|]*\\| ([a-z-]+) \\| (\\d+ [^|]+) \\|")
	for _, row := range rows.FindAllSubmatch(manual, -1) {
		listed = append(listed, fmt.Sprintf("%s, %s, %s", row[1], row[2], row[3]))
	}
	want := list.Map(registry, func(d detector) string {
		return fmt.Sprintf("%s, %s, %d %s", d.ID, d.Family, d.Threshold, d.Unit)
	})
	if !slices.Equal(listed, want) {
		t.Errorf("the manual has\n%s\nand the registry\n%s", strings.Join(listed, "\n"), strings.Join(want, "\n"))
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
		{"grant-suggestion", "a neutral scope",
			land("main", `"target":"t#","target_head":"h","within":["docs"],`+
				`"consent":{"source":"conversation"}`).Times(12), "You keep approving"},
		{"grant-suggestion", "no scope holds it all",
			land("main", `"target":"t#","target_head":"h","scopes":["code"],`+
				`"consent":{"source":"conversation"}`).Times(12), ""},
		{"dominant-stage", "a neutral change", green("t#", steps("test ok 9"), sized(1, 1, 0, 1)).Times(5),
			"The job test"},
		{"checkpoint-dead", "an old task catches up", join(green("t#").Times(8), caughtUp),
			"The checkpoint schema never"},
		{"giant-commit-landing", "a reused Proof", join(green("a", sized(1, 400, 0, 1)), green("a").Times(2)),
			"The work on a"},
		{"abandoned-worktrees", "a dropped task",
			join(red("a"), red("b"), ran("worktree prune", "main", "ok", `"closed":["a","b"]`),
				red("t#", on("04-01T00:00")).Times(2)), ""},
		{"standard-trajectory", "a task from before the pin",
			join(start("old"), reading("new", 20), reading("new", 50).Times(4), pin, reading("old", 10)),
			"The standard n went from 20 to 50"},
	} {
		state, found := runDetector(t, test.id, test.logbook)
		if state.Status == Insufficient || (len(found) > 0) != (test.says != "") || len(found) > 0 &&
			!strings.HasPrefix(found[0].Summary, test.says) {
			t.Errorf("%s, %s: %+v, %+v", test.id, test.name, state, found)
		}
	}
}
