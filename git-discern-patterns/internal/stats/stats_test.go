package stats

import (
	"slices"
	"testing"

	"git-discern/git-discern-patterns/internal/list"
)

func statsOf(t *testing.T, parts ...lines) *Stats {
	t.Helper()
	return Count(join(parts...).History(t))
}

func TestWhatCountsAsALanding(t *testing.T) {
	const moved = `"landing":{"trunk_landed":true}`
	const recovered = `"landing":{"trunk_landed":true,"recovery_performed":true}`
	partial := ran("accept", "a", "partial", moved)
	for name, c := range map[string]struct {
		logbook lines
		want    int
	}{
		"no block":              {land("a"), 1},
		"the trunk moved":       {land("a", moved), 1},
		"landed by another":     {land("a", `"landing":{"trunk_landed":false}`), 0},
		"partial":               {partial, 1},
		"partial, then tidied":  {join(partial, land("main", `"target":"a"`, recovered)), 1},
		"killed, then finished": {land("a", recovered), 1},
		"twice":                 {join(land("a", moved), land("a", recovered)), 2},
		"an emergency":          {ran("accept emergency", "a", "ok", moved), 1},
		"only submitted":        {ran("accept queue", "a", "ok"), 0},
		"refused":               {ran("accept", "a", "refused"), 0},
		"a preview":             {land("a", `"dry_run":true`), 0},
		"in CI":                 {land("a", `"driver":{"ci":true}`), 0},
		"during setup":          {land("discern-setup"), 0},
	} {
		if got := statsOf(t, c.logbook).Accepted.Count; got != c.want {
			t.Errorf("%s: %d landings", name, got)
		}
	}
}

func TestAccepted(t *testing.T) {
	wantJSON(t, statsOf(t,
		land("a", on("03-01T23:59"), sized(1, 10, 10, 1)), land("b", on("03-02T00:00"), sized(2, 5, 25, 2)),
		land("main", `"target":"b"`, on("03-02T09:00"), sized(3, 30, 0, 4)),
		land("c", on("03-04T00:00")), land("d", on("03-04T00:01")),
	).Accepted, `{"count":5,"branches":4,"insertions":45,"deletions":35,"files":6,"commits":7,"cleanups":1,
		"biggest":{"branch":"b","lines":30,"files":2,"day":"2026-03-02"},"best_day":{"day":"2026-03-02",
		"accepted":2},"longest_streak":2,"per_day":[1,2,0,2]}`)
}

func TestGate(t *testing.T) {
	const hour = `"duration_ms":3600000`
	wantJSON(t, statsOf(t,
		green("a"), red("b"), green("b"), green("a"), green("HEAD"), ran("done", "c", "refused"), green("c"),
		green("d", hour),
		ran("test", "a", "failed", hour, `"waited_ms":1800000`), ran("prepare", "a", "ok", `"duration_ms":1800000`),
		ran("update", "a", "ok", hour),
	).Gate, `{"runs":8,"greens":6,"gated_branches":4,"first_try_green_branches":2,"longest_green_streak":3,
		"current_green_streak":2,"check_hours":2.5}`)
}

func TestCycles(t *testing.T) {
	if cycles := statsOf(t, land("a"), start("a")).Cycles; cycles != nil {
		t.Errorf("a landing before its start: %+v", cycles)
	}
	wantJSON(t, statsOf(t,
		start("a", on("03-01T00:00")), land("a", on("03-01T00:30")), land("a", on("03-01T05:00")),
		start("b", on("03-02T00:00")), start("b", on("03-03T00:00")), land("b", on("03-04T00:00")),
		start("c", on("03-05T00:00")), land("main", `"target":"c"`, on("03-05T02:00")),
	).Cycles, `{"started":4,"completed":3,"under_day":2,"median_hours":2,"fastest_hours":0.5}`)
}

