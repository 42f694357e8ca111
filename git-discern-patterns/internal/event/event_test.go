package event_test

import (
	"strings"
	"testing"

	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/logtest"
)

func TestALineWithAnInvalidFieldIsSkipped(t *testing.T) {
	validation := func(part string) string { return `"validation":{"version":1,` + part + `}` }
	for field, valid := range map[string]bool{
		`"change":"large"`:                                     false,
		logtest.Sized(1, -1, 0, 1):                             false,
		`"change":{"insertions":9000000000}`:                   false,
		`"consent":[]`:                                         false,
		`"landing":{"trunk_landed":"yes"}`:                     false,
		`"checkpoints":{"fired":"schema"}`:                     false,
		`"scopes":"docs"`:                                      false,
		`"standards":[{"value":1e308}]`:                        false,
		`"validation":{"version":2}`:                           false,
		`"change":{"files":1.5}`:                               false,
		`"change":{"files":"1"}`:                               false,
		validation(`"state":{"complete":1}`):                   false,
		validation(`"state":{"counts":{"tracked_paths":"0"}}`): false,
		validation(`"execution":{"jobs":[7]}`):                 false,
		validation(`"state":[]`):                               false,
		validation(`"state":null`):                             true,
		`"hint_ids":"update"`:                                  false,
		`"hint_ids":["update",1]`:                              false,
		`"tip_ids":[{}]`:                                       false,
		`"kind":"pin"`:                                         false,
		`"merges":{"version":1,"attempts":7}`:                  true,
		`"change":null,"from_the_future":[1,{}]`:               true,
	} {
		line := strings.TrimSpace(logtest.Green("a", field).Text())
		if ok := event.NewParser().Parse([]byte(line)) != nil; ok != valid {
			t.Errorf("%s: read is %v", field, ok)
		}
	}
}

// The parser remembers what earlier lines held, in a buffer that the next line overwrites.
func TestALineTakesNothingFromTheOneBefore(t *testing.T) {
	parser, buffer := event.NewParser(), make([]byte, 0, 4096)
	keep := func(lines logtest.Lines) *event.Event {
		if parser.Parse(append(buffer[:0], strings.TrimSpace(lines.Text())...)) == nil {
			t.Fatalf("unreadable: %s", lines)
		}
		return parser.Keep()
	}
	const landed = `"landing":{"trunk_landed":true}`
	first := keep(logtest.Land("a", landed, logtest.Validated("passed"), `"scopes":["docs"],"hint_ids":["update"]`))
	second := keep(logtest.Land("b", landed, logtest.Validated("passed", "after-fix-build", "other"), `"head":"x"`))
	second.Landing.TrunkLanded = false

	if first.Branch != "a" || first.Head != "h" || !first.Landed() || first.Scopes[0] != "docs" ||
		first.Validation.TestJobs[0].Context().Capture != "after-fix-build" || !first.Advised(event.AdviceUpdate) {
		t.Errorf("the first is %+v %+v", first.Entry, first.Details)
	}
	if second.Branch != "b" || second.Head != "x" || second.Scopes != nil || second.Advised(event.AdviceUpdate) {
		t.Errorf("the second is %+v %+v", second.Entry, second.Details)
	}
}

func TestARunFromTheDeskIsAPersons(t *testing.T) {
	h := logtest.Green("a", logtest.By("cursor"), `"surface":"desk"`).History(t)
	if run := h.Runs[0]; !run.ByPerson || run.Agent != "" || len(h.Unattended) > 0 {
		t.Errorf("%+v", run)
	}
}

func TestWhoIsBehindARun(t *testing.T) {
	signal := func(agent, source string) string { return `{"agent":"` + agent + `","source":"` + source + `"}` }
	codex := signal("codex", "process-environment")
	for driver, want := range map[string]string{
		`"agent_signals":[` + codex + `,` + signal("devin", "host-filesystem") + `]`:                      "codex",
		`"agent_signals":[` + codex + `,` + signal("claude", "process-environment") + `]`:                 "",
		`"agent_signals":[` + codex + `],"spawned_by":"x"`:                                                "",
		`"mcp_client":{"name":"gemini-cli-mcp-client"}`:                                                   "gemini",
		`"agent_signals":[` + codex + `],"mcp_client":{"name":"cursor-vscode"}`:                           "",
		`"agent_signals":[` + signal("amp", "mcp-client") + `],"mcp_client":{"name":"unknown"}`:           "amp",
		`"agent_signals":[` + signal("amp", "mcp-client") + `],"mcp_client":{"title":"GitHub _ Copilot"}`: "copilot",
	} {
		if got := logtest.Green("a", `"driver":{`+driver+`}`).History(t).Runs[0].Agent; got != want {
			t.Errorf("%s: %q", driver, got)
		}
	}
}
