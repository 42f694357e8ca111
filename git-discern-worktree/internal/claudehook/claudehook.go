// Package claudehook reads the events that Claude Code sends to its WorktreeCreate and WorktreeRemove hooks.
package claudehook

import (
	"encoding/json"
	"io"

	"git-discern/git-discern-worktree/internal/launch"
	"git-discern/lib/project"
	"git-discern/lib/result"
)

const longestEvent = 1 << 20

// Event has the fields that we use.
type Event struct {
	// Name is that of the worktree to make.
	Name string `json:"name"`
	// Dir is where the session stands.
	Dir string `json:"cwd"`
	// WorktreePath is the worktree to remove.
	WorktreePath string `json:"worktree_path"`
}

// Read parses an event.
func Read(input io.Reader) (event Event, _ error) {
	if err := json.NewDecoder(io.LimitReader(input, longestEvent)).Decode(&event); err != nil {
		return event, Malformed(err.Error())
	}
	return event, nil
}

// Malformed is the error for input that is no such event.
func Malformed(reason string) error {
	return result.Errorf(result.InvalidValue, "stdin holds no event of Claude Code's: %s", reason).
		Hint("This command is a hook, which this sets up. By hand, use start, park and drop.",
			"git discern setup agents claude")
}

// Named returns the task that Claude Code asked for under this name before, or nil.
// A task that merely has the same title is someone else's.
func Named(p *project.Project, name string) (*project.Checkout, error) {
	checkouts, err := p.Checkouts()
	for _, checkout := range checkouts {
		if history, _ := launch.ReadHistory(checkout); history.WorktreeName == name && checkout.Linked() {
			return &checkout, nil
		}
	}
	return nil, err
}
