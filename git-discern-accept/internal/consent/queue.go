package consent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/waiting"
	"git-discern/lib/landing"
)

// Queue sorts the submissions by what it would take to land them.
type Queue struct {
	// Ready are in the order in which they would land.
	Ready []Request
	// Granted are those of Ready that need no yes.
	Granted []Request
	// Held cannot land in a batch. Each has a Cause and a Remedy.
	Held []landing.Entry
}

// ReadQueue counts a task that another run is landing as ready, since that run may stop short of it.
// The manner is for all of the requests.
func ReadQueue(ctx context.Context, s *repository.State, manner waiting.Manner) (Queue, error) {
	var q Queue
	stored, err := s.Queue()
	if err != nil {
		return q, err
	}
	for _, entry := range stored.Entries {
		if entry.Reason == "" && len(entry.Variances) > 0 {
			entry.Cause, entry.Remedy = "It has an unmet checkpoint, which the owner must waive.", entry.Command()
		}
		if entry.Cause != "" && (!entry.BeingLanded || len(entry.Variances) > 0) {
			q.Held = append(q.Held, entry)
			continue
		}
		submitted, _ := landing.ReadSubmission(entry.Checkout)
		if submitted == nil || submitted.Head != entry.Head {
			// It has been withdrawn or replaced in this very moment.
			continue
		}
		request, err := NewRequest(ctx, s, submission.Offer{Checkout: entry.Checkout, Submission: submitted})
		if err != nil {
			entry.Cause, entry.Remedy = "Its parents cannot be read: "+err.Error()+".", entry.Command()
			q.Held = append(q.Held, entry)
			continue
		}
		request.Manner = manner
		q.Ready = append(q.Ready, request)
	}
	q.Ready = ParentsFirst(q.Ready, func(r Request) Request { return r })
	var granted []string
	for _, request := range q.Ready {
		if request.After(granted).Judge(stored.Rules(), request.Paths).Granted() {
			q.Granted, granted = append(q.Granted, request), append(granted, request.EffortID)
		}
	}
	return q, nil
}

// IsGranted reports whether a request of Ready is among Granted.
func (q Queue) IsGranted(r Request) bool {
	return slices.ContainsFunc(q.Granted, func(other Request) bool { return other.Submission == r.Submission })
}

// Listed is Ready as the owner is shown it: a parent that is in the list itself is not named again.
func (q Queue) Listed() (listed []Request) {
	var earlier []string
	for _, request := range q.Ready {
		listed, earlier = append(listed, request.After(earlier)), append(earlier, request.EffortID)
	}
	return listed
}

// Ungranted are those of Listed that need a yes.
func (q Queue) Ungranted() []Request { return slices.DeleteFunc(q.Listed(), q.IsGranted) }

// Confirmed is Ready once the owner has said yes to it. A granted task still lands by its grant.
func (q Queue) Confirmed() []Request {
	confirmed := slices.Clone(q.Ready)
	for i, request := range confirmed {
		confirmed[i].SaidYes = !q.IsGranted(request)
	}
	return confirmed
}

// Token ties a yes to the commits that need one. It guards against mistakes, and is no secret.
func (q Queue) Token() string {
	var heads []string
	for _, request := range q.Ungranted() {
		heads = append(heads, request.Head)
	}
	slices.Sort(heads)
	sum := sha256.Sum256(fmt.Append(nil, heads))
	return fmt.Sprintf("%x", sum[:5])
}
