package detect

func behaviorCases() map[string]detectorCase {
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
	codex := green("x#", by("codex")).Times(5)

	return map[string]detectorCase{
		"done-thrash": {
			fires: join(red("a").Times(3), green("a")),
			says:  "The gate failed 3 times in a row on a.", evidence: `{"consecutive_failures":3,"runs":4}`,
			short: red("a").Times(3),
			quiet: map[string]lines{
				"a pass between": join(red("a").Times(2), green("a"), red("a").Times(2)),
				"two branches":   join(red("a"), red("b")).Times(2),
				"two sessions":   join(red("a"), red("a", `"driver":{"session":"other"}`)).Times(2),
				"no job ran":     red("a", `"gate_ran":false`).Times(4),
			},
		},
		"refusal-loop": {
			fires: refused("conflict").Times(3),
			says:  "On a, update was refused 3 times with conflict.", evidence: `{"branch_refusals":3,"refusals":3}`,
			short: join(refused("conflict").Times(2), refused("awaiting_consent").Times(3)),
			quiet: map[string]lines{"two slugs": join(refused("conflict").Times(2), refused("dirty_worktree"))},
		},
		"skipped-prepare": {
			fires: fixed.Times(2),
			says:  "On a, the gate's fixers had to edit 2 commits.", evidence: `{"done_runs":2,"heads":2}`,
			short: fixed,
			quiet: map[string]lines{
				"one commit":          fixed.With(`"head":"h"`).Times(2),
				"two epochs":          fixed.With(`"epoch":"e#"`).Times(2),
				"dirty":               fixed.With(dirty).Times(2),
				"a test did the edit": drift("format ok 1 Fix", "test ok").Times(2),
			},
		},
		"dirty-done-churn": {
			fires: green("a", dirty).Times(5),
			says:  "On a, the gate mostly runs on uncommitted work.", evidence: `{"dirty_runs":5,"done_runs":5}`,
			short: green("a", dirty).Times(4),
			quiet: map[string]lines{"four": join(green("a", dirty).Times(4), green("a")),
				"half": join(green("a", dirty), green("a")).Times(5)},
		},
		"trunk-edits": {
			fires:    ran("status", "main", "ok", dirty).Times(3),
			says:     "The checkout of main often has uncommitted edits.",
			evidence: `{"dirty_trunk_runs":3,"trunk_runs":3}`,
			short:    join(green("main", dirty).Times(2), green("a", dirty)),
			quiet:    map[string]lines{"two": join(green("main", dirty).Times(2), green("main"))},
		},
		"force-habit": {
			fires:    forced.Times(3),
			says:     "Agents or scripts keep using --force, with worktree drop.",
			evidence: `{"agent_driven_runs":3,"forced_runs":3}`,
			short:    forced.Times(2),
			quiet:    map[string]lines{"two": join(forced.Times(2), green("a"))},
		},
		"confirmed-rerun": {
			fires:    join(rerun.Times(2), green("a", `"flags":["confirmed"]`)),
			says:     "The gate keeps being told to run again on work it has seen.",
			evidence: `{"done_runs":3,"reruns":3}`,
			short:    rerun.Times(2),
			quiet: map[string]lines{"the third confirms a landing": join(rerun.Times(2),
				land("a", `"flags":["confirmed"]`))},
		},
		"pre-authorized-landings": {
			fires:    join(granted.Times(2), land("e", `"consent":{"source":"effort-grant"}`), approved.Times(5)),
			says:     "Changes land by grant, without anyone being asked.",
			evidence: `{"granted_landings":3,"landings":8}`,
			short:    join(granted.Times(7), land("a")),
			quiet:    map[string]lines{"two": join(granted.Times(2), approved.Times(6))},
		},
		"grant-suggestion": {
			fires: join(ran("accept", "t#", "refused", `"error":"awaiting_consent"`), approved).Times(12),
			says:  "You keep approving changes that touch only scope docs.", evidence: `{"accepts":12,"landings":12}`,
			short: approved.Times(11),
			quiet: map[string]lines{
				"one has two scopes": join(approved.Times(11), approved.With(`"scopes":["docs","code"]`)),
				"one failed":         join(approved.Times(11), approved.With(`"outcome":"failed"`)),
				"one by grant":       join(approved.Times(11), granted.With(`"scopes":["docs"]`)),
				"granted by now":     approved.With(`"scopes":["granted"]`).Times(12),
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
			fires: join(client("robot").Times(3), client("Claude_Code").Times(2)),
			says:  `The MCP client "robot" is not a known agent.`, evidence: `{"identified_runs":5,"runs":3}`,
			short: join(client("robot").Times(4), green("a")),
			quiet: map[string]lines{"two each": join(client("robot"), green("a", by("custom")),
				client("codex-mcp-client")).Times(2)},
		},
		"cohort-done-thrash": {
			fires: join(red("a", by("claude")).Times(5), codex),
			says:  "The gate failed three times in a row on 1 branch that one agent drove.",
			evidence: `{"claude_branches":1,"claude_thrashing":1,"codex_branches":5,"codex_thrashing":0,
				"other_branches":0}`,
			short: join(red("a", by("claude")).Times(4), codex),
			quiet: map[string]lines{
				"no streak": join(red("t#", by("claude")).Times(5), codex),
				"two agents on a branch": join(red("a", by("claude")).Times(3), red("a", by("codex")),
					green("t#", by("claude")).Times(5), codex),
			},
		},
	}
}
