package detect

import (
	"fmt"
	"testing"

	"git-discern/lib/finding"
)

func gateCases() map[string]detectorCase {
	passed, failed := green("a", validated("passed")), red("a", validated("failed"))
	alone := ran("test", "a", "ok", validated("passed", "full-gate", "standalone-test"))
	half := green("a", steps("test ok 10", "lint ok 6", "build ok 4"))
	took := func(seconds, waited, files int) lines {
		return green("a", fmt.Sprintf(`"gate_ran":true,"duration_ms":%d,"waited_ms":%d`, 1000*(seconds+waited),
			1000*waited), sized(files, 1, 1, 1))
	}
	generated := func(jobs ...string) lines { return green("a", steps(jobs...), validated("passed")) }
	cutShort := red("t#", steps("lint failed", "test cancelled"))
	masked, plain := join(cutShort, red("t#", steps("lint ok", "test failed 5"))), join(red("p#"), green("p#"))
	fixer := ran("prepare", "a", "ok", steps("format ok 3 Fix"))
	complaint := func(branch, rule string) lines {
		return red(branch, `"diagnostics":[{"tool":"lint","rule":"`+rule+`"}]`)
	}
	asked := green("t#", checkpoint("fired", "schema"))
	waived, met := join(asked, land("t#", checkpoint("variances", "schema"))), join(asked,
		land("t#")).With(`"branch":"m#"`)
	edited := lines{`"kind":"config-change","sections":["checkpoints"]`}

	return map[string]detectorCase{
		"dominant-stage": {
			fires:    join(half.Times(4), half.With(`"scopes":["docs"]`)),
			says:     "The job test takes 50% of the gate's job time, and some of that is avoidable.",
			evidence: `{"contended_runs":0,"out_of_scope_runs":1,"repeated_runs":0,"runs":5,"share_pct":50}`,
			short:    half.With(`"scopes":["docs"]`).Times(4),
			quiet: map[string]lines{
				"no waste": half.With(`"scopes":["docs","code"]`).Times(5),
				"under half": green("a", steps("test ok 10", "lint ok 6", "build ok 4.1"),
					`"scopes":["docs"]`).Times(5),
				"a quick job": green("a", steps("test ok 0.9"), `"scopes":["docs"]`).Times(5),
				"a generator": green("a", steps("generated:api ok 10"), `"scopes":["docs"]`).Times(5),
			},
		},
		"generator-gate-share": {
			fires: generated("generated:api ok 6", "generated:docs ok 4", "test ok 10").Times(5),
			says:  "The generator api takes 30% of the gate's job time, 6s a run.",
			evidence: `{"generated_mean_seconds":10,"generated_share_pct":50,"group_mean_seconds":6,
				"group_share_pct":30,"runs":5,"unchanged_reruns":4}`,
			short: generated("generated:api ok 9").Times(4),
			quiet: map[string]lines{
				"under half":        generated("generated:api ok 10", "test ok 10.1").Times(5),
				"a quick generator": generated("generated:api ok 0.9").Times(5),
				"new files each time": green("a", steps("generated:api ok 9"),
					validated("passed", `"tree"`, `"tree#"`)).Times(5),
				"no generator, and many setups": half.With(`"epoch":"e#"`).Times(5),
			},
		},
		"slot-contention": {
			fires:    took(120, 30, 1).Times(6),
			says:     "Runs typically wait 30s for a test slot.",
			evidence: `{"median_execution_s":120,"median_wait_s":30,"runs":6}`,
			short:    join(took(120, 30, 1).Times(5), green("a")),
			quiet: map[string]lines{
				"short waits": took(1, 29, 1).Times(6), "long runs": took(121, 30, 1).Times(6),
				"long ago": join(took(1, 60, 1).Times(30), took(1, 0, 1).Times(11)),
			},
		},
		"masked-failures": {
			fires:    join(masked.Times(3), plain.Times(3)),
			says:     "Stopping at the first failure keeps hiding a second one.",
			evidence: `{"lost_s":3,"masked":3,"pairs":6,"saved_s":15}`,
			short:    join(masked.Times(5), red("late"), red("late", on("03-01T06:11"))),
			quiet: map[string]lines{
				"two":                     join(masked.Times(2), plain.Times(4)),
				"the first failure stays": join(cutShort, red("t#", steps("lint failed", "test failed"))).Times(6),
			},
		},
		"duration-creep": {
			fires:    join(took(10, 0, 4).Times(4), took(15, 0, 5).Times(4)),
			says:     "A passing gate has slowed from 10s to 15s, on changes of like size.",
			evidence: `{"earlier_s":10,"later_s":15,"runs":8}`,
			short:    join(took(10, 0, 4).Times(4), took(15, 0, 5).Times(3), took(15, 0, 5).With(`"gate_ran":false`)),
			quiet: map[string]lines{
				"a little slower": join(took(100, 0, 4).Times(4), took(149, 0, 4).Times(4)),
				"larger changes":  join(took(10, 0, 4).Times(4), took(15, 0, 6).Times(4)),
				"longer waits":    join(took(10, 0, 4).Times(4), took(10, 50, 4).Times(4)),
			},
		},
		"fix-stage-idle": {
			fires: fixer.Times(10),
			says:  "The fixers add 3s to each run, and have caught nothing.", evidence: `{"mean_s":3,"runs":10}`,
			short: fixer.Times(9),
			quiet: map[string]lines{
				"quick":        join(fixer.Times(9), fixer.With(steps("format ok 2.9 Fix"))),
				"an edit":      join(fixer.Times(9), fixer.With(`"failed_stage":"tree_drift"`)),
				"a failure":    join(fixer.Times(9), fixer.With(steps("format failed 3 Fix"))),
				"a diagnostic": join(fixer.Times(9), fixer.With(`"diagnostics":[{"tool":"format"}]`)),
			},
		},
		"recurring-diagnostic": {
			fires: join(complaint("t#", "unused").Times(3), complaint("t0", "unused").Times(2)),
			says:  "The rule unused of lint has failed 3 branches.", evidence: `{"branches":3,"diagnostics":5}`,
			short: complaint("t#", "unused").Times(4),
			quiet: map[string]lines{"two branches": complaint("t#", "unused").Times(2).Times(3),
				"other rules": complaint("t#", "r#").Times(5)},
		},
		"same-tree-flake": {
			fires:    join(failed, passed),
			says:     "The job unit both passed and failed on the same files.",
			evidence: `{"denominator":2,"excluded_outcomes":0,"green":1,"red":1,"runs":2}`,
			short: join(failed, green("a",
				validated("passed", `"complete":true,"capture"`, `"complete":false,"capture"`)),
				red("a", validated("cancelled"))),
			quiet: map[string]lines{
				"always red":     failed.Times(2),
				"other files":    join(failed, green("a", validated("passed", `"tree"`, `"other"`))),
				"other settings": join(failed, green("a", validated("passed", "settings", "other"))),
				"other setup":    join(failed, green("a", validated("passed", "machine", "other"))),
				"other command":  join(failed, green("a", validated("passed", "command", "other"))),
				"other mode":     join(failed, alone),
			},
		},
		"execution-context-divergence": {
			fires:    join(failed, alone),
			says:     "On the same files, the job unit passes or fails by how it is run.",
			evidence: `{"denominator":2,"excluded_outcomes":0,"green":1,"red":1,"runs":2}`,
			short:    failed,
			quiet:    map[string]lines{"no clean split": join(failed, passed, alone), "alike": join(passed, alone)},
		},
		"sequence-anomaly": {
			fires: passed.Times(3), surplus: 1,
			says: "The job unit was run 2 more times on files that it had passed.", evidence: `{"repeats":2,"runs":3}`,
			short: passed,
			quiet: map[string]lines{
				"test, then done": join(alone, passed),
				"asked for":       join(passed.Times(2), passed.With(`"flags":["rerun"]`)),
				"other commits":   passed.With(`"head":"h#"`).Times(3),
			},
		},
		"checkpoint-dead": {
			fires: green("t#").Times(8),
			says:  "The checkpoint schema never fires.", evidence: `{"efforts":8,"efforts_fired":0}`,
			short: join(green("old#").Times(8), edited, green("t#").Times(7)),
			quiet: map[string]lines{"advice once": join(green("t#").Times(7),
				green("a", checkpoint("advise", "schema")))},
		},
		"checkpoint-noisy": {
			fires: join(asked.Times(7), green("a")),
			says:  "The checkpoint schema fires on nearly every branch.", evidence: `{"efforts":8,"efforts_fired":7}`,
			short: asked.Times(7),
			quiet: map[string]lines{"seven of nine": join(asked.Times(7), green("a"), green("b"))},
		},
		"checkpoint-varied": {
			fires:    join(waived.Times(2), met),
			says:     "Changes often land with the checkpoint schema unmet.",
			evidence: `{"landings":3,"varied_landings":2}`,
			short:    join(waived.Times(2), asked.With(`"branch":"unlanded"`)),
			quiet:    map[string]lines{"under half": join(waived.Times(2), met.Times(3))},
		},
	}
}

func TestMaskedFailuresWeighTheTimeSaved(t *testing.T) {
	logbook := gateCases()["masked-failures"].fires
	for duration, want := range map[string]string{"1000": finding.Neutral, "6000": finding.Attention} {
		if _, found := runDetector(t, "masked-failures",
			logbook.With(`"duration_ms":`+duration)); found[0].Tone != want {
			t.Errorf("with runs of %s ms: %+v", duration, found)
		}
	}
}
