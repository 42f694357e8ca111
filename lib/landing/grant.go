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
