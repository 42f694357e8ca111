// Package task holds what is recorded about a task: its wording, how far its
// setup got, its resources, and what is left when its worktree goes.
package task

import (
	"os"
	"path/filepath"
	"strings"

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
	// RestoredFrom names the removal that this worktree was brought back from.
	RestoredFrom string `json:"restored_from,omitempty"`
	// OwnerLock is, for a temporary worktree, the lock that its user holds.
	OwnerLock string `json:"owner_lock,omitempty"`
}

// Origin is the commit that a task began at, and the name it was asked for by.
type Origin struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

func metadataPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "task-metadata.json")
}

// ReadMetadata returns the zero value for a worktree that has none.
func ReadMetadata(checkout project.Checkout) (Metadata, error) {
	stored, err := record.Read[Metadata](metadataPath(checkout))
	if stored == nil {
		return Metadata{}, err
	}
	return *stored, nil
}

// Write stores the metadata with the worktree.
func (m Metadata) Write(checkout project.Checkout) error {
	m.SchemaVersion = record.Version
	return record.Write(metadataPath(checkout), m)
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
	summary := Summary{ID: id, Branch: branch, Title: m.Title, TitleSource: "recorded", Brief: m.Brief, CreatedFrom: m.CreatedFrom}
	if m.Title == "" {
		summary.Title, summary.TitleSource = id, "identity-fallback"
	}
	if readErr != nil {
		summary.TitleSource, summary.UnavailableReason = "unavailable-fallback", readErr.Error()
	}
	return summary
}

// TemporaryPrefix begins git's name for a worktree that a verb makes for its own
// use. Being part of the name, it is there from the worktree's first moment.
const TemporaryPrefix = "discern-tmp-"

// IsTemporary reports whether a worktree is a verb's scratch space, and so no task.
// Anyone can choose such a name, so it must also have an owner, or be too new to hold anything.
func IsTemporary(checkout project.Checkout) bool {
	if checkout.Main || !strings.HasPrefix(checkout.Name(), TemporaryPrefix) {
		return false
	}
	// This look comes first, since the owner is recorded before any file is checked out.
	entries, err := os.ReadDir(checkout.Path)
	if err == nil && len(entries) == 1 && checkout.Linked() && checkout.Branch == "" && NeedsCheckout(checkout) || HalfAdded(checkout) {
		return true
	}
	metadata, _ := ReadMetadata(checkout)
	return metadata.OwnerLock != ""
}

// HalfAdded reports an empty worktree that `git worktree add` has yet to give a HEAD.
// If that was killed, the entry makes fetch and gc fail until it is removed.
func HalfAdded(checkout project.Checkout) bool {
	if checkout.Head != "" || checkout.LockReason != "initializing" {
		return false
	}
	entries, _ := os.ReadDir(checkout.Path)
	return len(entries) == 0 || len(entries) == 1 && entries[0].Name() == ".git"
}

// BusyLock is the lock of whoever sets up, updates or removes the worktree that git calls name.
func BusyLock(p *project.Project, name string) string {
	return filepath.Join(p.StateDir(), "locks", "checkout-"+name)
}
