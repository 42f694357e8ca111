// Package forge asks GitHub and GitLab about pull requests, and opens and changes them. It goes through
// gh and glab, so it never sees a token.
package forge

import (
	"context"
	"slices"
	"time"

	"git-discern/lib/pullrequest"
)

// PullRequest is what a forge says of one. All of its text is a stranger's.
type PullRequest struct {
	Number           int
	URL, Title, Body string
	State            pullrequest.State
	Draft            bool
	Review           pullrequest.Review
	Checks           pullrequest.Checks
	// Commit is the head, and Base the branch that it would be merged into.
	Commit, Base string
	// Repository is the path of the one that has the head's branch. It is empty if that was deleted.
	Repository string

	// nodeID is what GitHub's mutations call it.
	nodeID string
}

// Question asks for the pull request of that number, or else for those from branches of that name.
type Question struct {
	Number int
	Branch string
}

// Answers has the pull requests for each question, newest first. A question that went unanswered has no entry.
type Answers map[Question][]PullRequest

// Proposal is a pull request to open.
type Proposal struct {
	// From is the repository that has the Branch.
	From                      Address
	Branch, Base, Title, Body string
	Draft                     bool
}

// Edit changes a pull request. What is empty or nil stays as it is.
type Edit struct {
	Base, Title, Body string
	Draft             *bool
}

// Forge is one repository on GitHub or GitLab. Its errors are *Failure, unless the context has ended.
type Forge interface {
	// Find may return some answers along with an error. Bodies are fetched only for a single question.
	Find(ctx context.Context, questions ...Question) (Answers, error)
	Open(ctx context.Context, proposal Proposal) (PullRequest, error)
	Edit(ctx context.Context, pr PullRequest, edit Edit) error
	// AutoMerge has the forge merge the pull request once its rules allow, if the head is still pr.Commit.
	AutoMerge(ctx context.Context, pr PullRequest) error
	// ProposalURL is the page on which a person can open the pull request.
	ProposalURL(proposal Proposal) string
}

// timeout is as long as GitLab itself lets a query run. GitHub gives up sooner.
const timeout = 30 * time.Second

// New returns nil for the kind None. The tool runs in dir, which must hold no stranger's files.
func New(kind Kind, repository Address, dir string) Forge {
	switch kind {
	case GitHub:
		return github{repository, tool{"gh", repository.Host, dir, timeout}}
	case GitLab:
		return gitlab{repository, tool{"glab", repository.Host, dir, timeout}}
	}
	return nil
}

// findInBatches goes on after a partial answer. After any other failure, the next call would fare no better.
func findInBatches(questions []Question, size int, ask func([]Question, Answers) error) (Answers, error) {
	answers := Answers{}
	var failure error
	for batch := range slices.Chunk(questions, size) {
		err := ask(batch, answers)
		if err != nil && ReasonOf(err) != Partial {
			return answers, err
		}
		if failure == nil {
			failure = err
		}
	}
	return answers, failure
}
