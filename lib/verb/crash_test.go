package verb

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"git-discern/lib/config"
	"git-discern/lib/logbook"
)

func TestACrashInAnyGoroutineLeavesAReport(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	only := func(pattern string) (path, content string) {
		matches, _ := filepath.Glob(filepath.Join(dir, pattern))
		if len(matches) != 1 {
			t.Fatalf("%s matches %v", pattern, matches)
		}
		bytes, _ := os.ReadFile(matches[0])
		return matches[0], string(bytes)
	}

	var stdout, stderr strings.Builder
	exit := New("demo", "").run([]string{"--json"}, &stdout, &stderr, func(call *Call) (Report, error) {
		c := config.Default()
		c.Path = config.FileName
		call.recorder = logbook.NewRecorder(dir, c, Version, logbook.Run{})
		Together(func() {}, func() { panic("private detail") })
		return Report{}, nil
	})

	path, report := only("git-discern-crash-*")
	answer := gjson.Parse(stdout.String())
	if exit != 70 || answer.Get("error").Str != "internal_error" || !strings.Contains(answer.Get("hints.0").Str, path) {
		t.Errorf("exit %d with %s", exit, answer)
	}
	if !strings.Contains(report, "private detail") || !strings.Contains(report, "crash_test.go") || strings.Contains(stdout.String()+stderr.String(), "goroutine") {
		t.Errorf("the stack belongs in the report alone:\n%s", report)
	}
	if _, line := only("logbook/*.jsonl"); !strings.HasPrefix(gjson.Get(line, "crash.frame").Str, "crash_test.go:") || strings.Contains(line, "private") {
		t.Errorf("logged %s", line)
	}
}
