package agents

import (
	"path/filepath"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// memory is what this clone remembers of its agents' settings, which have no room for such notes.
type memory struct {
	SchemaVersion int `json:"schema_version"`
	// Agents have been set up in this clone. In a project without a discern.toml, they stand in for [project].agents.
	Agents []string `json:"agents,omitempty"`
	// Theirs names the settings that the user had before we wanted them too. A removal leaves those.
	Theirs []string `json:"theirs,omitempty"`
	// Folder is the one last granted, so that the grant can be taken back when the tasks move.
	Folder Folder `json:"folder"`
}

const memoryFormat record.Format[memory] = 1

func memoryPath(p *project.Project) string { return filepath.Join(p.StateDir(), "agent-settings.json") }

func readMemory(p *project.Project) (memory, error) {
	stored, err := memoryFormat.Read(memoryPath(p))
	if stored == nil {
		return memory{SchemaVersion: memoryFormat.Version()}, err
	}
	return *stored, nil
}
