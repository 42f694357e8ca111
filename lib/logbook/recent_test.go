package logbook

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"git-discern/lib/lock"
)

var noon = time.Date(2026, 7, 1, 12, 0, 0, 0, time.UTC)

func line(minute int, fields string) string {
	return fmt.Sprintf(`{"schema":1,"at":%q,%s}`+"\n", noon.Add(time.Duration(minute)*time.Minute).Format(time.RFC3339), fields)
}

func began(minute int, id, verb, more string) string {
	return line(minute, fmt.Sprintf(`"kind":"begin","invocation":%q,"verb":%q,"branch":"a"%s`, id, verb, more))
}

// ended is an ok run of one second on branch a, unless more says otherwise.
func ended(minute int, id, verb, more string) string {
	return line(minute, fmt.Sprintf(`"kind":"verb","invocation":%q,"verb":%q,"branch":"a","outcome":"ok","duration_ms":1000%s`, id, verb, more))
}

func recentOf(t *testing.T, lines ...string) Recent {
	stateDir := t.TempDir()
	write(t, Dir(stateDir), "2026-07.jsonl", strings.Join(lines, ""))
	return ReadRecent(stateDir)
}

func TestParseRejects(t *testing.T) {
	var parser Parser
	for _, more := range []string{
		`,"schema":2`, `,"schema":"1"`, `,"kind":"other"`, `,"at":"noon"`, `,"at":5`, `,"outcome":"fine"`, `,"verb":""`, `,"branch":7`,
		`,"duration_ms":"9"`, `,"duration_ms":-1`, `,"duration_ms":1e999`, `,"clean":"yes"`, `,"driver":[]`, `,"driver":{"ci":1}`,
		`,"driver":{"agent_signals":{}}`, `,"steps":{}`, `,"steps":[1]`, `,"steps":[{"duration_s":"1"}]`, `,"flags":[1]`, `,`, `}{"a":1`,
	} {
		// The second time, what the parser remembers must not let it through.
		for range 2 {
			if _, ok := parser.Parse([]byte(ended(0, "u", "done", more))); ok {
				t.Errorf("read a line with %s", more)
			}
		}
	}
	if _, ok := parser.Parse([]byte(ended(0, "u", "done", `,"head":null,"driver":{"later":1},"later":[{}]`))); !ok {
		t.Error("rejected nulls and unknown fields")
	}
}

func TestEntriesOutliveTheirLine(t *testing.T) {
	buffer := []byte(ended(0, "u", "done", `,"head":"h","flags":["f"],"steps":[{"label":"l"}],"driver":{"session":"s","spawned_by":"p"}`))
	e, _ := new(Parser).Parse(buffer)
	clear(buffer)
	if got := e.Invocation + e.Verb + e.Head + e.Flags[0] + e.Steps[0].Label + e.Driver.Session + e.Driver.SpawnedBy; got != "udonehflsp" {
		t.Errorf("got %q", got)
	}
}

func TestWindow(t *testing.T) {
	look, action := ended(1, "l", "status", ""), ended(0, "u", "done", "")
	for name, c := range map[string]struct {
		content string
		want    int
	}{
		"holds 200":                {strings.Repeat(action, 300), 200},
		"is not used up by looks":  {action + strings.Repeat(look, 3000), 1},
		"ends after a MiB":         {action + strings.Repeat(look, windowBytes/len(look)+1), 0},
		"knows a look with spaces": {strings.ReplaceAll(look, `":`, `": `), 0},
		"minds only its own verb":  {line(0, `"kind":"pin","later":{"verb":"status"}`), 1},
		"skips what is unreadable": {"\ufeff" + strings.ReplaceAll(action, "\n", "\r\n") + "\n\x00junk\n" + action + `{"schema":1,"a`, 2},
	} {
		if got := len(recentOf(t, c.content).Entries); got != c.want {
			t.Errorf("the window %s: %d entries, want %d", name, got, c.want)
		}
	}
}

func TestWindowSpansMonthsInOrderOfTime(t *testing.T) {
	stateDir := t.TempDir()
	write(t, Dir(stateDir), "2026-06.jsonl", ended(0, "1", "done", ""))
	write(t, Dir(stateDir), "2026-07.jsonl", ended(2, "3", "done", "")+ended(1, "2", "done", "")+ended(2, "4", "done", ""))
	order := ""
	for _, entry := range ReadRecent(stateDir).Entries {
		order += entry.Invocation
	}
	if order != "1234" {
		t.Errorf("got %s", order)
	}
}

