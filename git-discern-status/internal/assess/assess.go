// Package assess draws the conclusions from a snapshot: each task's state, the order
// of the rows, and where tasks will get in each other's way. Its functions are pure.
package assess

import (
	"cmp"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/snapshot"
)

// Assessment is what follows from one snapshot.
type Assessment struct {
	// Rows are the shown checkouts: the main one, and then the most pressing first.
	// A stack stays together, at the place of its most pressing task.
	Rows []*Row
	// Focus is the row of the snapshot's Focus, or nil.
	Focus *Row

	// Overlaps are found only in the fleet view. The widest comes first.
	Overlaps      []Overlap
	ADRCollisions []ADRCollision

	// Of the branches without a worktree, Unlanded hold work that is nowhere else, and
	// Contained work that is part of another branch. Only the main checkout's view has them.
	Unlanded, Contained []*snapshot.Branch
}

// Row is a checkout with its state.
type Row struct {
	*snapshot.Checkout
	State State
	// Parent is the row that this one is nested under, or nil.
	Parent *Row
}

// Assess classifies and sorts the shown checkouts, and compares them with each other.
func Assess(s *snapshot.Snapshot) *Assessment {
	a := &Assessment{ADRCollisions: findADRCollisions(s)}
	for _, c := range s.Shown() {
		row := &Row{Checkout: c, State: Classify(c, s.Now, s.CanAccept())}
		a.Rows = append(a.Rows, row)
		if c == s.Focus {
			a.Focus = row
		}
	}
	slices.SortStableFunc(a.Tasks(), byUrgency)
	nest(a.Tasks())
	if s.Fleet {
		a.Overlaps = findOverlaps(a.Tasks(), s.Stacks)
	}
	if !s.FromMain {
		return a
	}
	for _, b := range s.Branches {
		switch {
		case b.History.ContainedIn != "":
			a.Contained = append(a.Contained, b)
		case b.History.HasWork() || !b.History.Counted:
			a.Unlanded = append(a.Unlanded, b)
		}
	}
	return a
}

// Tasks are the rows but for the main checkout's.
func (a *Assessment) Tasks() []*Row {
	if len(a.Rows) > 0 && a.Rows[0].Main {
		return a.Rows[1:]
	}
	return a.Rows
}

// Others are the rows but for the focus.
func (a *Assessment) Others() []*Row {
	return slices.DeleteFunc(slices.Clone(a.Rows), func(row *Row) bool { return row == a.Focus })
}

// Sample keeps the main checkout's row and at most so many tasks, in their order. The user's own
// row always stays, and stale tasks give way to all but idle ones, so that they cannot hide live work.
func (a *Assessment) Sample(tasks int) []*Row {
	claim := func(row *Row) int {
		switch {
		case row.Main || row == a.Focus || row.Current:
			return 0
		case row.State.Group() == Idle:
			return 3
		case row.State.Is(Stale, StaleProven):
			return 2
		}
		return 1
	}
	byClaim := slices.Clone(a.Rows)
	slices.SortStableFunc(byClaim, func(a, b *Row) int { return claim(a) - claim(b) })
	dropped := map[*Row]bool{}
	for _, row := range byClaim[len(byClaim)-max(0, len(a.Tasks())-tasks):] {
		dropped[row] = true
	}
	return slices.DeleteFunc(slices.Clone(a.Rows), func(row *Row) bool { return dropped[row] })
}

func byUrgency(a, b *Row) int {
	_, rankA := a.State.place()
	_, rankB := b.State.place()
	switch {
	case rankA != rankB:
		return rankA - rankB
	case a.Current:
		return -1
	case b.Current:
		return 1
	}
	return cmp.Or(
		b.LastActive().Compare(a.LastActive()),
		strings.Compare(a.Branch, b.Branch),
		strings.Compare(a.Path, b.Path),
	)
}

// Consent is what a task that can land still needs from the owner.
type Consent string

// A task is ScopeLimited if standing grants cover some of the files that it changes, but not all.
const (
	Granted       Consent = "granted"
	NeedsApproval Consent = "needs-approval"
	ScopeLimited  Consent = "scope-limited"
)

// Consent is empty unless the task can land through accept.
func (r *Row) Consent() Consent {
	switch authority := r.Landing.Authority; {
	case authority == nil || !r.State.CanLand() && r.State != StaleProven:
		return ""
	case r.State == Queued || r.State != AwaitingOwner && authority.Granted():
		return Granted
	case authority.UncoveredTotal > 0 && authority.UncoveredTotal < len(r.ChangedPaths()):
		return ScopeLimited
	}
	return NeedsApproval
}

// Names lists how sentences refer to each row.
func Names(rows []*Row) []string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Name()
	}
	return names
}

// BranchNames lists the name of each branch.
func BranchNames(branches []*snapshot.Branch) (names []string) {
	for _, b := range branches {
		names = append(names, b.Name)
	}
	return names
}
