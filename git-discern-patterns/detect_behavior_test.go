package main

func behaviorTrials() map[string]trial {
	refused := func(slug string) lines { return ran("update", "a", "refused", `"error":"`+slug+`"`) }
	drift := func(jobs ...string) lines {
		return ran("done", "a", "failed", `"failed_stage":"tree_drift","head":"h#"`, steps(jobs...))
	}
	fixed := drift("format ok 1 Fix", "test skipped")
	forced, rerun := ran("worktree drop", "main", "ok", `"flags":["force"]`), green("a", `"flags":["rerun"]`)
	granted := land("t#", `"consent":{"source":"standing-grant","scopes":["docs"]}`)
	approved := land("t#", `"consent":{"source":"conversation"},"scopes":["docs"]`)
	client := func(name string) lines {
		return ran("status", "a", "ok", `"surface":"mcp","driver":{"mcp_client":{"name":"`+name+`"}}`)
	}
	codex := green("x#", by("codex")).times(5)

	return map[string]trial{
		"done-thrash": {
			fires: join(red("a").times(3), green("a")),
			says:  "The gate failed 3 times in a row on a.", evidence: `{"consecutive_failures":3,"runs":4}`,
			short: red("a").times(3),
			quiet: map[string]lines{
				"a pass between": join(red("a").times(2), green("a"), red("a").times(2)),
				"two branches":   join(red("a"), red("b")).times(2),
				"two sessions":   join(red("a"), red("a", `"driver":{"session":"other"}`)).times(2),
				"no job ran":     red("a", `"gate_ran":false`).times(4),
			},
		},
		"refusal-loop": {
			fires: refused("conflict").times(3),
			says:  "On a, update was refused 3 times with conflict.", evidence: `{"branch_refusals":3,"refusals":3}`,
			short: join(refused("conflict").times(2), refused("awaiting_consent").times(3)),
			quiet: map[string]lines{"two slugs": join(refused("conflict").times(2), refused("dirty_worktree"))},
		},
		"skipped-prepare": {
			fires: fixed.times(2),
			says:  "On a, the gate's fixers had to edit 2 commits.", evidence: `{"done_runs":2,"heads":2}`,
			short: fixed,
			quiet: map[string]lines{
				"one commit":          fixed.with(`"head":"h"`).times(2),
				"two epochs":          fixed.with(`"epoch":"e#"`).times(2),
				"dirty":               fixed.with(dirty).times(2),
				"a test did the edit": drift("format ok 1 Fix", "test ok").times(2),
			},
		},
		"dirty-done-churn": {
			fires: green("a", dirty).times(5),
			says:  "On a, the gate mostly runs on uncommitted work.", evidence: `{"dirty_runs":5,"done_runs":5}`,
			short: green("a", dirty).times(4),
			quiet: map[string]lines{"four": join(green("a", dirty).times(4), green("a")), "half": join(green("a", dirty), green("a")).times(5)},
		},
		"trunk-edits": {
			fires: ran("status", "main", "ok", dirty).times(3),
			says:  "The checkout of main often has uncommitted edits.", evidence: `{"dirty_trunk_runs":3,"trunk_runs":3}`,
			short: join(green("main", dirty).times(2), green("a", dirty)),
			quiet: map[string]lines{"two": join(green("main", dirty).times(2), green("main"))},
		},
		"force-habit": {
			fires: forced.times(3),
			says:  "Agents or scripts keep using --force, with worktree drop.", evidence: `{"agent_driven_runs":3,"forced_runs":3}`,
			short: forced.times(2),
			quiet: map[string]lines{"two": join(forced.times(2), green("a"))},
		},
		"confirmed-rerun": {
			fires: join(rerun.times(2), green("a", `"flags":["confirmed"]`)),
			says:  "The gate keeps being told to run again on work it has seen.", evidence: `{"done_runs":3,"reruns":3}`,
			short: rerun.times(2),
			quiet: map[string]lines{"the third confirms a landing": join(rerun.times(2), land("a", `"flags":["confirmed"]`))},
		},
		"pre-authorized-landings": {
			fires: join(granted.times(2), land("e", `"consent":{"source":"effort-grant"}`), approved.times(5)),
			says:  "Changes land by grant, without anyone being asked.", evidence: `{"granted_landings":3,"landings":8}`,
			short: join(granted.times(7), land("a")),
			quiet: map[string]lines{"two": join(granted.times(2), approved.times(6))},
		},
		"grant-suggestion": {
			fires: join(ran("accept", "t#", "refused", `"error":"awaiting_consent"`), approved).times(12),
			says:  "You keep approving changes that touch only scope docs.", evidence: `{"accepts":12,"landings":12}`,
			short: approved.times(11),
			quiet: map[string]lines{
				"one has two scopes": join(approved.times(11), approved.with(`"scopes":["docs","code"]`)),
				"one failed":         join(approved.times(11), approved.with(`"outcome":"failed"`)),
				"one by grant":       join(approved.times(11), granted.with(`"scopes":["docs"]`)),
				"granted by now":     approved.with(`"scopes":["granted"]`).times(12),
			},
		},
		"abandoned-worktrees": {
			fires: join(red("a"), red("b", on("03-08T00:00"))),
			says:  "Work on a stopped 7 days ago, short of a passing gate.", evidence: `{"idle_days":7,"runs":1}`,
			short: join(red("a"), red("main", on("03-08T00:00"))),
			quiet: map[string]lines{
				"a minute short":     join(red("a"), red("b", on("03-07T23:59"))),
				"a person passed it": join(red("a"), green("a", person), red("b", on("04-01T00:00"))),
				"landed from main":   join(red("a"), land("main", `"target":"a"`), red("b", on("04-01T00:00"))),
			},
		},
		"identity-gap": {
			fires: join(client("robot").times(3), client("Claude_Code").times(2)),
			says:  `The MCP client "robot" is not a known agent.`, evidence: `{"identified_runs":5,"runs":3}`,
			short: join(client("robot").times(4), green("a")),
			quiet: map[string]lines{"two each": join(client("robot"), green("a", by("custom")), client("codex-mcp-client")).times(2)},
		},
		"cohort-done-thrash": {
			fires:    join(red("a", by("claude")).times(5), codex),
			says:     "The gate failed three times in a row on 1 branch that one agent drove.",
			evidence: `{"claude_branches":1,"claude_thrashing":1,"codex_branches":5,"codex_thrashing":0,"other_branches":0}`,
			short:    join(red("a", by("claude")).times(4), codex),
			quiet: map[string]lines{
				"no streak":              join(red("t#", by("claude")).times(5), codex),
				"two agents on a branch": join(red("a", by("claude")).times(3), red("a", by("codex")), green("t#", by("claude")).times(5), codex),
			},
		},
	}
}
