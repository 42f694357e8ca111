package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"git-discern/lib/logbook"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

const statusURI = "discern://status"

type mcpServer struct {
	repository *repository
	session    string
}

func serveMCP(call *verb.Call) error {
	// Whatever is wrong with the project, the agent hears of it from a call, and can mend it.
	p, _ := project.Open("")
	call.LeaveStdout()
	stop := call.Begin()
	if isatty.IsTerminal(os.Stdin.Fd()) {
		call.Progress("This server is for a coding agent to start, and is waiting for MCP on stdin. Ctrl-C stops it.")
	}
	s := &mcpServer{repository: newRepository(p), session: fmt.Sprintf("mcp:%08x", rand.Uint32())}
	server := mcp.NewServer(&mcp.Implementation{Name: "git-discern", Title: "git discern", Version: verb.Version}, &mcp.ServerOptions{
		Instructions: instructions(stop, s.repository),
		// The default claims logging, and lists that change.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
	})
	for _, t := range tools {
		server.AddTool(t.declaration(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.callTool(ctx, t, request)
		})
	}
	server.AddResource(&mcp.Resource{
		URI: statusURI, Name: "status", Title: statusTool.title, MIMEType: "application/json",
		Description: "What is true now in the served checkout: the data of " + statusTool.mcpName() + ".",
	}, s.readStatus)
	session, err := server.Connect(context.Background(), newStdio(stop, os.Stdin, os.Stdout), nil)
	if err == nil {
		// Its only error is that the client has left, perhaps with calls unanswered.
		_ = session.Wait()
	}
	return err
}

func (t *tool) declaration() *mcp.Tool {
	return &mcp.Tool{Name: t.mcpName(), Title: t.title, Description: t.description, InputSchema: t.inputSchema(), Annotations: &mcp.ToolAnnotations{
		ReadOnlyHint: t.effect == looks, IdempotentHint: t.effect == looks, DestructiveHint: new(t.effect == rewrites),
		// Every other tool runs the project's own commands, which can reach anything.
		OpenWorldHint: new(t.effect != looks),
	}}
}

func (s *mcpServer) callTool(ctx context.Context, t *tool, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var given arguments
	if raw := request.Params.Arguments; len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "arguments must be an object"}
	}
	answer, warnings := s.run(ctx, t, given, request.ClientInfo(), func(count int, message string) {
		if token := request.Params.GetProgressToken(); token != nil && ctx.Err() == nil {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(count), Message: message})
		}
	})
	ok := answer.Envelope.Get("ok").Bool()
	if ok && t == startTool && !answer.Envelope.Get("dry_run").Bool() {
		s.repository.follow(answer.Envelope.Get("data.path").Str)
	}
	// Some models' APIs reject an empty text.
	content := []mcp.Content{&mcp.TextContent{Text: cmp.Or(answer.Summary, "There is nothing to show.\n")}}
	// A client need not ask for progress, nor show it to its model.
	if len(warnings) > 0 {
		p := page.New(page.Style{Markdown: true})
		p.Section("Warnings")
		for _, warning := range warnings {
			p.Item(page.Warn, warning, "")
		}
		content = append(content, &mcp.TextContent{Text: p.String()})
	}
	return &mcp.CallToolResult{Content: content, StructuredContent: json.RawMessage(answer.Envelope.Raw), IsError: !ok}, nil
}

func (s *mcpServer) run(ctx context.Context, t *tool, given arguments, client *mcp.Implementation, notify func(int, string)) (_ verb.Answer, warnings []string) {
	path, args, err := t.commandLine(given)
	if err != nil {
		return verb.Refusal(t.name, err), nil
	}
	where, err := s.repository.find(path)
	switch moved := where.gone + " is gone, so calls without a path now go to " + where.dir; {
	case err != nil:
	case where.foreign && t.ownRepository && path != "":
		err = inAnotherRepository(result.UnknownTarget, where.dir)
	case where.gone != "" && t.effect == rewrites && given["target"] == nil:
		// It was meant for the task, and must not rewrite the owner's files in its place.
		err = result.Errorf(noProject, "%s", moved).Hint("Nothing was run. Give the path of the checkout that you mean.", "")
	case where.gone != "":
		warnings = []string{moved}
	}
	if err != nil {
		return verb.Refusal(t.name, err), nil
	}
	stderr := newProgress(notify)
	caller := &verb.Caller{Surface: "mcp", Session: s.session, Client: declared(client)}
	answer, err := verb.Sibling{Verb: t.verb, Args: args, Dir: where.dir, Progress: stderr, For: caller}.Run(ctx)
	if stderr.finish(); err != nil {
		failure := verb.Explain(err)
		if len(stderr.lines) > 0 {
			failure.Diagnostics = []result.Diagnostic{{
				Tool: "git-discern-" + t.verb, Severity: "error", Message: failure.Message,
				ReproduceCmd: "git discern " + t.name, Output: strings.Join(stderr.lines, "\n"),
			}}
		}
		answer = verb.Refusal(t.name, failure)
	}
	return answer, append(warnings, stderr.warnings...)
}

func declared(client *mcp.Implementation) *logbook.Client {
	if client == nil {
		return nil
	}
	short := func(s string) string { return fmt.Sprintf("%.256s", strings.TrimSpace(s)) }
	return &logbook.Client{Name: short(client.Name), Title: short(client.Title), Version: short(client.Version)}
}

func (s *mcpServer) readStatus(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	answer, _ := s.run(ctx, statusTool, nil, request.ClientInfo(), func(int, string) {})
	if envelope := answer.Envelope; !envelope.Get("ok").Bool() {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: envelope.Get("message").Str, Data: json.RawMessage(envelope.Raw)}
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: answer.Envelope.Get("data").Raw}}}, nil
}
