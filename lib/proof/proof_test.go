package proof

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const proven, other = "1111111111111111111111111111111111111111", "2222222222222222222222222222222222222222"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestInspect(t *testing.T) {
	answer := Answer{ID: "api", Definition: "d", Subject: "s", Conclusion: Unmet, Why: "later"}
	rewrite := func(edit func(string) string) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			content, err := os.ReadFile(path(dir))
			must(t, err)
			must(t, os.WriteFile(path(dir), []byte(edit(string(content))), 0o666))
		}
	}
	replace := func(old, with string) func(*testing.T, string) {
		return rewrite(func(s string) string { return strings.Replace(s, old, with, 1) })
	}
	untouched := func(*testing.T, string) {}
	for name, c := range map[string]struct {
		damage func(t *testing.T, dir string)
		head   string
		dirty  bool
		want   Status
	}{
		"as it passed":    {untouched, proven, false, Honored},
		"edited":          {untouched, proven, true, Dirty},
		"moved and dirty": {untouched, other, true, Stale},
		"no head":         {untouched, "", false, Unavailable},
		"report":          {replace(Strict, Report), proven, false, ReportOnly},
		"withdrawn":       {func(t *testing.T, dir string) { must(t, Withdraw(dir)) }, proven, false, Missing},
		"empty":           {rewrite(func(string) string { return "" }), proven, false, Missing},
		"cut short":       {rewrite(func(s string) string { return s[:len(s)/2] }), proven, false, Missing},
		"a list":          {rewrite(func(string) string { return "[]" }), proven, false, ReadFailed},
		"null":            {rewrite(func(string) string { return "null" }), proven, false, ReadFailed},
		"newer":           {replace(`"version": 1`, `"version": 2`), proven, false, ReadFailed},
		"unknown mode":    {replace(Strict, "lax"), proven, false, ReadFailed},
		"two commits":     {replace(`"`+proven[:12]+`"`, `"`+other[:12]+`"`), proven, false, ReadFailed},
		"huge":            {func(t *testing.T, dir string) { must(t, os.Truncate(path(dir), 2<<30)) }, proven, false, ReadFailed},
		"answers gone":    {func(t *testing.T, dir string) { must(t, WriteAnswers(dir, nil)) }, proven, false, Stale},
		"another reason": {func(t *testing.T, dir string) {
			changed := answer
			changed.Why = "never"
			must(t, WriteAnswers(dir, []Answer{changed}))
		}, proven, false, Stale},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			stored := Record{Head: proven, Mode: Strict, Completion: Completion{At: time.Now()}, Evidence: []Answer{answer}}
			must(t, stored.Store(dir))
			must(t, WriteAnswers(dir, stored.Evidence))
			c.damage(t, dir)
			got := Inspect(dir, c.head, !c.dirty)
			if got.Status != c.want || (got.Proof != nil) != (c.want == Honored || c.want == ReportOnly) {
				t.Fatalf("got %+v, want %s", got, c.want)
			}
			if c.want == Honored && !slices.Equal(got.Record.Unmet(), []string{"api"}) {
				t.Errorf("unmet are %v", got.Record.Unmet())
			}
		})
	}
}
