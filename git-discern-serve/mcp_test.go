package main

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

func TestDeclarations(t *testing.T) {
	w := newWorld(t, "")
	a := w.connect(w.shop)
	declared := a.declared
	want(t, declared,
		`#(annotations.readOnlyHint==true)#.name`,
		`["discern_await","discern_diff","discern_doctor","discern_identity","discern_impact","discern_patterns","discern_progress","discern_status","discern_worktree_trunk"]`,
		`#(annotations.destructiveHint==true)#.name`, `["discern_accept","discern_done","discern_prepare","discern_update"]`,
		`#(annotations.readOnlyHint==false)#|#(annotations.destructiveHint==false)#.name`, `["discern_dev","discern_start","discern_test"]`,
		`#(inputSchema.properties.path.type=="string")#|#(inputSchema.additionalProperties==false)#|#`, "16",
		`#(name=="discern_worktree_trunk").outputSchema.then.properties.data.properties.standing.type`, "string",
		`#(name=="discern_accept").inputSchema.properties.@keys`, `["action","confirmed","dry_run","path","target","variance"]`,
	)
	contains(t, declared.Get(`#(name=="discern_accept").description`).Str, "only your word that the owner said yes")

	for _, action := range []string{"grant", "emergency", "--confirmed"} {
		want(t, a.call("accept", arguments{"action": action}).envelope, "message", "action must be one of land, queue")
	}
	for _, name := range []string{"drop", "grant", "seal", "reset", "emergency", "publish", "trust"} {
		_, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: "discern_" + name})
		if failure, ok := errors.AsType[*jsonrpc.Error](err); !ok || failure.Code != jsonrpc.CodeInvalidParams {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A verb logs a run only if it could parse the command line, and names the flags that it found there.
func TestEveryToolAndInput(t *testing.T) {
	for _, tool := range tools {
		t.Run(tool.mcpName(), func(t *testing.T) {
			w := newWorld(t, "[jobs]\ntest = 'true'")
			w.sh("commit docs a")
			a := w.connect(w.docs)
			expected := 0
			try := func(given arguments, flag string) reply {
				got := a.send(&mcp.CallToolParams{Name: tool.mcpName(), Arguments: given})
				logged := slices.DeleteFunc(w.logged(), func(run gjson.Result) bool { return run.Get("driver.spawned_by").Exists() })
				if expected++; len(logged) != expected {
					t.Fatalf("after %v, %d runs are logged, want %d\n%s", given, len(logged), expected, got.summary)
				}
				flags := logged[expected-1].Get("flags")
				if tool == awaitTool && flag != "timeout" {
					flags = flags.Get(`#(!="timeout")#`)
				}
				want(t, flags, "0", flag, "1", "")
				want(t, logged[expected-1], "surface", "mcp", "verb", got.envelope.Get("verb").Str)
				if got.summary == "" {
					t.Errorf("%v has no summary", given)
				}
				return got
			}
			plain := try(nil, "").envelope
			if want(t, plain, "verb", tool.name); !slices.Contains([]string{"accept", "doctor", "await", "dev"}, tool.name) {
				want(t, plain, "ok", "true")
			}
			for _, in := range tool.inputs {
				for _, sample := range in.samples() {
					given := arguments{"path": w.docs, in.name: sample}
					if tool == awaitTool {
						given["timeout"] = 0
					}
					switch {
					case in.name == dryRunInput.name:
						want(t, try(given, "").envelope, "dry_run", "true")
					case in.kind == operand || in.kind == pathsAfterDot || in.kind == commandChoice:
						try(given, "")
					case in.kind == flagChoice:
						try(given, sample.(string))
					default:
						try(given, strings.ReplaceAll(in.name, "_", "-"))
					}
				}
			}
		})
	}
}

func TestAgreesWithTheCommandLine(t *testing.T) {
	w := newWorld(t, "")
	w.sh("commit docs a")
	a := w.connect(w.docs)
	for _, c := range []struct {
		tool  string
		given arguments
		words string
	}{
		{"status", arguments{"local": true, "verbose": false, "path": nil}, "status --local"},
		{"status", arguments{"local": true, "all": true}, "status --local --all"},
		{"identity", arguments{"field": "env"}, "identity --env"},
		{"worktree_trunk", nil, "worktree trunk"},
		{"impact", nil, "impact"},
		{"diff", arguments{"stat": true}, "diff --stat"},
		{"progress", arguments{"handle": "--help"}, "progress -- --help"},
		{"accept", nil, "accept"},
	} {
		got := a.call(c.tool, c.given)
		printed := func(option string) string {
			words, operand, _ := strings.Cut(c.words, " -- ")
			return w.sh("git -C docs discern " + words + " " + option + " -- " + operand + " || :")
		}
		document := printed("--json")
		passedOn, _ := sjson.Delete(got.envelope.Raw, "reminder")
		if strings.Count(document, "\n") != 1 || asJSON(gjson.Parse(document).Value()).Raw != passedOn {
			t.Errorf("%s --json prints\n%s\nand the tool gives\n%s", c.words, document, got.envelope.Raw)
		}
		if markdown := printed("--markdown"); markdown != got.summary {
			t.Errorf("%s --markdown prints\n%s\nand the tool gives\n%s", c.words, markdown, got.summary)
		}
	}

	read, err := a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "discern://status"})
	if err != nil {
		t.Fatal(err)
	}
	want(t, asJSON(read.Contents), "#", "1", "0.mimeType", "application/json", "0.text", gjson.Get(w.sh("git -C docs discern status --json"), "data").Raw)
}

