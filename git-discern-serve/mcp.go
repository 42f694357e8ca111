package main

import (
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
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

const (
	statusURI = "discern://status"
	// From this version of the protocol on, a call may not depend on an earlier one unless it names it.
	firstStatelessVersion = "2026-07-28"
	// The longest that discern_await waits. Most clients give up on a call after a minute.
	shortWait, longWait = 45, 3300
)

type mcpServer struct {
	repository *repository
	session    string
	// longestWait is in seconds.
	longestWait float64
}

func serveMCP(call *verb.Call, longCalls bool) error {
	// Whatever is wrong with the project, the agent hears of it from a call, and can mend it.
	p, _ := project.Open("")
	call.LeaveStdout()
	stop := call.Begin()
	if isatty.IsTerminal(os.Stdin.Fd()) {
		call.Progress("This server is for a coding agent to start, and is waiting for MCP on stdin. Ctrl-C stops it.")
	}
	s := &mcpServer{newRepository(p), fmt.Sprintf("mcp:%08x", rand.Uint32()), shortWait}
	if longCalls {
		s.longestWait = longWait
	}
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
		Name: t.mcpName(), Title: t.title, Description: t.description, Annotations: hints,
		InputSchema: t.inputSchema(), OutputSchema: t.outputSchema(),
	}
}

func (s *mcpServer) callTool(ctx context.Context, t *tool, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	given := arguments{}
	if raw := request.Params.Arguments; len(raw) > 0 && string(raw) != "null" && json.Unmarshal(raw, &given) != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "arguments must be an object"}
	}
	if asked, _ := given["timeout"].(float64); t == awaitTool && (given["timeout"] == nil || asked > s.longestWait) {
		given["timeout"] = s.longestWait
	}
	path, args, err := t.commandLine(given)
	if err != nil {
		return toolResult(verb.Refusal(t.name, err), "", nil), nil
	}
	dir, warnings, err := s.folderFor(t, path, given["target"] != nil, request.ProtocolVersion())
	if err != nil {
		return toolResult(verb.Refusal(t.name, err), "", nil), nil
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
		dir = answer.Get("data.path").Str
		s.repository.follow(dir)
	}
	return toolResult(answer, dir, warnings), nil
}

// usualTask is where a call without a path goes, if not to the served checkout.
func (s *mcpServer) usualTask(protocolVersion string) string {
	if protocolVersion >= firstStatelessVersion {
		return ""
	}
	return s.repository.started()
}

func (s *mcpServer) folderFor(
	t *tool, path string, namesTask bool, protocolVersion string,
) (dir string, warnings []string, _ error) {
	usual, started := s.usualTask(protocolVersion), s.repository.started()
	if path == "" && started != usual && t.effect != looks && t != startTool && !namesTask {
		// It was probably meant for that task, and must not act on the owner's files in its place.
		return "", nil, result.Errorf(result.InvalidArguments, "path is missing").
			Hint("Nothing was run. Give the path of the checkout that you mean, such as "+started+".", "")
	}
	where, err := s.repository.findPreferring(path, usual)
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

func (s *mcpServer) readStatus(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	var answer verb.Answer
	where, err := s.repository.findPreferring("", s.usualTask(request.ProtocolVersion()))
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
