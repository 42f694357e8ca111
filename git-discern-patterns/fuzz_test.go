package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/logtest"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/git-discern-patterns/internal/report"
	"git-discern/git-discern-patterns/internal/view"
	"git-discern/lib/config"
	"git-discern/lib/page"
	"git-discern/lib/verb"
)

func FuzzLogbook(f *testing.F) {
	f.Add(logtest.Join(logtest.Start("a", logtest.By("codex")), logtest.Red("a", logtest.Dirty),
		logtest.Green("a", logtest.Sized(1, 2, 3, 4)), logtest.Land("a", `"consent":{"source":"conversation"}`)).Text())
	f.Add(logtest.Green("a", `"standards":[{"name":"n","direction":"up","limit":1,"value":2}]`,
		`"checkpoints":{"fired":[{"id":"c"}]}`).Text() + "{torn\r\n\n")
	f.Add(logtest.Join(logtest.Ran("desk", "main", "ok", `"look":true,"tip_ids":["dev"]`),
		logtest.Red("a", `"hint_ids":["try-fix","update"],"driver":{"session":"s"}`)).Text())
	f.Fuzz(func(t *testing.T, logbook string) {
		// Repeats give the detectors their evidence.
		const repeats = 12
		once, err := read.Lines(time.Time{}, strings.NewReader(logbook))
		if err != nil {
			t.Fatal(err)
		}
		log, err := read.Lines(time.Time{}, strings.NewReader(strings.Repeat("\n"+logbook, repeats)))
		if err != nil {
			t.Fatal(err)
		}
		if log.Span.Events != repeats*once.Span.Events || log.Unparsed != repeats*once.Unparsed {
			t.Errorf("a line's neighbours change how it reads: %d+%d, and repeated %d+%d",
				once.Span.Events, once.Unparsed, log.Span.Events, log.Unparsed)
		}

		today := history.Project{Trunk: "main", Config: config.Default(), Installed: verb.Installed}
		h := history.New(log, time.Time{}, today)
		d := report.Build(log, h, report.Options{AllFindings: true, Stats: true})
		if _, err := json.Marshal(d); err != nil {
			t.Error(err)
		}
		p, v := page.New(page.Style{Width: 80}), view.Report{Data: d, ListDetectors: true}
		v.Card(p)
		v.Findings(p)
		if strings.ContainsAny(p.String(), "\x1b\r\x00") {
			t.Errorf("a control character got through: %q", p.String())
		}
	})
}