func TestStartToLanding(t *testing.T) {
	w := newWorld(t, "[jobs]\nformat = 'touch $WORK/formatted'\ntest = 'test -e fix'\n[dev.web]\nrun = 'sleep 300'")
	a := w.connect(w.shop)
	const title, brief = "--branch=main", "@f $(touch x) 'é'"
	started := a.call("start", arguments{"name": title, "brief": brief}).envelope
	want(t, started, "data.task.title", title, "data.task.brief", brief)
	task, id := started.Get("data.path").Str, started.Get("data.id").Str
	contains(t, started.Get("reminder").Str, task)
	inTask := arguments{"path": task}

	// In this version of the protocol a call never follows the task, but neither does it act in its place.
	want(t, a.call("status", nil).envelope, "data.root", w.shop)
	want(t, a.call("prepare", nil).envelope, "message", "path is missing")
	w.sh("test ! -e formatted")

	want(t, a.call("dev", inTask).envelope, "data.servers.0.state", "started")
	want(t, a.call("dev", arguments{"path": task, "action": "logs"}).envelope, "data.logs.0.name", "web")
	waiting := a.call("await", arguments{"landed": id, "timeout": 0}).envelope
	want(t, waiting, "ok", "true", "data.met", "false")

	w.sh(`commit "$1" other -x`, task)
	want(t, a.call("diff", arguments{"path": task, "files": []string{"-x"}}).envelope, "data.files.#.path", `["-x"]`)
	want(t, a.call("done", inTask).envelope, "error", "gate_failed", "diagnostics.0.tool", "test")
	w.sh(`commit "$1" fix`, task)
	want(t, a.call("done", inTask).envelope, "ok", "true")
	want(t, a.call("accept", inTask).envelope, "error", "awaiting_consent")
	w.sh("test ! -e shop/fix")
	want(t, a.call("status", arguments{"verbose": true}).envelope, "ok", "true")
	landed := a.call("accept", arguments{"path": task, "confirmed": true}).envelope
	want(t, landed, "data.landed.0.worktree_removed", "true")
	w.sh("test -e shop/fix")

	resumed := a.call("await", arguments{"resume": waiting.Get("data.resume").Str, "timeout": 600}).envelope
	want(t, resumed, "data.met", "true", "data.timeout_seconds", "45")
	patient := w.connectTo(exec.Command("git", "-C", w.shop, "discern", "mcp", "--long-tool-calls"), &mcp.Implementation{})
	want(t, patient.call("await", arguments{"landed": id}).envelope, "data.timeout_seconds", "3300")
	want(t, a.call("patterns", arguments{"stats": true}).envelope, "ok", "true")
}

