package consent

import (
	"context"
	"slices"

	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/landing"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// IDs are those of the parents.
func IDs(parents []landing.Parent) (ids []string) {
	for _, p := range parents {
		ids = append(ids, p.ID)
	}
	return ids
}

// NewRequest finds the offer's unlanded parents. It calls git only for a task that was started from another.
func NewRequest(ctx context.Context, s *repository.State, o submission.Offer) (Request, error) {
	r := Request{Offer: o}
	// A task whose metadata is damaged must still be able to land.
	metadata, _ := task.ReadMetadata(o.Checkout)
	chain, err := parent.Read(s.Project, metadata.Parent, s.Refs, s.HasLanded)
	if err != nil {
		return r, err
	}
	unlanded, err := chain.Unlanded(ctx, s.Git, o.Head, s.Trunk)
	if err != nil || len(unlanded) == 0 {
		return r, err
	}
	checkouts, err := s.Project.Checkouts()
	for _, link := range unlanded {
		holder := project.Holder(checkouts, link.Branch)
		r.Parents = append(r.Parents, landing.Parent{ID: link.ID, Branch: link.Branch, Checkout: holder})
	}
	return r, err
}

// Brings is a sentence that names the parents, or empty if there are none.
func (r Request) Brings() string {
	if len(r.Parents) == 0 {
		return ""
	}
	return r.EffortID + " brings the unlanded work of " + text.List(IDs(r.Parents), 6) + ", which it is built on."
}

// IsBuiltOn reports whether the task with that id is among the parents.
func (r Request) IsBuiltOn(id string) bool { return slices.Contains(IDs(r.Parents), id) }

// After leaves out the parents that land before the request, by their own consent.
func (r Request) After(earlier []string) Request {
	isEarlier := func(p landing.Parent) bool { return slices.Contains(earlier, p.ID) }
	r.Parents = slices.DeleteFunc(slices.Clone(r.Parents), isEarlier)
	return r
}

// ParentsFirst keeps the order, except that it moves a parent ahead of its child.
func ParentsFirst[T any](items []T, requestOf func(T) Request) (ordered []T) {
	placed := make([]bool, len(items))
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		for _, p := range slices.Backward(requestOf(items[i]).Parents) {
			if at := slices.IndexFunc(items, func(item T) bool { return requestOf(item).EffortID == p.ID }); at >= 0 {
				place(at)
			}
		}
		ordered = append(ordered, items[i])
	}
	for i := range items {
		place(i)
	}
	return ordered
}
