// Package pullrequest holds what was last learnt about a task's pull request. It uses no network.
package pullrequest

import (
	"path/filepath"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// State is whether a pull request is open. It is empty if no forge has said.
type State string

// The states.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// Review is the reviewers' decision. It is empty if there is none, and none is asked for.
type Review string

// The decisions.
const (
	Approved         Review = "approved"
	ChangesRequested Review = "changes_requested"
	ReviewRequired   Review = "review_required"
)

// Checks sums up the forge's checks of a commit. It is empty if there are none.
type Checks string

// The outcomes.
const (
	ChecksPassed  Checks = "passed"
	ChecksFailed  Checks = "failed"
	ChecksRunning Checks = "running"
)

// Record is a pull request as the forge described it at CheckedAt.
type Record struct {
	Version int `json:"version"`
	// Branch is the task's local branch.
	Branch string `json:"branch"`
	Number int    `json:"number"`
	URL    string `json:"url,omitempty"`
	State  State  `json:"state,omitempty"`
	Draft  bool   `json:"draft,omitempty"`
	Review Review `json:"review,omitempty"`
	Checks Checks `json:"checks,omitempty"`
	// Base is the remote's name for the branch that the pull request would be merged into.
	Base string `json:"base,omitempty"`
	// Commit is the pull request's head, of which State and Checks speak. This repository may lack it.
	Commit    string    `json:"commit"`
	CheckedAt time.Time `json:"checked_at"`
	// Source is set if the task was made from the pull request, which is then not ours to publish.
	Source *Source `json:"source,omitempty"`
	// Published is set if `pr publish` has opened or updated the pull request.
	Published *Published `json:"published,omitempty"`
}

// Published is what the task called for when it was last published. Where the forge has
// something else, a person chose that.
type Published struct {
	Title string `json:"title"`
	Base  string `json:"base"`
}

// Source is where `pr checkout` got a task's commits.
type Source struct {
	Remote string `json:"remote"`
	// Ref is the forge's pull ref, such as refs/pull/7/head.
	Ref string `json:"ref"`
	// Commit is the last head that was brought into the task. It is empty if that is not known.
	Commit string `json:"commit"`
}

const format record.Format[Record] = 1

func path(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "pull-request.json")
}

// Read returns nil if there is no record, or the checkout has since been switched to another branch.
func Read(checkout project.Checkout) (*Record, error) {
	stored, err := format.Read(path(checkout))
	if stored == nil || !checkout.Holds(stored.Branch) {
		return nil, err
	}
	return stored, nil
}

// Write stores the record with the worktree.
func (r Record) Write(checkout project.Checkout) error {
	r.Version = format.Version()
	return format.Write(path(checkout), r)
}
