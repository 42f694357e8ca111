package report

import (
	"fmt"
	"strings"
	"testing"

	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/logtest"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/lib/finding"
)

func TestAReportKeepsEachDetectorsStrongestThree(t *testing.T) {
	red := logtest.Red
	h := logtest.Join(red("a").Times(3), red("b").Times(6), red("c").Times(4), red("d").Times(5)).History(t)
	for all, want := range map[bool]string{false: "b d c of 4", true: "b d c a of 0"} {
		d := Build(new(read.Logbook), h, Options{AllFindings: all})
		subjects := list.Map(d.Findings, func(f finding.Finding) string { return f.Subject })
		if got := fmt.Sprint(strings.Join(subjects, " "), " of ", d.FindingsTotal); got != want {
			t.Errorf("with all=%v: %s", all, got)
		}
	}
}

func TestACommandIsAdvisedOnlyIfItsVerbIsInstalled(t *testing.T) {
	h := logtest.Readings("up", 70, 71, 72, 73, 74, 75).History(t)
	for installed, want := range map[string]string{"gate": "git discern standards --pin -- cover", "status": ""} {
		h.Installed = func(verb string) bool { return verb == installed }
		d := Build(new(read.Logbook), h, Options{})
		if len(d.Findings) != 1 || d.Findings[0].Command != want {
			t.Errorf("with only %s: %+v", installed, d.Findings)
		}
	}
}
