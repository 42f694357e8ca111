// Command git-discern-serve offers the other verbs to coding agents over MCP, and
// to dashboards over HTTP. Each call runs a verb once, and passes on its answer.
package main

import (
	"os"

	"git-discern/lib/page"
	"git-discern/lib/verb"
)

func main() {
	app := verb.New("serve", "Offer the same verbs to coding agents (MCP) and to dashboards (HTTP).")
	app.ShortForms("mcp")
	command := app.Command("mcp", "Serve a coding agent on stdin and stdout.")
	longCalls := command.Flag("long-tool-calls",
		"The agent lets a call take an hour, so a wait may last 55 minutes and not 45 seconds.").Bool()
	listen := app.Command("http", "Serve this repository's state on a loopback port, read-only.").
		Flag("listen", "A loopback address and port. The default is a free port of 127.0.0.1.").
		PlaceHolder("HOST:PORT").Default("127.0.0.1:0").String()

	app.Example("Connect Claude Code to this repository.", "claude mcp add --scope project discern -- git discern mcp")
	app.Example("Serve a dashboard on a port of your choice.", "git discern serve http --listen localhost:7070")
	app.Example("Ask it for every task.", "curl 'http://localhost:7070/api/v1/status?all'")

	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		// Each call that a server passes on is a run of its own.
		call.OnlyLooks()
		stopped := verb.Report{Render: func(*page.Page) {}}
		if call.Command == "mcp" {
			return stopped, serveMCP(call, *longCalls)
		}
		return stopped, serveHTTP(call, *listen)
	}))
}
