package detect

import (
	"strings"
	"testing"

	"git-discern/git-discern-patterns/internal/list"
)

func TestInvestigations(t *testing.T) {
	const rerun, otherSettings = `"flags":["rerun"]`, `"epoch":"old"`
	flake := join(red("a", validated("failed")), green("a", validated("passed")))
	fixed := func(branch string) lines {
		return red(branch, `"failed_stage":"tree_drift","head":"h#"`, steps("format ok 1 Fix")).Times(2)
	}
	loop := func(branch string) lines { return join(fixed(branch), red(branch).Times(3)) }
	// Each retry takes 10 seconds, and stopping early saved as long as its test took.
	masked := func(test string, fields ...string) lines {
		return join(red("t#", steps("lint failed 0.5", "test cancelled")),
			red("t#", steps("lint ok 0.5", "test failed "+test), `"duration_ms":10000`),
			red("p#"), green("p#")).With(fields...).Times(3)
	}
	const neutral, waited = `"scopes":["docs"]`, `"waited_ms":30000,"duration_ms":40000`
	pin := lines{`"kind":"pin","branch":"a","standard":"cover"`}

	for _, test := range []struct {
		name    string
		logbook lines
		// want has the id of each investigation, and its detectors.
		want string
	}{
		{"nothing", nil, ""},
		{"a flake and reruns", join(flake, green("b", rerun).Times(3)),
			"validation-instability: same-tree-flake confirmed-rerun"},
		{"a flake and two reruns", join(flake, green("b", rerun).Times(2)), ""},
		{"reruns alone", green("b", rerun).Times(3), ""},

		{"a loop", loop("a"), "feedback-loop/a: done-thrash skipped-prepare"},
		{"its halves on two branches", join(fixed("a"), red("b").Times(3)), ""},
		{"its halves under two setups", join(fixed("a").With(otherSettings), red("a").Times(3)), ""},
		{"four loops", join(loop("a"), loop("b"), loop("c"), loop("d"), red("d")),
			"feedback-loop/d: done-thrash skipped-prepare, feedback-loop/a: done-thrash skipped-prepare, " +
				"feedback-loop/b: done-thrash skipped-prepare"},

		{"masking and a slow job", masked("15", neutral), "validation-scheduling: masked-failures dominant-stage"},
		{"masking and waits", masked("0.5", waited), "validation-scheduling: masked-failures slot-contention"},
		{"masking alone", masked("15"), ""},
		{"stopping early pays", masked("15.1", neutral), ""},
		{"masking under an earlier setup",
			join(masked("15", otherSettings), green("x", steps("test ok 9"), neutral).Times(5)), ""},
		{"a note that nothing was compared",
			join(green("x", steps("test ok 1"), otherSettings).Times(5), masked("15")[:4].With(`"steps":[]`),
				join(red("m#", steps("lint failed", "test cancelled")), red("m#", steps("test failed 1"))).Times(4)),
			""},

		{"a reversal", readings("up", 70, 71, 75, 73, 74, 75), "standard-variance/cover: standard-trajectory"},
		{"a steady gain", readings("up", 70, 71, 72, 73, 74, 75), ""},
		{"a reversal long ago", readings("up", 70, 79, 71, 72, 73, 74, 75), ""},
		{"pinned since", join(readings("up", 70, 71, 75, 73, 74, 75), pin), ""},
		{"nothing to pin", join(readings("up", 70, 71, 75, 73, 74), green("a", measured("cover", "up", 70, 70))), ""},
	} {
		h := test.logbook.History(t)
		got := list.Map(Investigate(h, All(h)), func(i Investigation) string {
			if i.Summary == "" || i.Observed == "" || i.DiagnosticAction == "" || i.Falsifier == "" {
				t.Errorf("%s says too little: %+v", test.name, i)
			}
			return i.ID + ": " + strings.Join(i.FindingIDs, " ")
		})
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: %q", test.name, got)
		}
	}
}
