// Package parent holds the rule of stacks: which task a task is built on now, where its own
// work begins, and whose unlanded work it would bring along.
package parent

import (
	"cmp"
	"slices"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// State is what has become of a parent.
type State string

// The states.
const (
	// Open has a branch with work that the trunk lacks. It may be parked.
	Open State = "open"
	// Empty has a branch, and has given the child no work yet.
	Empty State = "empty"
	// Landed has its work on the trunk, by a merge, a squash or a rebase.
	Landed State = "landed"
	// Gone has lost its branch, and is not known to have landed.
	Gone State = "gone"
)

// Link is one parent as it is now.
type Link struct {
	ID     string `json:"id"`
	Branch string `json:"branch"`
	Title  string `json:"title,omitempty"`
	State  State  `json:"state"`
	// Tip is where its branch is, or where that last was. It is empty if nothing tells.
	Tip string `json:"tip,omitempty"`
	// Commits are those of the record. The child may lack them, and git may have deleted them.
	Commits []string `json:"-"`
}

// IsUnlanded reports a parent with work that the trunk is not known to have.
func (l Link) IsUnlanded() bool { return l.State == Open || l.State == Gone }

// Chain is a task's parent, that one's parent and so on. It is empty for a task that was started from the trunk.
type Chain []Link

// LandedFunc reports whether the trunk has all the work of a commit, if only as a copy.
type LandedFunc func(commit string) (bool, error)

// Read finds what has become of the parents in a task's metadata. Refs are those that trunk.Read returns.
// It asks landed once for each parent, and starts no git itself while their branches exist.
func Read(p *project.Project, recorded *task.Parent, refs map[string]git.Ref, landed LandedFunc) (Chain, error) {
	r := Reader{project: p, refs: refs}
	r.renamed = func(id string) string {
		checkouts, _ := p.Checkouts()
		return branchesByID(p, checkouts)[id]
	}
	r.existing = func(commits ...string) (string, error) { return existing(p.Repo(), commits...) }
	return r.Read(recorded, landed)
}

// Read is the function Read, with no git call.
func (r Reader) Read(recorded *task.Parent, landed LandedFunc) (Chain, error) {
	var chain Chain
	for ; recorded != nil; recorded = recorded.Parent {
		current := *recorded
		// A parent that lands takes along all that it is built on, though no copy of that may be found.
		current.Landed = current.Landed || len(chain) > 0 && chain[len(chain)-1].State == Landed
		link, err := r.readLink(current, landed)
		if err != nil {
			return nil, err
		}
		chain = append(chain, link)
	}
	return chain, nil
}

func (r Reader) readLink(recorded task.Parent, landed LandedFunc) (Link, error) {
	link := Link{ID: recorded.ID, Branch: recorded.Branch, Title: recorded.Title, Commits: recorded.Commits}
	if recorded.Landed {
		link.State = Landed
		return link, nil
	}
	if r.refs[git.Heads+link.Branch].ID == "" {
		link.Branch = cmp.Or(r.renamed(link.ID), link.Branch)
	}
	link.Tip = r.refs[git.Heads+link.Branch].ID
	if link.Tip == "" {
		return r.readRemoved(link, landed)
	}
	onTrunk, err := landed(link.Tip)
	switch {
	case !onTrunk:
		link.State = Open
	case len(link.Commits) == 0:
		link.State = Empty
	default:
		link.State = Landed
	}
	return link, err
}

// readRemoved judges a parent without a branch by the note of its removal, or else by the last commits known of it.
func (r Reader) readRemoved(link Link, landed LandedFunc) (Link, error) {
	last, err := fateFormat.Read(fatePath(r.project, link.ID))
	if err != nil {
		return link, err
	}
	link.State = Gone
	if last != nil && last.Landed {
		link.State = Landed
	}
	if last != nil && last.Tip != "" {
		link.Tip, err = r.existing(last.Tip)
	}
	if err != nil || link.State == Landed {
		return link, err
	}
	known := link.Tip
	if known == "" {
		known, err = r.existing(link.Commits...)
	}
	if known == "" {
		return link, err
	}
	onTrunk, err := landed(known)
	if onTrunk {
		link.State = Landed
	}
	return link, err
}

// Base is the parent that the task follows, is compared with, and asks to be merged into.
// It is nil if that is the trunk.
func (c Chain) Base() *Link {
	if i := slices.IndexFunc(c, func(link Link) bool { return link.State == Open }); i >= 0 {
		return &c[i]
	}
	return nil
}
