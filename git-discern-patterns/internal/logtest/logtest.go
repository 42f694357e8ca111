// Package logtest writes small logbooks for the tests of the other packages.
package logtest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/lib/config"
)

// Lines are the fields of logbook lines. A field given twice takes its last value.
type Lines []string

// Join puts logbooks one after another.
func Join(parts ...Lines) Lines { return slices.Concat(parts...) }

// Ran is one run, clean and a second long unless fields say otherwise.
func Ran(verb, branch, outcome string, fields ...string) Lines {
	const usual = `"duration_ms":1000,"head":"h","epoch":"e","clean":true`
	run := fmt.Sprintf(`"kind":"verb","verb":%q,"branch":%q,"outcome":%q`, verb, branch, outcome)
	return Lines{run}.With(usual).With(fields...)
}

// Green is a pass of the gate.
func Green(branch string, fields ...string) Lines { return Ran("done", branch, "ok", fields...) }

// Red is a run of the gate whose test job failed.
func Red(branch string, fields ...string) Lines {
	return Ran("done", branch, "failed", Steps("test failed")).With(fields...)
}

// Start is the start of a task.
func Start(branch string, fields ...string) Lines {
	return Ran("start", "main", "ok", `"target":"`+branch+`"`).With(fields...)
}

// Land is the landing of a task.
func Land(branch string, fields ...string) Lines { return Ran("accept", branch, "ok", fields...) }

// With adds fields to every line.
func (l Lines) With(fields ...string) Lines {
	return list.Map(l, func(line string) string { return strings.Join(append([]string{line}, fields...), ",") })
}

// Times repeats the lines, with the round's number in place of each #.
func (l Lines) Times(n int) (all Lines) {
	for round := range n {
		for _, line := range l {
			all = append(all, strings.ReplaceAll(line, "#", fmt.Sprint(round)))
		}
	}
	return all
}

// Fields for a run on uncommitted work, and for one that a person typed.
const (
	Dirty  = `"clean":false`
	Person = `"driver":{"tty":true}`
)

// By is the field that names an agent.
func By(agent string) string {
	return `"driver":{"agent_signals":[{"agent":"` + agent + `","source":"process-environment"}]}`
}

// On dates a line, by a time in 2026 such as 03-01T09:30.
func On(moment string) string { return `"at":"2026-` + moment + `:00.000Z"` }

// Sized is the field that gives the size of a change.
func Sized(files, insertions, deletions, commits int) string {
	return fmt.Sprintf(`"change":{"files":%d,"insertions":%d,"deletions":%d,"commits":%d}`, files, insertions,
		deletions, commits)
}

// Steps takes jobs as "LABEL OUTCOME [SECONDS [GROUP]]".
func Steps(jobs ...string) string {
	return `"steps":[` + strings.Join(list.Map(jobs, func(job string) string {
		var label, outcome, group string
		var seconds float64
		_, _ = fmt.Sscan(job, &label, &outcome, &seconds, &group)
		return fmt.Sprintf(`{"kind":"job","label":%q,"outcome":%q,"duration_s":%v,"group":%q}`, label, outcome,
			seconds, group)
	}), ",") + `]`
}

// Validated is complete evidence of one test job, after the given replacements.
func Validated(outcome string, replacements ...string) string {
	return strings.NewReplacer(replacements...).Replace(`"validation":{"version":1,` +
		`"state":{"complete":true,"capture":"after-fix-build","digest":"tree",` +
		`"counts":{"tracked_paths":0,"untracked_paths":0}},` +
		`"execution":{"complete":true,"mode":"full-gate","writer":"1",` +
		`"config_digest":"settings","setup_digest":"machine",` +
		`"jobs":[{"id":"unit","stage":"test","definition_digest":"command",` +
		`"outcome":"` + outcome + `","concurrent_siblings":false}]}}`)
}

// Measured is the field that holds one reading of a standard.
func Measured(name, direction string, value, limit float64, fields ...string) string {
	reading := fmt.Sprintf(`"name":%q,"direction":%q,"value":%v,"limit":%v`, name, direction, value, limit)
	return `"standards":[{` + Lines{reading}.With(fields...)[0] + `}]`
}

// Checkpoint is the field that puts a checkpoint on a list, such as "fired".
func Checkpoint(list, id string) string {
	return fmt.Sprintf(`"checkpoints":{%q:[{"id":%q}]}`, list, id)
}

// Text makes a logbook whose undated lines are a minute apart on 1 March 2026.
func (l Lines) Text() string {
	var out strings.Builder
	for i, line := range l {
		at := time.Date(2026, 3, 1, 0, i, 0, 0, time.UTC)
		fmt.Fprintf(&out, `{"schema":1,"at":%q,%s}`+"\n", at.Format(time.RFC3339), line)
	}
	return out.String()
}

// History reads the lines in a project with a checkpoint, a standard, two scopes, a grant
// and the agent Claude Code. Every verb but await is installed.
func (l Lines) History(t *testing.T) *history.History {
	t.Helper()
	log, err := read.Lines(time.Time{}, strings.NewReader(l.Text()))
	if err != nil || log.Unparsed > 0 {
		t.Fatalf("some lines are unreadable: %+v, %v", log, err)
	}
	settings := &config.Config{
		Checkpoints: []config.Checkpoint{{Name: "schema"}},
		Standards:   []config.Standard{{Name: "cover"}},
		Scopes:      []config.Scope{{Name: "docs", Neutral: true}, {Name: "code"}},
	}
	settings.Acceptance.PreAuthorized = []string{"granted"}
	settings.Path, settings.AgentNames = "discern.toml", []string{"claude_code"}
	installed := func(verb string) bool { return verb != "await" }
	return history.New(log, time.Time{}, history.Project{Trunk: "main", Config: settings, Installed: installed})
}

// WantJSON ignores the white space in want.
func WantJSON(t *testing.T, value any, want string) {
	t.Helper()
	got, err := json.Marshal(value)
	bare := strings.NewReplacer(" ", "", "\n", "", "\t", "").Replace
	if err != nil || bare(string(got)) != bare(want) {
		t.Errorf("got  %s\nwant %s (%v)", got, bare(want), err)
	}
}

// Readings are passes that measure the standard cover, each fit to pin.
func Readings(direction string, limit float64, values ...float64) (all Lines) {
	for _, value := range values {
		all = Join(all, Green("a", Measured("cover", direction, value, limit, `"pin_eligible":true`)))
	}
	return all
}
