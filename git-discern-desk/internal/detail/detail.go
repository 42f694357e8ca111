// Package detail words a task: its row in the list, and the tabs beside that.
package detail

import (
	"context"
	"fmt"

	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/operation"
	"git-discern/lib/page"
	"git-discern/lib/result"
)

// Tab is one view of a task.
type Tab int

// The tabs, in their order.
const (
	Overview Tab = iota
	Diff
	Commits
	Checks
	Logs
)

// TabNames are by Tab.
var TabNames = []string{"Overview", "Diff", "Commits", "Checks", "Logs"}

// IsOutput reports a tab whose newest lines are at its end.
func (tab Tab) IsOutput() bool { return tab == Checks || tab == Logs }

// Content is what a verb had to be asked for. That of Overview follows the lines of Facts.
type Content struct {
	Lines screen.Lines
	// Live is true if it may grow while the task stays as it is.
	Live bool
}

// Load runs one verb, or none. diffOptions are for `git discern diff`.
func Load(ctx context.Context, runner verbs.Runner, t *fleet.Task, tab Tab, diffOptions []string) Content {
	var content Content
	var err error
	switch {
	case t.Group == fleet.Unread || tab == Overview && (t.Kind == fleet.Completed || t.Head == ""):
	case t.Kind == fleet.Completed:
		content.Lines.Add(page.Dim, "It has landed, and its worktree is gone.")
	case tab.IsOutput() && t.Kind == fleet.Parked:
		content.Lines.Add(page.Dim, "It is parked, and nothing runs.")
	case tab == Checks && t.Queued.Log != "" && !t.Busy():
		// The task's own run passed. The one that failed was the landing's, of the task with the trunk.
		addOutput(&content.Lines, operation.Job{Label: "landing", State: result.StepFailed, OutputPath: t.Queued.Log})
		content.Lines.Gap()
		content.Lines.Add(page.Bad, withTitle(t.Action.Text, t))
	case tab == Checks:
		content, err = loadChecks(ctx, runner, t)
	case tab == Logs:
		content, err = loadLogs(ctx, runner, t)
	default:
		diff := verbs.Command{"worktree", "diff", t.Operand}.With(diffOptions...)
		content.Lines, err = loadWork(ctx, runner, diff, tab)
	}
	if err != nil {
		content.Lines.Add(page.Dim, err.Error())
	}
	return content
}

// Version changes whenever what Load gives for the task may have.
func Version(t *fleet.Task) string {
	return fmt.Sprint(t.Head, t.State, t.Behind, t.ChangesID, t.LastActivity, t.Servers, t.Action.Text)
}
