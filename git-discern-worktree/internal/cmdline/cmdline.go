// Package cmdline spells the commands that hints offer, ready to paste. It uses the long form of
// park, drop and the like, since a user's own executable may have taken the short one.
package cmdline

import "git-discern/lib/text"

// Worktree is a command of this verb.
func Worktree(words ...string) string {
	return text.Command(append([]string{"git", "discern", "worktree"}, words...)...)
}

// Resume gives a parked task a worktree again.
func Resume(id string) string { return text.Command("git", "discern", "start", "--from", id) }
