package logbook

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/lib/config"
)

func recorderIn(stateDir, branch string) *Recorder {
	c := config.Default()
	c.Path = config.FileName
	return NewRecorder(stateDir, c, "test", Run{Verb: "status", Branch: &branch})
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func thisMonth() string { return time.Now().UTC().Format(monthLayout) }

func linesOf(dir, name string) []string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

func TestANewMonthDigestsTheOldest(t *testing.T) {
	r := recorderIn(t.TempDir(), "main")
	for month := range monthsKept {
		write(t, r.dir, time.Date(2000, time.Month(1+month), 1, 0, 0, 0, 0, time.UTC).Format(monthLayout), "")
	}
	write(t, r.dir, "2000-01.jsonl", `{"schema":1,"kind":"verb","verb":"done","outcome":"ok"}
{"schema":1,"kind":"verb","verb":"done","outcome":"partial"}

{"schema":1,"kind":"begin"}
torn`)
	r.End(Ending{Outcome: OK})
	if names, _ := MonthFiles(r.dir); len(names) != monthsKept || names[0] != "2000-02.jsonl" {
		t.Errorf("left %v", names)
	}
	want := `[{"file":"2000-01.jsonl","events":4,"ok":1,"partial":1,"by_verb":{"done":2},"unparsed":1}]`
	if lines := linesOf(r.dir, thisMonth()); len(lines) != 2 || gjson.Get(lines[1], "removed").Raw != want {
		t.Errorf("wrote %q", lines)
	}
}

func TestALineDoesNotFuseWithATornOne(t *testing.T) {
	r := recorderIn(t.TempDir(), "main")
	write(t, r.dir, thisMonth(), `{"schema":1,"ki`)
	r.End(Ending{Outcome: OK})
	if lines := linesOf(r.dir, thisMonth()); len(lines) != 2 || !gjson.Valid(lines[1]) {
		t.Errorf("wrote %q", lines)
	}
}

func TestEpochFile(t *testing.T) {
	r := recorderIn(t.TempDir(), "a.b*")
	var old []string
	for n := range branchesKept {
		old = append(old, fmt.Sprintf(`"b%d":{"stored_at":%d}`, n, n))
	}
	write(t, r.dir, "epoch.json", `{"schema":1,"branches":{`+strings.Join(old, ",")+`}}`)
	r.End(Ending{})
	branches := gjson.Get(linesOf(r.dir, "epoch.json")[0], "branches").Map()
	if len(branches) != branchesKept || branches["b0"].Exists() || !branches["a.b*"].Exists() {
		t.Errorf("the new branch did not replace the oldest: %d branches", len(branches))
	}

	const newer = `{"schema":2}`
	write(t, r.dir, "epoch.json", newer)
	if r.End(Ending{}); linesOf(r.dir, "epoch.json")[0] != newer {
		t.Error("a file of a newer schema was overwritten")
	}
}

func TestEachLineSkipsOnlyTheOversized(t *testing.T) {
	var got []int
	content := "\ufeffa\r\n \n" + strings.Repeat("x", 3*maxLineSize) + "\n" + strings.Repeat("x", maxLineSize) + "\nend"
	if err := EachLine(strings.NewReader(content), func(line []byte) { got = append(got, len(line)) }); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got, []int{1, 0, maxLineSize, 3}) {
		t.Errorf("got lines of %v bytes", got)
	}
}

func TestEnvironmentSignals(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		want string
	}{
		{map[string]string{"CLAUDE_CODE_IS_COWORK": "1", "GEMINI_CLI": ""}, ""},
		{map[string]string{"CLAUDECODE": "1", "AI_AGENT": "claude-code_2"}, "claude[CLAUDECODE AI_AGENT]"},
		{map[string]string{"CLAUDECODE": "1", "CLAUDE_CODE_IS_COWORK": "1"}, "cowork[CLAUDECODE CLAUDE_CODE_IS_COWORK]"},
		{map[string]string{"CURSOR_AGENT": "1", "AI_AGENT": "mine"}, "cursor[CURSOR_AGENT]custom[AI_AGENT]"},
		{map[string]string{"AI_AGENT": "github-copilot-cli"}, "copilot[AI_AGENT]"},
		{map[string]string{"AI_AGENT": "github_copilot_vscode_agent", "COPILOT_AGENT": "1"}, "copilot[COPILOT_AGENT AI_AGENT]"},
	} {
		got := ""
		for _, signal := range environmentSignals(func(name string) string { return c.env[name] }) {
			got += fmt.Sprint(signal.Agent, signal.Markers)
		}
		if got != c.want {
			t.Errorf("%v: got %s, want %s", c.env, got, c.want)
		}
	}
}
