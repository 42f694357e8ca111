package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// agent is the SDK's client, connected to a server of its own.
type agent struct {
	*mcp.ClientSession
	t        *testing.T
	server   *exec.Cmd
	progress chan *mcp.ProgressNotificationParams
	declared gjson.Result
}

func (w *world) connect(dir string) *agent {
	return w.connectTo(exec.Command("git", "-C", dir, "discern", "mcp"), &mcp.Implementation{Name: "claude-code", Version: "2.1"})
}

// connectAlone starts the server without git and the dispatcher, with only the verbs named beside it.
func (w *world) connectAlone(verbs ...string) *agent {
	bin := w.only(append(verbs, "serve")...)
	server := exec.Command(bin+"/git-discern-serve", "mcp")
	server.Dir, server.Env = w.docs, append(os.Environ(), "PATH="+bin)
	return w.connectTo(server, &mcp.Implementation{Name: "claude-code"})
}

func (w *world) connectTo(server *exec.Cmd, as *mcp.Implementation) *agent {
	a := &agent{t: w.T, server: server, progress: make(chan *mcp.ProgressNotificationParams, 1000)}
	client := mcp.NewClient(as, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) { a.progress <- request.Params },
	})
	var err error
	if a.ClientSession, err = client.Connect(w.Context(), &mcp.CommandTransport{Command: server}, nil); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { _ = a.Close() })
	listed, err := a.ListTools(w.Context(), nil)
	if err != nil {
		w.Fatal(err)
	}
	a.declared = asJSON(listed.Tools)
	return a
}

type reply struct {
	envelope       gjson.Result
	summary, notes string
}

func (a *agent) call(name string, given arguments) reply {
	a.t.Helper()
	return a.send(&mcp.CallToolParams{Name: "discern_" + name, Arguments: given})
}

// send checks what holds for every reply.
func (a *agent) send(params *mcp.CallToolParams) reply {
	a.t.Helper()
	got, err := a.CallTool(a.t.Context(), params)
	if err != nil {
		a.t.Fatalf("%s: %v", params.Name, err)
	}
	r := reply{envelope: asJSON(got.StructuredContent), summary: got.Content[0].(*mcp.TextContent).Text}
	r.notes = got.Content[1].(*mcp.TextContent).Text
	contains(a.t, r.notes, "pass the absolute path")
	contains(a.t, r.envelope.Get("reminder").Str, "pass the absolute path")
	conforms(a.t, r.envelope, a.declared.Get(`#(name=="`+params.Name+`").outputSchema`).Raw)
	if ok := r.envelope.Get("ok"); !ok.IsBool() || ok.Bool() == got.IsError || got.IsError && r.envelope.Get("hints.#").Int() == 0 {
		a.t.Errorf("%s: isError is %v for\n%s", params.Name, got.IsError, r.envelope.Raw)
	}
	return r
}

// asJSON has the keys of maps in order.
func asJSON(value any) gjson.Result {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return gjson.ParseBytes(encoded)
}