func TestOutlivesItsFolder(t *testing.T) {
	w := newWorld(t, "[jobs]\ntest = 'true'")
	w.sh("task fix src/a")
	task := strings.TrimSpace(w.sh("readlink fix"))
	a := w.connect(task + "/src")
	want(t, a.call("accept", arguments{"confirmed": true}).envelope, "data.landed.0.worktree_removed", "true")
	want(t, a.call("status", arguments{"path": task}).envelope, "error", "no_project")

	// As a dev server does that is still writing its cache.
	w.sh(`mkdir -p "$1/.cache"`, task)
	got := a.call("status", nil)
	want(t, got.envelope, "data.root", w.shop)
	contains(t, got.notes, " is gone")
	contains(t, got.envelope.Get("warnings.0").Str, " is gone")
	want(t, a.call("prepare", nil).envelope, "error", "no_project")
	want(t, a.call("prepare", arguments{"path": w.shop}).envelope, "ok", "true")
	want(t, a.call("identity", arguments{"path": "../docs"}).envelope, "data.value", "docs")
}

func TestPaths(t *testing.T) {
	w := newWorld(t, "")
	w.sh("mkdir plain docs/sub shop/--all && ln -s docs/sub link && git clone -q shop other")
	a := w.connect(w.docs + "/sub")
	for _, path := range []string{w.dir + "/plain", "../plain", "missing", "--help", "f/below"} {
		got := a.call("start", arguments{"path": path})
		want(t, got.envelope, "error", "no_project", "verb", "start")
		contains(t, got.summary, "# start failed")
	}
	want(t, a.call("worktree_trunk", arguments{"path": "../other"}).envelope, "error", "unknown_target")
	w.sh("test ! -e shop/.git/discern && test ! -e other/.git/discern")

	for path, root := range map[string]string{
		"": w.docs, ".": w.shop, "--all": w.shop, ".git": w.shop, "../docs/f": w.docs, "../link/..": w.docs, w.dir + "/other": w.dir + "/other",
	} {
		want(t, a.call("status", arguments{"path": path}).envelope, "data.root", root)
	}
}

func TestStartsWithoutAProject(t *testing.T) {
	w := newWorld(t, "")
	a := w.connect(w.dir)
	contains(t, a.InitializeResult().Instructions, "every call needs a path")
	want(t, a.call("status", nil).envelope, "error", "no_project")
	want(t, a.call("status", arguments{"path": "shop"}).envelope, "error", "no_project")
	want(t, a.call("worktree_trunk", arguments{"path": w.docs}).envelope, "data.worktree", w.docs)
	_, err := a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "discern://status"})
	if failure, ok := errors.AsType[*jsonrpc.Error](err); !ok || gjson.GetBytes(failure.Data, "error").Str != "no_project" {
		t.Errorf("the resource gives %v", err)
	}

	w.sh("echo '[broken' >>docs/discern.toml")
	a = w.connect(w.docs)
	contains(t, a.InitializeResult().Instructions, "is unknown", "discern.toml")
	want(t, a.call("status", nil).envelope, "error", "invalid_toml")
	w.sh("git -C docs checkout -q discern.toml && echo 'colour = 1' >>shop/discern.toml")
	got := a.call("status", arguments{"path": "."})
	want(t, got.envelope, "data.root", w.shop)
	contains(t, got.notes, "## Warnings", "colour")
}

func TestInstructions(t *testing.T) {
	w := newWorld(t, "[checkout.trunk_distance]\nwarn_behind = 1\nfail_behind = 2")
	w.sh("git clone -q shop clone && commit shop a && commit shop b && git -C clone fetch -q")
	instructions := w.connect(w.dir + "/clone").InitializeResult().Instructions
	contains(t, instructions, "checkout is "+w.dir+"/clone.", "was stale: 2 commits behind origin/main")
	w.sh("test ! -e clone/.git/discern")
	_, remedy, _ := strings.Cut(instructions, "To catch up: ")
	w.sh(remedy)
	contains(t, w.connect(w.dir+"/clone").InitializeResult().Instructions, "was current")
}

