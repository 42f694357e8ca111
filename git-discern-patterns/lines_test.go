package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"git-discern/lib/config"
)

// lines are the fields of logbook lines. A field given twice takes its last value.
type lines []string

func join(parts ...lines) lines { return slices.Concat(parts...) }

func ran(verb, branch, outcome string, fields ...string) lines {
	return lines{fmt.Sprintf(`"kind":"verb","verb":%q,"branch":%q,"outcome":%q,"duration_ms":1000,"head":"h","epoch":"e","clean":true`, verb, branch, outcome)}.with(fields...)
}

func green(branch string, fields ...string) lines { return ran("done", branch, "ok", fields...) }

func red(branch string, fields ...string) lines {
	return ran("done", branch, "failed", steps("test failed")).with(fields...)
}

func start(branch string, fields ...string) lines {
	return ran("start", "main", "ok", `"target":"`+branch+`"`).with(fields...)
}

func land(branch string, fields ...string) lines { return ran("accept", branch, "ok", fields...) }

func (l lines) with(fields ...string) lines {
	return collect(l, func(line string) string { return strings.Join(append([]string{line}, fields...), ",") })
}

// times repeats the lines, with the round's number in place of each #.
func (l lines) times(n int) (all lines) {
	for round := range n {
		for _, line := range l {
			all = append(all, strings.ReplaceAll(line, "#", fmt.Sprint(round)))
		}
	}
	return all
}

const (
	dirty  = `"clean":false`
	person = `"driver":{"tty":true}`
)

func by(agent string) string {
	return `"driver":{"agent_signals":[{"agent":"` + agent + `","source":"process-environment"}]}`
}

// on dates a line, by a time in 2026 such as 03-01T09:30.
func on(moment string) string { return `"at":"2026-` + moment + `:00.000Z"` }

func sized(files, insertions, deletions, commits int) string {
	return fmt.Sprintf(`"change":{"files":%d,"insertions":%d,"deletions":%d,"commits":%d}`, files, insertions, deletions, commits)
}

// steps takes jobs as "LABEL OUTCOME [SECONDS [GROUP]]".
func steps(jobs ...string) string {
	return `"steps":[` + strings.Join(collect(jobs, func(job string) string {
		var label, outcome, group string
		var seconds float64
		_, _ = fmt.Sscan(job, &label, &outcome, &seconds, &group)
		return fmt.Sprintf(`{"kind":"job","label":%q,"outcome":%q,"duration_s":%v,"group":%q}`, label, outcome, seconds, group)
	}), ",") + `]`
}

// validated is complete evidence of one test job, after the given replacements.
func validated(outcome string, replacements ...string) string {
	return strings.NewReplacer(replacements...).Replace(`"validation":{"version":1,` +
		`"state":{"complete":true,"capture":"after-fix-build","digest":"tree","counts":{"tracked_paths":0,"untracked_paths":0}},` +
		`"execution":{"complete":true,"mode":"full-gate","writer":"1","config_digest":"settings","setup_digest":"machine",` +
		`"jobs":[{"id":"unit","stage":"test","definition_digest":"command","outcome":"` + outcome + `","concurrent_siblings":false}]}}`)
}

func measured(name, direction string, value, limit float64, fields ...string) string {
	return `"standards":[{` + lines{fmt.Sprintf(`"name":%q,"direction":%q,"value":%v,"limit":%v`, name, direction, value, limit)}.with(fields...)[0] + `}]`
}

func checkpoint(list, id string) string {
	return fmt.Sprintf(`"checkpoints":{%q:[{"id":%q}]}`, list, id)
}

// text makes a logbook whose undated lines are a minute apart on 1 March 2026.
func (l lines) text() string {
	var text strings.Builder
	for i, line := range l {
		at := time.Date(2026, 3, 1, 0, i, 0, 0, time.UTC)
		fmt.Fprintf(&text, `{"schema":1,"at":%q,%s}`+"\n", at.Format(time.RFC3339), line)
	}
	return text.String()
}

func (l lines) history(t *testing.T) *history {
	t.Helper()
	c := newContents()
	if err := c.read(strings.NewReader(l.text()), time.Time{}); err != nil || c.unparsed > 0 {
		t.Fatalf("%d lines are unreadable: %v", c.unparsed, err)
	}
	settings := &config.Config{
		Checkpoints: []config.Checkpoint{{Name: "schema"}},
		Scopes:      []config.Scope{{Name: "docs", Neutral: true}, {Name: "code"}},
	}
	settings.Acceptance.PreAuthorized = []string{"granted"}
	return newHistory(c, time.Time{}, "main", settings)
}

// wantJSON ignores the white space in want.
func wantJSON(t *testing.T, value any, want string) {
	t.Helper()
	got, err := json.Marshal(value)
	bare := strings.NewReplacer(" ", "", "\n", "", "\t", "").Replace
	if err != nil || bare(string(got)) != bare(want) {
		t.Errorf("got  %s\nwant %s (%v)", got, bare(want), err)
	}
}
