package main

import (
	"cmp"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/sjson"

	"git-discern/lib/page"
	"git-discern/lib/verb"
)

// toolResult says everything twice, since a client shows its model either the text or the envelope.
// Dir is the checkout that the agent is to go on in, and the warnings are the server's own.
func toolResult(answer verb.Answer, dir string, warnings []string) *mcp.CallToolResult {
	for _, warning := range answer.Get("warnings").Array() {
		warnings = append(warnings, warning.Str)
	}
	reminder := "In every call, pass the absolute path of your worktree as path."
	if isCheckout(dir) {
		reminder += " This result is for " + dir + "."
	}
	envelope, _ := sjson.Set(answer.Raw, "reminder", reminder)
	notes := page.New(page.Style{Markdown: true})
	notes.Text(page.Normal, reminder)
	if len(warnings) > 0 {
		envelope, _ = sjson.Set(envelope, "warnings", warnings)
		notes.Section("Warnings")
		for _, warning := range warnings {
			notes.Item(page.Warn, warning, "")
		}
	}
	return &mcp.CallToolResult{
		Content: []mcp.Content{
			// A client may refuse an empty text.
			&mcp.TextContent{Text: cmp.Or(answer.Summary, "There is nothing to show.\n")},
			&mcp.TextContent{Text: notes.String()},
		},
		StructuredContent: json.RawMessage(envelope),
		IsError:           !answer.Get("ok").Bool(),
	}
}
