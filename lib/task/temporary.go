package task

import (
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/project"
)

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
	isEmpty := err == nil && len(entries) == 1 && checkout.Linked()
	if isEmpty && checkout.Branch == "" && NeedsCheckout(checkout) || HalfAdded(checkout) {
		return true
	}
	metadata, _ := ReadMetadata(checkout)
	return metadata.OwnerLock != ""
}

// HalfAdded reports an empty worktree that `git worktree add` has yet to give a HEAD.
// If that was killed, the entry makes fetch and gc fail until it is removed.
func HalfAdded(checkout project.Checkout) bool {
	if checkout.Head != "" || !checkout.Locked {
		return false
	}
	// Git translates the reason for its lock, so only the missing index tells it from a user's.
	if _, err := os.Lstat(filepath.Join(checkout.GitDir, "index")); err == nil {
		return false
	}
	entries, _ := os.ReadDir(checkout.Path)
	return len(entries) == 0 || len(entries) == 1 && entries[0].Name() == ".git"
}

// IsTemporaryOf reports a temporary worktree that whoever holds ownerLock may clear: one of
// its own, or one without an owner, which is still being made or was killed at that.
func IsTemporaryOf(checkout project.Checkout, ownerLock string) bool {
	if !IsTemporary(checkout) {
		return false
	}
	metadata, _ := ReadMetadata(checkout)
	return metadata.OwnerLock == "" || metadata.OwnerLock == ownerLock
}
