package detect

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// session is the field that puts a run into a terminal session, which no person is at.
func session(id string) string { return `"driver":{"session":"` + id + `"}` }

func hinted(id string) string { return `"hint_ids":["other","` + id + `"]` }

func tip(id string) lines {
	return ran("desk", "main", "ok", person, `"look":true,"tip_ids":["`+id+`"]`)
}

func adviceCases(t *testing.T) map[string]detectorCase {
	failed, tried := red("a", hinted("try-fix")), ran("test", "a", "ok")
	verbs := expectedVerbs(lines{}.History(t))
	// allVerbsBut has 20 runs at least.
	allVerbsBut := func(dormant ...string) (runs lines) {
		for _, word := range verbs {
			if !slices.Contains(dormant, word) {
				runs = join(runs, ran(word, "a", "ok"))
			}
		}
		return join(runs, green("a").Times(20-len(runs)))
	}
	allButTwo := allVerbsBut("dev", "impact")
	return map[string]detectorCase{
		"hint-follow-through": {
			fires:    join(failed, tried, failed, failed, green("a")),
			says:     "After a failed done, a fix was tried with prepare or test 1 of 3 times.",
			evidence: `{"censored":0,"fired":3,"followed":1,"not_followed":2}`,
			short:    join(failed, tried).Times(2),
			quiet:    map[string]lines{"the last is still open": failed.Times(3)},
		},
		"tip-adoption": {
			fires:    join(tip("worktree-park"), ran("worktree park", "a", "ok")).Times(3),
			says:     "The tip on worktree park was followed by a run of it 3 of 3 times.",
			evidence: `{"censored":0,"fired":3,"followed":3,"not_followed":0}`,
			short:    tip("dev").Times(2),
			quiet: map[string]lines{
				"the last is open": tip("dev").Times(3),
				"no verb of ours":  tip("read-the-map").Times(9),
				"other settings":   join(tip("dev"), ran("dev", "a", "ok", `"epoch":"new"`)).Times(3),
				"a verb runs it":   join(tip("dev"), ran("dev", "a", "ok", `"driver":{"spawned_by":"x"}`)).Times(3),
				"no settings":      tip("dev").With(`"epoch":""`).Times(4),
				"another release":  tip("dev").With(`"writer":"0.#"`).Times(4),
			},
		},
		"dormant-verbs": {
			fires: allButTwo, surplus: len(allButTwo) - 20, says: "No run is on record for dev, impact.",
			evidence: fmt.Sprintf(`{"dormant":2,"runs":%d,"verbs":%d}`, len(allButTwo), len(verbs)),
			short:    green("a").Times(19),
			quiet: map[string]lines{
				"all were run":                  allVerbsBut(),
				"a command stands for its verb": join(allVerbsBut("dev"), ran("dev logs", "a", "ok")),
			},
		},
		"provider-fit": {
			fires:    join(green("a", by("codex")).Times(3), green("a", by("claude")).Times(2)),
			says:     "Codex works here, but [project].agents does not list it.",
			evidence: `{"attributed_runs":5,"runs":3}`,
			short:    join(green("a", by("codex")).Times(4), green("a")),
			quiet: map[string]lines{
				"listed as claude_code": green("a", by("claude")).Times(5),
				"unknown to setup":      green("a", by("amp")).Times(5),
				"two runs":              join(green("a", by("codex")).Times(2), green("a", by("claude")).Times(3)),
			},
		},
	}
}

func TestEpisodesOfHints(t *testing.T) {
	one, other := session("one"), session("other")
	behind, updated := ran("status", "a", "ok", one, hinted("update")), ran("update", "a", "ok", one)
	failed := red("a", hinted("try-fix"))
	idle, edited := ran("status", "main", "ok", one, hinted("start-task")), ran("status", "main", "ok", one, dirty)
	asked := ran("done", "a", "refused", checkpoint("fired", "schema"))
	answered := func(revised string) lines {
		return green("a", `"checkpoints":{"declared":[{"id":"schema","revised":`+revised+`}]}`)
	}
	for _, test := range []struct {
		family, name string
		logbook      lines
		want         episodes
	}{
		{"branch-update", "followed", join(behind, updated), episodes{1, 1, 0}},
		{"branch-update", "given again", join(behind, behind, updated), episodes{2, 1, 1}},
		{"branch-update", "named from main",
			join(behind, updated.With(`"branch":"main","target":"a","target_head":"h"`)), episodes{1, 1, 0}},
		{"branch-update", "given by start", join(start("a", one, hinted("update")), updated), episodes{1, 1, 0}},
		{"branch-update", "someone else updates", join(behind, updated.With(other), behind), episodes{2, 0, 0}},
		{"branch-update", "another task is updated", join(behind, updated.With(`"branch":"b"`)), episodes{1, 0, 0}},
		{"branch-update", "the name is used again", join(behind, start("a", one), behind), episodes{2, 0, 0}},
		{"branch-update", "about another task",
			lines{strings.Replace(behind[0], `"clean":true`, `"clean":null`, 1)}.Times(2), episodes{}},
		{"branch-update", "given in main", behind.With(`"branch":"main"`).Times(2), episodes{}},

		{"red-gate-remedy", "prepare", join(failed, ran("prepare", "a", "failed"), green("a")), episodes{1, 1, 0}},
		{"red-gate-remedy", "another task", join(failed, ran("test", "b", "ok"), green("a")), episodes{1, 0, 1}},
		{"red-gate-remedy", "a person takes over", join(failed, green("a", person), green("a")), episodes{1, 0, 0}},
		{"red-gate-remedy", "no such hint", join(red("a"), green("a")), episodes{}},

		{"main-worktree-first", "followed", join(idle, idle, start("a", one), edited), episodes{1, 1, 0}},
		{"main-worktree-first", "edited", join(idle, edited, edited, start("a", one)), episodes{1, 0, 1}},
		{"main-worktree-first", "dirty already", idle.With(dirty).Times(2), episodes{}},
		{"main-worktree-first", "another session", join(idle, start("a", other)), episodes{1, 0, 0}},

		{"checkpoint-declaration", "revised", join(asked, answered("true")), episodes{1, 1, 0}},
		{"checkpoint-declaration", "unchanged", join(asked, answered("false"), answered("false")), episodes{1, 0, 1}},
		{"checkpoint-declaration", "not recorded", join(asked, answered("null")), episodes{1, 0, 0}},
		{"checkpoint-declaration", "answered unasked",
			green("a", `"checkpoints":{"fired":[{"id":"x"}],"declared":[{"id":"x","revised":false}]}`), episodes{}},
	} {
		var got episodes
		for _, family := range hintFamilies {
			if family.name == test.family {
				got = family.count(test.logbook.History(t))
			}
		}
		if got != test.want {
			t.Errorf("%s, %s: %+v", test.family, test.name, got)
		}
	}
}

func TestATipThatIsPassedOverNamesItsHelp(t *testing.T) {
	for id, want := range map[string]string{"accept-grant": "git discern accept grant -h", "await": ""} {
		_, found := runDetector(t, "tip-adoption", tip(id).Times(4))
		if len(found) != 1 || found[0].Command != want || found[0].Evidence["not_followed"] != 3 {
			t.Errorf("%s: %+v", id, found)
		}
	}
}
