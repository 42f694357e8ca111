package main

import (
	"bufio"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// wire is a client that writes its own lines, and greets as clients before 2026 do.
type wire struct {
	t       *testing.T
	server  *exec.Cmd
	in      io.WriteCloser
	replies chan string
}

func (w *world) dial() *wire { return w.dialAs("2025-06-18") }

func (w *world) dialAs(version string) *wire {
	server := exec.Command("git", "-C", w.docs, "discern", "mcp", "--json")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { _ = in.Close() })
	c := &wire{w.T, server, in, make(chan string)}
	go func() {
		defer close(c.replies)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			c.replies <- lines.Text()
		}
	}()
	want(w, c.ask("\ufeff"+`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"`+version+`","capabilities":{},"clientInfo":{"name":"cursor-vscode","version":"1"}}}`),
		"result.protocolVersion", version, "result.capabilities", `{"resources":{},"tools":{}}`)
	c.write(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *wire) write(line string) {
	if _, err := io.WriteString(c.in, line+"\r\n"); err != nil {
		c.t.Fatal(err)
	}
}

func (c *wire) ask(line string) gjson.Result {
	c.write(line)
	return gjson.Parse(receive(c.t, c.replies))
}

func (c *wire) hangUp() {
	_ = c.in.Close()
	if rest := receive(c.t, c.replies); rest != "" {
		c.t.Errorf("then the server printed %s", rest)
	}
	if err := c.server.Wait(); err != nil {
		c.t.Error(err)
	}
}

func TestMalformedMessages(t *testing.T) {
	w := newWorld(t, "")
	c := w.dial()
	for _, bad := range []struct{ line, id, code string }{
		{`hello`, "", "-32700"},
		{`{"jsonrpc":"2.0","id":1,"method":`, "", "-32700"},
		{`{"jsonrpc":"2.0","id":1,"method":"ping"} {}`, "", "-32700"},
		{strings.Repeat("[", 100_000), "", "-32700"},
		{`"` + strings.Repeat("x", 3<<20) + `"`, "", "-32600"},
		{`7`, "", "-32600"},
		{`null`, "", "-32600"},
		{`[]`, "", "-32600"},
		{`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, "", "-32600"},
		{`{"jsonrpc":"2.0","id":1}`, "1", "-32600"},
		{`{"jsonrpc":"1.0","id":"a","method":"ping"}`, `"a"`, "-32600"},
		{`{"jsonrpc":"2.0","id":2,"method":5}`, "2", "-32600"},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "", "-32600"},
		{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, "", "-32600"},
		{`{"jsonrpc":"2.0","id":"again","method":"initialize","params":{}}`, `"again"`, "-32600"},
		{`{"jsonrpc":"2.0","id":3,"method":"dance"}`, "3", "-32601"},
		{`{"jsonrpc":"2.0","id":4,"method":"tools/call"}`, "4", "-32600"},
		{`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":null}`, "5", "-32600"},
		{`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":[1]}`, "6", "-32602"},
		{`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"discern_status","arguments":["--all"]}}`, "7", "-32602"},
		{`{"jsonrpc":"2.0","id":8,"method":"resources/read","params":{"uri":"discern://config"}}`, "8", "-32602"},
	} {
		got := c.ask(bad.line)
		if got.Get("jsonrpc").Str != "2.0" || got.Get("id").Raw != bad.id || got.Get("error.code").Raw != bad.code {
			t.Errorf("%.70s gets %s, want id %s and code %s", bad.line, got.Raw, bad.id, bad.code)
		}
	}
	for _, unanswered := range []string{
		"", "  ", `{"jsonrpc":"2.0","method":"dance"}`, `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":""}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled"}`, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":[]}}`,
	} {
		c.write(unanswered)
	}
	want(t, c.ask(`{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"discern_identity"}}`), "id", "9", "result.structuredContent.data.value", "docs")
	want(t, w.logged()[0], "driver.mcp_client.name", "cursor-vscode")
	c.hangUp()
}

func TestHangingUpEndsTheJobs(t *testing.T) {
	w := newWorld(t, "[jobs]\ntest = 'echo $$ >$WORK/pid; sleep 300'")
	c := w.dial()
	c.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"discern_test"}}`)
	w.eventually("test -s pid")
	c.hangUp()
	w.sh("gone pid")
}

func TestCancelledCallGetsNoReply(t *testing.T) {
	w := newWorld(t, "[jobs]\ntest = 'echo $$ >$WORK/pid; sleep 300'")
	c := w.dial()
	c.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"discern_test"}}`)
	w.eventually("test -s pid")
	c.write(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	w.eventually(`gone pid && grep '"error":"interrupted"' shop/.git/discern/logbook/*.jsonl`)
	want(t, c.ask(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"discern_progress"}}`),
		"id", "2", "result.structuredContent.data.operation.state", "interrupted")
	c.hangUp()
}

func TestBatches(t *testing.T) {
	c := newWorld(t, "").dialAs("2025-03-26")
	const ping, notice = `{"jsonrpc":"2.0","id":1,"method":"ping"}`, `{"jsonrpc":"2.0","method":"dance"}`
	want(t, c.ask(`[]`), "error.code", "-32600")
	c.write("[" + notice + "]")
	got := c.ask("[" + ping + ",7," + notice + `,{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"discern_identity"}}]`)
	want(t, got, "#", "3", "#(id==1).result", "{}", "#(error).error.code", "-32600", "#(id==2).result.structuredContent.data.value", "docs")

	// A cancelled call must not hold back the other replies.
	got = c.ask("[" + ping + `,{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"discern_await","arguments":{"trunk_moved":true}}},` +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}]`)
	want(t, got, "#.id", "[1]")
	c.hangUp()
}

func TestOlderVersionsFollowTheTask(t *testing.T) {
	w := newWorld(t, "[jobs]\nformat = 'touch $WORK/formatted'")
	c := w.dial()
	call := func(name, given string) gjson.Result {
		return c.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"discern_` + name + `","arguments":` + given + `}}`).
			Get("result.structuredContent")
	}
	call("start", `{"dry_run":true}`)
	want(t, call("status", "null"), "data.root", w.docs)
	task := call("start", "{}").Get("data.path").Str
	want(t, call("status", "{}"), "data.root", task)

	w.sh(`git -C shop discern drop "$1"`, task)
	// The model may never see what a client reads of its own accord.
	contains(t, c.ask(`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"discern://status"}}`).Raw, w.docs)
	want(t, call("prepare", "{}"), "error", "no_project", "message", task+" is gone, so calls without a path now go to "+w.docs)
	w.sh("test ! -e formatted")
	want(t, call("status", "{}"), "data.root", w.docs)
}
