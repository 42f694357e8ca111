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
	self := &mcp.Implementation{Name: "git-discern", Title: "git discern", Version: verb.Version}
	server := mcp.NewServer(self, &mcp.ServerOptions{
		Instructions: instructions(stop, s.repository),
		// The default claims logging, and lists that change.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
	})
	for _, t := range tools {
		handler := func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.callTool(ctx, t, request)
		}
		server.AddTool(t.declaration(), handler)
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
	hints := &mcp.ToolAnnotations{
		ReadOnlyHint: t.effect == looks, IdempotentHint: t.effect == looks, DestructiveHint: new(t.effect == rewrites),
		// Every other tool runs the project's own commands, which can reach anything.
		OpenWorldHint: new(t.effect != looks),
	}
	return &mcp.Tool{
		Name: t.mcpName(), Title: t.title, Description: t.description, InputSchema: t.inputSchema(), Annotations: hints,
	}
}

func (s *mcpServer) callTool(ctx context.Context, t *tool, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var given arguments
	if raw := request.Params.Arguments; len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "arguments must be an object"}
	}
	path, args, err := t.commandLine(given)
	if err != nil {
		return toolResult(verb.Refusal(t.name, err), nil), nil
	}
	dir, warnings, err := s.folderFor(t, path, given["target"] != nil)
	if err != nil {
		return toolResult(verb.Refusal(t.name, err), nil), nil
	}
	stderr := newProgress(func(count int, message string) {
		if token := request.Params.GetProgressToken(); token != nil && ctx.Err() == nil {
			_ = request.Session.NotifyProgress(ctx,
				&mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(count), Message: message})
		}
	})
	sibling := verb.Sibling{Verb: t.verb, Args: args, Dir: dir, Progress: stderr, For: s.caller(request.ClientInfo())}
	answer, err := sibling.Run(ctx)
	stderr.finish()
	if err != nil {
		answer = unanswered(t, err, stderr.lines)
	}
	if t == startTool && answer.Get("ok").Bool() && !answer.Get("dry_run").Bool() {
		s.repository.follow(answer.Get("data.path").Str)
	}
	return toolResult(answer, warnings), nil
}

func (s *mcpServer) folderFor(t *tool, path string, namesTask bool) (dir string, warnings []string, _ error) {
	where, err := s.repository.find(path)
	switch {
	case err != nil:
		return "", nil, err
	case where.foreign && t.ownRepository && path != "":
		return "", nil, inAnotherRepository(result.UnknownTarget, where.dir)
	case where.gone == "":
		return where.dir, nil, nil
	}
	moved := where.gone + " is gone, so calls without a path now go to " + where.dir
	if t.effect == rewrites && !namesTask {
		// It was meant for the task, and must not rewrite the owner's files in its place.
		return "", nil, result.Errorf(noProject, "%s", moved).
			Hint("Nothing was run. Give the path of the checkout that you mean.", "")
	}
	return where.dir, []string{moved}, nil
}

func (s *mcpServer) caller(client *mcp.Implementation) *verb.Caller {
	caller := &verb.Caller{Surface: "mcp", Session: s.session}
	if client != nil {
		short := func(declared string) string { return fmt.Sprintf("%.256s", strings.TrimSpace(declared)) }
		caller.Client = &logbook.Client{Name: short(client.Name), Title: short(client.Title),
			Version: short(client.Version)}
	}
	return caller
}

func unanswered(t *tool, err error, stderr []string) verb.Answer {
	failure := verb.Explain(err)
	if len(stderr) > 0 {
		failure.Diagnostics = []result.Diagnostic{{
			Tool: "git-discern-" + t.verb, Severity: "error", Message: failure.Message,
			ReproduceCmd: "git discern " + t.name, Output: strings.Join(stderr, "\n"),
		}}
	}
	return verb.Refusal(t.name, failure)
}

func toolResult(answer verb.Answer, warnings []string) *mcp.CallToolResult {
	// A client may refuse an empty text.
	content := []mcp.Content{&mcp.TextContent{Text: cmp.Or(answer.Summary, "There is nothing to show.\n")}}
	for _, warning := range answer.Get("warnings").Array() {
		warnings = append(warnings, warning.Str)
	}
	// A client need not ask for progress, nor show it to its model.
	if len(warnings) > 0 {
		p := page.New(page.Style{Markdown: true})
		p.Section("Warnings")
		for _, warning := range warnings {
			p.Item(page.Warn, warning, "")
		}
		content = append(content, &mcp.TextContent{Text: p.String()})
	}
	return &mcp.CallToolResult{Content: content, StructuredContent: json.RawMessage(answer.Raw),
		IsError: !answer.Get("ok").Bool()}
}

func (s *mcpServer) readStatus(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	var answer verb.Answer
	where, err := s.repository.find("")
	if err == nil {
		answer, err = verb.Sibling{Verb: statusTool.verb, Dir: where.dir, For: s.caller(request.ClientInfo())}.Run(ctx)
	}
	if err != nil {
		answer = verb.Refusal(statusTool.name, err)
	}
	if !answer.Get("ok").Bool() {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: answer.Get("message").Str,
			Data: json.RawMessage(answer.Raw)}
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: answer.Get("data").Raw}}}, nil
}