func TestLogbook(t *testing.T) {
	w := newWorld(t, "[jobs]\ntest = 'env >$WORK/env; git discern identity --json >$WORK/nested'")
	w.sh("task fix a && commit shop b && rm -r shop/.git/discern/logbook")
	a := w.connectTo(exec.Command("git", "-C", w.shop, "discern", "mcp"), &mcp.Implementation{Name: " codex ", Title: strings.Repeat("é", 300), Version: "1"})
	want(t, a.call("accept", arguments{"path": "../fix", "confirmed": true}).envelope, "ok", "true")
	a.call("status", nil)

	var lines []string
	for _, line := range w.logged() {
		lines = append(lines, line.Raw)
	}
	logged := gjson.Parse("[" + strings.Join(lines, ",") + "]")
	session := logged.Get(`#(verb=="accept").driver.session`).Str
	if !regexp.MustCompile(`^mcp:[0-9a-f]{8}$`).MatchString(session) {
		t.Errorf("the session is %q", session)
	}
	want(t, logged, `#(surface=="mcp")#.verb`, `["accept","status"]`, `#(driver.mcp_client)#.verb`, `["accept","status"]`,
		`#(verb=="done").driver.spawned_by`, logged.Get(`#(verb=="accept").invocation`).Str, `#(verb=="identity").surface`, "cli")
	want(t, logged.Get(`#(verb=="status").driver`), "session", session, "json", "false", "spawned_by", "",
		"mcp_client.name", "codex", "mcp_client.title", strings.Repeat("é", 256), "mcp_client.version", "1")
	w.sh(`grep -q DISCERN_SPAWNED_BY env && ! grep -e DISCERN_CALLER -e codex env && test "$(wc -l <nested)" -eq 1`)
}

func TestLongCalls(t *testing.T) {
	for name, stop := range map[string]func(*agent, context.CancelFunc) error{
		"cancelled":    func(_ *agent, cancel context.CancelFunc) error { cancel(); return nil },
		"server ended": func(a *agent, _ context.CancelFunc) error { return a.server.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "[jobs]\nformat = 'true'\ntest = 'sleep 300 & echo $! >$WORK/pid; wait'")
			w.sh("commit docs a")
			a := w.connect(w.docs)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error, 1)
			go func() {
				_, err := a.CallTool(ctx, &mcp.CallToolParams{Name: "discern_done", Meta: mcp.Meta{"progressToken": "gate"}})
				ended <- err
			}()
			for count := 1.0; ; count++ {
				note := receive(t, a.progress)
				if note.ProgressToken != "gate" || note.Progress != count {
					t.Errorf("notification %v is %+v", count, note)
				}
				if note.Message == "test: started" {
					break
				}
			}
			w.eventually("test -s pid")
			want(t, a.call("progress", nil).envelope, "data.operation.state", "running")

			if err := stop(a, cancel); err != nil {
				t.Fatal(err)
			}
			if receive(t, ended) == nil {
				t.Error("the call was answered")
			}
			w.eventually("gone pid")
			w.eventually(`grep '"verb":"done",.*"surface":"mcp".*"error":"interrupted"' shop/.git/discern/logbook/*.jsonl`)
			if name == "cancelled" {
				want(t, a.call("status", nil).envelope, "data.gate_proof.status", "missing")
			}
		})
	}
}

func TestBadArguments(t *testing.T) {
	w := newWorld(t, "")
	a := w.connect(w.docs)
	for message, given := range map[string]arguments{
		`there is no input named "dry-run"`: {"dry-run": true},
		"dry_run must be true or false":     {"dry_run": "true"},
		"met must be a list of strings":     {"met": []any{"a", 1}},
		"why must be a string":              {"why": arguments{}},
		"path must be a string":             {"path": []string{"."}},
		"why holds a NUL character":         {"why": "a\x00b"},
	} {
		want(t, a.call("done", given).envelope, "error", "invalid_arguments", "verb", "done", "message", message)
	}
	w.sh("test ! -e shop/.git/discern")
	want(t, a.call("identity", nil).envelope, "data.value", "docs")
}

func TestMissingAndBrokenSiblings(t *testing.T) {
	w := newWorld(t, "")
	a := w.connectAlone("identity")
	contains(t, a.InitializeResult().Instructions, "unknown: this needs git-discern-worktree")
	want(t, a.call("done", nil).envelope, "error", "precondition_failed", "message", "this needs git-discern-gate, which is not installed")

	w.sh(`printf '#!/bin/sh\nprintf "out of memory" >&2; exit 3\n' >bin/git-discern-gate && chmod +x bin/git-discern-gate`)
	got := a.call("done", nil)
	want(t, got.envelope, "message", "git-discern-gate gave no answer: exit status 3")
	contains(t, got.summary, "out of memory")
	want(t, a.call("identity", nil).envelope, "data.value", "docs")
}
