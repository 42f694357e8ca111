package task

import (
	"os"
	"path/filepath"

	"git-discern/lib/project"
)

// UpdateJournalPath is the record that update keeps for as long as git merges in the checkout.
func UpdateJournalPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "update.json")
}

// UpdateInterrupted reports whether an update was killed during its merge. What looks like
// edits may then be half of that merge, which the next update takes back.
func UpdateInterrupted(p *project.Project, checkout project.Checkout) bool {
	journaled := func() bool {
		_, err := os.Lstat(UpdateJournalPath(checkout))
		return err == nil
	}
	// An update that ends between the first two looks must not pass for a killed one.
	return journaled() && !IsBusy(p, checkout.Name()) && journaled()
}
