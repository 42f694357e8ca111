// Package task holds what is recorded about a task: its wording, how far its
// setup got, its resources, and what is left when its worktree goes.
package task

import (
	"path/filepath"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// Metadata is what a person said about a task, and where it began.
type Metadata struct {
	SchemaVersion int     `json:"schema_version"`
	Title         string  `json:"title,omitempty"`
	Brief         string  `json:"brief,omitempty"`
	CreatedFrom   *Origin `json:"created_from,omitempty"`
	// MadeBranch is the branch that we made for the task, and so the only one we may delete.
	MadeBranch string `json:"made_branch,omitempty"`
	// Started is true if the task had commits of its own before its present worktree was made.
	Started bool `json:"started,omitempty"`
	// StartedWith is then its HEAD of that time. It is empty in older records.
	StartedWith string `json:"started_with,omitempty"`
	// RestoredFrom names the removal that this worktree was brought back from.
	RestoredFrom string `json:"restored_from,omitempty"`
	// Untrusted is true while the task holds someone else's work, and the owner has not
	// passed --trust. It is then set up by TrustedConfig, and not by its own config.
	Untrusted bool `json:"untrusted,omitempty"`
	// Quarantined is true, along with Untrusted, while the task holds a stranger's pull request.
	// No command of the project runs in it then, and it inherits no env key or ignored file.
	Quarantined bool `json:"quarantined,omitempty"`
	// Parent is the task that this one is built on, or nil.
	Parent *Parent `json:"parent,omitempty"`
	// OwnerLock is, for a temporary worktree, the lock that its user holds.
	OwnerLock string `json:"owner_lock,omitempty"`
}

const metadataFormat record.Format[Metadata] = 1

// Origin is the commit that a task began at, and the name it was asked for by.
type Origin struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// Parent is a task that another is built on, as of the child's start or last update.
// Package parent tells what has become of it since.
type Parent struct {
	ID     string `json:"id"`
	Branch string `json:"branch"`
	Title  string `json:"title,omitempty"`
	// Commits are tips of the parent that the child was given, newest first. There are none while the parent
	// had no work. They are noted before they are merged, so the child may lack one, and git may have deleted it.
	Commits []string `json:"commits,omitempty"`
	// Landed is set once an update has found that the parent landed.
	Landed bool `json:"landed,omitempty"`
	// Parent is what the parent was built on. The child keeps this copy, since it may outlive both.
	Parent *Parent `json:"parent,omitempty"`
}

func metadataPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "task-metadata.json")
}

// ReadMetadata returns the zero value for a worktree that has none.
func ReadMetadata(checkout project.Checkout) (Metadata, error) {
	stored, err := metadataFormat.Read(metadataPath(checkout))
	if stored == nil {
		return Metadata{}, err
	}
	return *stored, nil
}

// Write stores the metadata with the worktree.
func (m Metadata) Write(checkout project.Checkout) error {
	m.SchemaVersion = metadataFormat.Version()
	return metadataFormat.Write(metadataPath(checkout), m)
}

// Summary is a task as results show it.
type Summary struct {
	ID                string  `json:"id"`
	Branch            string  `json:"branch"`
	Title             string  `json:"title"`
	TitleSource       string  `json:"title_source"`
	Brief             string  `json:"brief,omitempty"`
	CreatedFrom       *Origin `json:"created_from,omitempty"`
	UnavailableReason string  `json:"unavailable_reason,omitempty"`
}

// Summarize describes a task, given the outcome of reading its metadata.
func (m Metadata) Summarize(id, branch string, readErr error) Summary {
	summary := Summary{
		ID: id, Branch: branch, Title: m.Title, TitleSource: "recorded", Brief: m.Brief, CreatedFrom: m.CreatedFrom,
	}
	if m.Title == "" {
		summary.Title, summary.TitleSource = id, "identity-fallback"
	}
	if readErr != nil {
		summary.TitleSource, summary.UnavailableReason = "unavailable-fallback", readErr.Error()
	}
	return summary
}
