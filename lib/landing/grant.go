package landing

import (
	"path/filepath"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

// Grant is the owner's consent, given in advance, to one landing of a branch.
type Grant struct {
	Version   int       `json:"version"`
	Branch    string    `json:"branch"`
	GrantedAt time.Time `json:"granted_at"`
}

const grantFormat record.Format[Grant] = 1

func grantPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "effort-grant")
}

// ReadGrant returns nil if the branch has no grant, or none that can be read.
func ReadGrant(checkout project.Checkout, branch string) *Grant {
	grant, _ := grantFormat.Read(grantPath(checkout))
	if grant != nil && grant.Branch == branch && !grant.GrantedAt.IsZero() {
		return grant
	}
	return nil
}

// GiveGrant grants the branch that is checked out.
func GiveGrant(checkout project.Checkout, now time.Time) error {
	return grantFormat.Write(grantPath(checkout), Grant{grantFormat.Version(), checkout.Branch, now.UTC()})
}

// RevokeGrant is also how a landing spends one.
func RevokeGrant(checkout project.Checkout) error { return grantFormat.Remove(grantPath(checkout)) }

// Parent is an unlanded task whose commits another would bring along.
type Parent struct {
	ID, Branch string
	// Checkout is nil if it has no worktree.
	Checkout *project.Checkout
}

// Covering returns the grant if it covers a task that brings these parents along, and else nil. One task's grant
// is no consent to another's work, so each parent needs its own. Those without one are ungranted.
// A nil grant covers nothing, and no parent is then looked at.
func (g *Grant) Covering(parents []Parent) (_ *Grant, ungranted []Parent) {
	if g == nil {
		return nil, nil
	}
	for _, p := range parents {
		if p.Checkout == nil || ReadGrant(*p.Checkout, p.Branch) == nil {
			ungranted = append(ungranted, p)
		}
	}
	if len(ungranted) > 0 {
		return nil, ungranted
	}
	return g, nil
}
