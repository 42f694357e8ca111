package detect

import (
	"fmt"
	"slices"
	"testing"

	"git-discern/lib/finding"
)

func funnelCases() map[string]detectorCase {
	tries := func(agent string, reds int) lines {
		return join(slices.Repeat(red(agent+"#"), reds), green(agent+"#")).With(by(agent))
	}
	cycle := join(start("t#"), land("t#"))
	update := func(behind, overlap int) lines {
		return ran("update", "a", "ok", fmt.Sprintf(`"update":{"behind":%d,"overlap":%d}`, behind, overlap))
	}
	conflict := func(effort, head string, generated bool) lines {
		const merges = `"merges":{"version":1,"attempts":[{"effort":%q,"head":%q,` +
			`"incoming":"i","conflicts":[{"path":"go.sum","generated":%v}]}]}`
		return ran("update", effort, "failed", fmt.Sprintf(merges, effort, head, generated))
	}

	return map[string]detectorCase{
		"loops-to-green": {
			fires:    join(red("a").Times(5), red("a", `"verb":"test"`), green("a", sized(4, 1, 1, 1)), green("b")),
			says:     "Checks failed 6 times on a before the gate first passed.",
			evidence: `{"files":4,"per_file":1.5,"red_runs":6}`,
			short:    join(red("a").Times(6), green("a"), green("main"), red("b")),
			quiet: map[string]lines{
				"five, and one later": join(red("a").Times(5), green("a"), red("a"), green("b")),
			},
		},
		"cohort-loops-to-green": {
			fires: join(tries("codex", 3).Times(2), tries("claude", 2).Times(2)),
			says:  "Failed runs before a branch first passes, at the median: Claude Code 2, Codex 3.",
			evidence: `{"claude_branches":2,"claude_median_red_runs":2,"codex_branches":2,"codex_median_red_runs":3,
				"other_branches":0}`,
			short: join(tries("codex", 3).Times(2), tries("claude", 1).Times(2)),
			quiet: map[string]lines{"one branch": join(tries("codex", 3).Times(2), tries("claude", 5))},
		},
		"cycle-time": {
			fires: join(start("a"), start("b"), start("c"), start("d"), land("a", on("03-01T01:00")),
				land("b", on("03-01T02:01")), land("c", on("03-02T00:02"))),
			says:     "A task typically lands 2h after its start.",
			evidence: `{"cycles":3,"longest_hours":24,"median_hours":2,"starts":4}`,
			short:    join(cycle.Times(2), land("never-started")), always: true,
		},
		"giant-commit-landing": {
			fires: join(green("t#").Times(2), green("a", sized(9, 300, 100, 1))),
			says:  "The work on a is one commit of 400 lines.", evidence: `{"commits":1,"files":9,"lines":400}`,
			short: join(green("a", sized(9, 300, 100, 1)).Times(2), green("b", dirty)),
			quiet: map[string]lines{
				"a line short": green("t#", sized(9, 300, 99, 1)).Times(3),
				"split since":  join(green("a", sized(9, 300, 100, 1)).Times(2), green("a", sized(9, 300, 100, 2))),
			},
		},
		"update-friction": {
			fires:    join(update(5, 0).Times(3), update(5, 2).Times(3)),
			says:     "Each update has more to catch up on than it used to.",
			evidence: `{"earlier_behind":5,"earlier_overlap":0,"later_behind":5,"later_overlap":2,"updates":6}`,
			short:    join(update(5, 0).Times(3), update(50, 2).Times(2)),
			quiet:    map[string]lines{"under twice": join(update(5, 0).Times(3), update(9, 1).Times(3))},
		},
		"recurring-merge-conflicts": {
			fires: join(conflict("a", "h#", false).Times(2), conflict("b", "h", false)),
			says:  "Tasks keep conflicting in go.sum.", evidence: `{"conflicts":3,"efforts":2,"merges":3}`,
			short: join(conflict("a", "h", false), conflict("b", "h", false)).Times(2),
			quiet: map[string]lines{"one task": conflict("a", "h#", false).Times(3),
				"generated": conflict("t#", "h", true).Times(3)},
		},
	}
}

func trajectoryCases() map[string]detectorCase {
	pruned := lines{`"kind":"prune","removed":[{"file":"2024-01.jsonl","ok":1,"failed":2,"partial":1,"refused":9}]`}
	months := join(green("a"), green("a", on("04-01T00:00")), red("a", on("04-02T00:00")),
		ran("done", "a", "refused", on("04-03T00:00")))
	return map[string]detectorCase{
		"standard-trajectory": {
			fires:    readings("up", 70, 70, 71, 72, 73, 75),
			says:     "The standard cover went from 70 to 75.",
			evidence: `{"first":70,"headroom":5,"last":75,"limit":70,"pins":0,"readings":5}`,
			short:    join(readings("up", 70, 70, 71, 72, 73), green("a", measured("size", "down", 1, 1))),
			always:   true,
		},
		"red-rate-history": {
			fires:    join(pruned, months),
			says:     "Failures were 50% of 2 runs in April 2026, against 75% in January 2024.",
			evidence: `{"latest_pct":50,"months":3,"runs":7}`,
			short:    months, always: true,
		},
	}
}

func TestAStandardsToneAndAdvice(t *testing.T) {
	const pin = "git discern standards --pin -- cover"
	rising := readings("up", 70, 71, 72, 73, 74, 75)
	for name, c := range map[string]struct {
		logbook       lines
		tone, command string
	}{
		"rising":            {rising, finding.Good, pin},
		"falling, as meant": {readings("down", 80, 75, 74, 73, 72, 71), finding.Good, pin},
		"with a dip":        {readings("up", 70, 71, 73, 72, 74, 75), finding.Good, ""},
		"slipping":          {readings("up", 70, 75, 74, 73, 72, 71), finding.Attention, ""},
		"just pinned":       {join(rising, lines{`"kind":"pin","standard":"cover"`}), finding.Good, ""},
		"lately regressed": {join(green("a", measured("cover", "up", 69, 70, `"verdict":"regressed"`)),
			rising[1:]), finding.Good, ""},
		"flat": {green("a", measured("cover", "up", 70, 70)).Times(5), finding.Neutral, ""},
	} {
		if _, found := runDetector(t, "standard-trajectory", c.logbook); found[0].Tone != c.tone ||
			found[0].Command != c.command {
			t.Errorf("%s: %+v", name, found[0])
		}
	}
}

func TestAStandardThatIsGoneIsNotAdvisedForAPin(t *testing.T) {
	rising := green("a", measured("gone", "up", 75, 70, `"pin_eligible":true`)).Times(5)
	if _, found := runDetector(t, "standard-trajectory", rising); len(found) != 1 || found[0].Command != "" {
		t.Errorf("%+v", found)
	}
}