func TestBackwardIsForwardReversed(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		var content strings.Builder
		for i, size := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 500, blockSize - 2, blockSize - 1, blockSize, 3 * blockSize}), 0, 8).Draw(rt, "sizes") {
			content.WriteString(strings.Repeat(string(rune('a'+i)), size) + "\n")
		}
		content.WriteString(rapid.SampledFrom([]string{"", "torn"}).Draw(rt, "end"))
		write(t, dir, "lines", content.String())
		var got []string
		eachLineBackward(filepath.Join(dir, "lines"), windowBytes, func(line []byte) bool {
			got = append(got, string(line))
			return true
		})
		if slices.Reverse(got); !slices.Equal(got, slices.Collect(strings.Lines(content.String()))) {
			rt.Errorf("got %d other lines", len(got))
		}
	})
}

func TestActivity(t *testing.T) {
	const checkout, child = `,"lock_boundary":"checkout"`, `,"driver":{"spawned_by":"live"}`
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"looks and previews are nothing": {[]string{ended(0, "1", "done", ""), ended(1, "2", "status", ""), ended(2, "3", "update", `,"dry_run":true`)}, "12:00 last=1"},
		"other branches are nothing":     {[]string{ended(0, "1", "done", `,"branch":"b"`)}, "00:00"},
		"a start forgets the old branch": {[]string{ended(0, "1", "done", ""), ended(5, "2", "start", `,"branch":"main","target":"a"`)}, "12:05"},
		"a live run, however old":        {[]string{began(-9000, "live", "done", "")}, "06:00 running=live"},
		"a parent stands for its child":  {[]string{began(0, "live", "accept", ""), began(1, "2", "done", child)}, "12:01 running=live"},
		"a killed run":                   {[]string{began(0, "dead", "done", ""), ended(1, "2", "done", `,"outcome":"refused"`)}, "12:01 last=2 interrupted=dead"},
		"a killed run, done again":       {[]string{began(0, "dead", "done", ""), ended(1, "2", "done", "")}, "12:01 last=2"},
		"untraced, nothing typical":      {[]string{began(-600, "1", "done", "")}, "02:00 running=1"},
		"untraced and overdue":           {[]string{ended(-700, "0", "done", ""), began(-600, "1", "done", "")}, "02:00 last=0"},
		"untraced, its lock taken":       {[]string{began(0, "1", "done", checkout), ended(1, "2", "update", checkout)}, "12:01 last=2"},
		"untraced, its child ended":      {[]string{began(0, "1", "done", checkout), ended(1, "2", "test", checkout+`,"driver":{"spawned_by":"1"}`)}, "12:01 last=2 running=1"},
	} {
		recent := recentOf(t, c.lines...)
		write(t, runsDir(recent.stateDir), "dead", "")
		held, err := lock.Try(filepath.Join(runsDir(recent.stateDir), "live"), "")
		if err != nil {
			t.Fatal(err)
		}
		activity := recent.Activity("a", noon.Add(10*time.Minute))
		held.Release()
		got := activity.At.Format("15:04")
		for i, entry := range []*Entry{activity.LastAction, activity.Running, activity.Interrupted} {
			if entry != nil {
				got += []string{" last=", " running=", " interrupted="}[i] + entry.Invocation
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTypical(t *testing.T) {
	recent := recentOf(t,
		ended(0, "1", "done", `,"epoch":"old","duration_ms":90000,"steps":[{"label":"test","outcome":"ok","duration_s":80}]`),
		ended(1, "2", "done", `,"epoch":"new","duration_ms":9000,"waited_ms":5000,"steps":[{"label":"test","outcome":"ok","duration_s":1.5}]`),
		ended(2, "3", "done", `,"epoch":"new","duration_ms":2000,"outcome":"failed","steps":[{"label":"test","outcome":"cancelled","duration_s":1}]`),
		ended(3, "4", "done", `,"epoch":"new","duration_ms":5,"gate_ran":false`),
	)
	for epoch, want := range map[string]time.Duration{"old": 90 * time.Second, "new": 3 * time.Second, "": 3 * time.Second, "unseen": 4 * time.Second} {
		if got, _ := recent.Typical("done", epoch); got != want {
			t.Errorf("under %q: %v, want %v", epoch, got, want)
		}
	}
	if got, _ := recent.TypicalJob("test"); got != 1500*time.Millisecond {
		t.Errorf("the job takes %v", got)
	}
	if _, known := recent.TypicalJob("lint"); known {
		t.Error("a job that never ran has a typical time")
	}
}

func BenchmarkReadRecent(b *testing.B) {
	const driver = `,"surface":"cli","driver":{"session":"cli:1","json":true,"markdown":false,"tty":false,"ci":false},"head":"1a2b3c4","hint_ids":[],"epoch":"0badf00d"`
	for _, verb := range []string{"status", "done"} {
		stateDir := b.TempDir()
		_ = os.Mkdir(Dir(stateDir), 0o777)
		_ = os.WriteFile(filepath.Join(Dir(stateDir), "2026-07.jsonl"), []byte(strings.Repeat(ended(0, "u", verb, driver), 9000)), 0o666)
		b.Run(verb, func(b *testing.B) {
			for b.Loop() {
				ReadRecent(stateDir)
			}
		})
	}
}
