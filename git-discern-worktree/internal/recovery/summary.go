package recovery

import (
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/project"
)

// Summary is a removal as results show it.
type Summary struct {
	ID            string `json:"id"`
	Path          string `json:"path"`
	Branch        string `json:"branch,omitempty"`
	BranchDeleted bool   `json:"branch_deleted"`
	RecoveryRef   string `json:"recovery_ref,omitempty"`
	RecoveryPath  string `json:"recovery_path,omitempty"`
}

// Summarize names the ref and the folder only if they hold something.
func (saved *Record) Summarize(p *project.Project) Summary {
	data := Summary{ID: saved.ID, Path: saved.Path, Branch: saved.Branch, BranchDeleted: saved.DeletesBranch}
	if saved.Head != "" {
		data.RecoveryRef = saved.Ref()
	}
	if folder := saved.Folder(p, "files"); files.Exists(folder) {
		data.RecoveryPath = folder
	}
	return data
}