func TestWhereAWorkflowEnds(t *testing.T) {
	const next = `"head":"next"`
	tested := ran("test", "a", "ok", dirty)
	for name, c := range map[string]struct {
		logbook lines
		lengths []int
	}{
		"a commit goes on":        {join(tested, red("a", next), green("a", next), green("a", next)), []int{4}},
		"an edit after a pass":    {join(green("a"), tested, tested), []int{1, 2}},
		"a commit after a pass":   {join(green("a"), green("a", next)), []int{1, 1}},
		"a dirty pass is no end":  {join(green("a", dirty), green("a", next)), []int{2}},
		"a landing":               {join(red("a"), land("main", `"target":"a"`), red("a")), []int{1, 1}},
		"a refused landing":       {join(red("a"), ran("accept", "a", "refused"), red("a")), []int{2}},
		"the name is used again":  {join(red("a"), start("a"), red("a")), []int{1, 1}},
		"settings come and go":    {join(red("a"), ran("status", "a", "ok", `"epoch":"other"`), red("a")), []int{1, 1}},
		"no epoch":                {red("a", `"epoch":""`).Times(2), []int{1, 1}},
		"branches run in between": {join(red("a"), red("b")).Times(2), []int{2, 2}},
	} {
		if got := list.Map(workflowsOf(c.logbook.History(t)),
			func(w *workflow) int { return len(w.runs) }); !slices.Equal(got, c.lengths) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestWorkflows(t *testing.T) {
	tested := func(counts ...string) lines {
		return ran("test", "a", "ok", dirty, validated("passed", append(counts, "full-gate", "standalone-test")...))
	}
	edits, added := []string{`"tracked_paths":0`, `"tracked_paths":1`}, []string{`"untracked_paths":0`,
		`"untracked_paths":1`}
	wantJSON(t, statsOf(t,
		tested(edits...), tested(added...), tested(slices.Concat(edits, added)...),
		red("a", dirty, validated("failed", edits...)), green("a", `"head":"next"`, validated("passed")),
		red("b", validated("failed", "machine", "")),
		lines{`"kind":"verb","verb":"prepare","branch":"c","outcome":"refused","duration_ms":1,"clean":null`},
	).Workflows, `{
		"runs":{"total":7,"branches":3,"by_verb":[
			{"verb":"prepare","runs":1,"branches":1,"clean":0,"dirty":0,"unknown":1,"successes":0,"failures":0,
			"retries":0},
			{"verb":"test","runs":3,"branches":1,"clean":0,"dirty":3,"unknown":0,"successes":3,"failures":0,
			"retries":2},
			{"verb":"done","runs":3,"branches":2,"clean":2,"dirty":1,"unknown":0,"successes":1,"failures":2,
			"retries":2}],
			"evidence":{"denominator":7,"complete":5,"incomplete":1,"unattributed":1},
			"dirty_state":{"denominator":4,"tracked_only":1,"untracked_only":1,"mixed":1,"unclassified":1}},
		"cycles":{"total":3,"branches":3,"routes":[
			{"route":"test-first","cycles":1,"branches":1,"runs":5,"retry_runs":4,"successful_cycles":1,
			"failed_cycles":1,"retried_cycles":1,"successful_runs":4,"failed_runs":1},
			{"route":"commit-first","cycles":1,"branches":1,"runs":1,"retry_runs":0,"successful_cycles":0,
			"failed_cycles":1,"retried_cycles":0,"successful_runs":0,"failed_runs":1},
			{"route":"unattributed","cycles":1,"branches":1,"runs":1,"retry_runs":0,"successful_cycles":0,
			"failed_cycles":0,"retried_cycles":0,"successful_runs":0,"failed_runs":0}],
			"precommit_to_clean_gate":{"cycles":1,"branches":1,"runs":5,"retry_runs":4}}}`)
}

func TestWorkflowCohorts(t *testing.T) {
	claude, mixed := red("a", by("claude"), dirty).Times(6), join(red("m", by("claude")), green("m", by("codex")))
	if cohorts := statsOf(t, claude, green("x#", by("codex")).Times(4)).Workflows.Cohorts; cohorts != nil {
		t.Errorf("one cohort alone is compared: %+v", cohorts)
	}
	wantJSON(t, statsOf(t, claude, green("x#", by("codex")).Times(5), green("g", by("gemini")),
		mixed).Workflows.Cohorts, `{
		"denominator_cycles":8,"denominator_runs":14,"identities":[
			{"agent":"claude","label":"Claude Code","runs":6,"cycles":1,"test_first_cycles":1,
			"commit_first_cycles":0,"successful_cycles":0,"failed_cycles":1,"retried_cycles":1},
			{"agent":"codex","label":"Codex","runs":5,"cycles":5,"test_first_cycles":0,"commit_first_cycles":5,
			"successful_cycles":5,"failed_cycles":0,"retried_cycles":0}],
		"below_minimum":{"cohorts":1,"cycles":1,"runs":1},"unattributed":{"cycles":1,"runs":2}}`)
}

func TestStandards(t *testing.T) {
	wantJSON(t, statsOf(t,
		green("a", measured("cover", "up", 50, 0)), green("a", measured("size", "down", 200, 0)),
		green("a", measured("zero", "up", 0, 0)), green("a", measured("once", "up", 1, 0)),
		lines{`"kind":"pin","standard":"cover"`}.Times(2), lines{`"kind":"pin","standard":"size"`},
		green("a", on("03-02T00:00"), measured("cover", "up", 55, 0)),
		green("a", on("03-04T00:00"), measured("size", "down", 140, 0)),
		green("a", on("03-04T00:01"), measured("zero", "up", 9, 0)),
	).Standards, `{"pins":3,"standards":2,"most_improved":{"standard":"size","from":200,"to":140,
		"better_percent":30},"trend":[0,5,5,20]}`)
	wantJSON(t, statsOf(t, readings("up", 0, 50, 40)).Standards, `{"pins":0,"standards":0}`)
}

func TestCheckpoints(t *testing.T) {
	wantJSON(t, statsOf(t,
		green("a", checkpoint("advise", "tone")), green("b", checkpoint("abandoned", "tone")), green("c"),
		ran("done", "t#", "refused", checkpoint("fired", "schema")).Times(2),
		green("t0", `"checkpoints":{"reopened":[{"id":"schema"}],"declared":[{"id":"schema","conclusion":"unmet",`+
			`"revised":false,"elapsed_ms":1000}]}`),
		green("t1", `"checkpoints":{"declared":[{"id":"schema","conclusion":"met","revised":true,"elapsed_ms":4000}]}`),
		land("main", `"target":"t0"`, checkpoint("variances", "schema")),
	).Checkpoints, `{"efforts":5,"omitted":0,"rows":[
		{"id":"schema","efforts_fired":2,"fires":3,"declared":2,"declared_unchanged":1,"declared_unmet":1,
		"reopened":1,"variances":1,"abandoned":0,"median_declare_s":2.5,"efforts_landed":1},
		{"id":"tone","efforts_fired":1,"fires":1,"declared":0,"declared_unchanged":0,"declared_unmet":0,
		"reopened":0,"variances":0,"abandoned":1,"efforts_landed":0}]}`)
	if many := statsOf(t, green("a", checkpoint("fired", "c#")).Times(17)).Checkpoints; len(many.Rows) != 16 ||
		many.Omitted != 1 {
		t.Errorf("%d rows, %d omitted", len(many.Rows), many.Omitted)
	}
}

func TestAgents(t *testing.T) {
	wantJSON(t, statsOf(t,
		ran("status", "a", "ok", by("codex")).Times(43), green("a", by("codex")),
		green("b", by("claude")).Times(5), green("c", by("gemini")), green("d", person),
		green("d", `"driver":{"spawned_by":"x"}`),
		red("a", by("codex"), on("03-02T00:00")),
	).Agents, `{"detected":3,"per_day":[50,1],
		"identities":[{"agent":"codex","label":"Codex","runs":45,"done_runs":2,"greens":1,"per_day":[44,1]}],
		"below_minimum":{"agents":2,"runs":6},"unattributed_runs":1}`)
}

func TestBreadth(t *testing.T) {
	wantJSON(t, statsOf(t,
		red("a", on("03-01T09:00")), red("main", on("03-01T09:01")), red("b", on("03-01T10:00")),
		red("b", on("03-03T10:00")), red("c", on("03-03T10:00")), red("a", on("03-04T10:00")),
	).Breadth, `{"branches":4,"active_days":3,"span_days":4,"first_day":"2026-03-01","last_day":"2026-03-04",
		"busiest_day":{"day":"2026-03-01","branches":3},"branches_per_day":[3,0,2,1],
		"peak_in_flight":{"day":"2026-03-03","branches":3}}`)
}

func TestALongSpanIsFolded(t *testing.T) {
	for last, want := range map[string][2]int{"03-01": {0, 0}, "03-02": {1, 2}, "03-24": {1, 24}, "03-25": {2, 13},
		"12-31": {13, 24}} {
		s := statsOf(t, land("a"), land("b", on(last+"T12:00")))
		if got := [2]int{s.DaysPerPoint, len(s.Accepted.PerDay)}; got != want {
			t.Errorf("until %s: %v", last, got)
		}
	}
}
