package main

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/page"
)

func FuzzLogbook(f *testing.F) {
	f.Add(join(start("a", by("codex")), red("a", dirty), green("a", sized(1, 2, 3, 4)), land("a", `"consent":{"source":"conversation"}`)).text())
	f.Add(green("a", `"standards":[{"name":"n","direction":"up","limit":1,"value":2}]`, `"checkpoints":{"fired":[{"id":"c"}]}`).text() + "{torn\r\n\n")
	f.Fuzz(func(t *testing.T, logbook string) {
		// Repeats give the detectors their evidence.
		const repeats = 12
		once, c := newContents(), newContents()
		for read, content := range map[*contents]io.Reader{once: strings.NewReader(logbook), c: strings.NewReader(strings.Repeat("\n"+logbook, repeats))} {
			if err := read.read(content, time.Time{}); err != nil {
				t.Fatal(err)
			}
		}
		if c.events != repeats*once.events || c.unparsed != repeats*once.unparsed {
			t.Errorf("a line's neighbours change how it reads: %d+%d, and repeated %d+%d", once.events, once.unparsed, c.events, c.unparsed)
		}

		h := newHistory(c, time.Time{}, "main", config.Default())
		d := data{Population: countPopulation(h), Stats: countStats(h)}
		d.detect(h, true)
		if _, err := json.Marshal(d); err != nil {
			t.Error(err)
		}
		p, v := page.New(page.Style{Width: 80}), view{data: &d, all: true, actions: len(h.actions)}
		v.card(p)
		if v.findings(p); strings.ContainsAny(p.String(), "\x1b\r\x00") {
			t.Errorf("a control character got through: %q", p.String())
		}
	})
}
