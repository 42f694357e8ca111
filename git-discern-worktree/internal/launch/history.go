package launch

import (
	"path/filepath"
	"slices"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// History is what a task remembers of its agents.
type History struct {
	SchemaVersion int `json:"schema_version"`
	// Agents have been started in the task. The latest is last.
	Agents []string `json:"agents"`
	// WorktreeName is the name under which Claude Code asked for the task, if it did.
	WorktreeName string `json:"worktree_name,omitempty"`
}

const historyFormat record.Format[History] = 1

func historyPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "agents.json")
}

// ReadHistory returns the zero value for a task that has had no agent.
func ReadHistory(checkout project.Checkout) (History, error) {
	stored, err := historyFormat.Read(historyPath(checkout))
	if stored == nil {
		return History{}, err
	}
	return *stored, nil
}

// Last is empty if there has been no agent.
func (h History) Last() string {
	if len(h.Agents) == 0 {
		return ""
	}
	return h.Agents[len(h.Agents)-1]
}

// Add stores the history with one more start of an agent.
func (h History) Add(checkout project.Checkout, name string) error {
	h.Agents = slices.DeleteFunc(slices.Clone(h.Agents), func(other string) bool { return other == name })
	h.SchemaVersion, h.Agents = historyFormat.Version(), append(h.Agents, name)
	return historyFormat.Write(historyPath(checkout), h)
}
