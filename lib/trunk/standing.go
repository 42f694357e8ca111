package trunk

import (
	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/text"
)

// Standing is how far behind the remote trunk something is, judged.
type Standing string

// The standings.
const (
	Current    Standing = "current"
	Lagging    Standing = "lagging"
	Stale      Standing = "stale"
	Unjudged   Standing = "unjudged"
	Unmeasured Standing = "unmeasured"
)

// Judge rates a number of commits behind. No threshold is assumed that the project did not set.
func Judge(behind int, limits config.TrunkDistance) Standing {
	switch {
	case behind == 0:
		return Current
	case limits.FailBehind != nil && behind >= *limits.FailBehind:
		return Stale
	case limits.WarnBehind != nil && behind >= *limits.WarnBehind:
		return Lagging
	case limits.WarnBehind == nil && limits.FailBehind == nil:
		return Unjudged
	}
	return Current
}

// CatchUp is the command that brings the local trunk level with the remote one.
// It is empty if the two have diverged and no checkout could hold their merge.
func (t Trunk) CatchUp(checkouts []project.Checkout, diverged bool) string {
	for _, checkout := range checkouts {
		switch {
		case checkout.Branch != t.Name || checkout.Path == "":
		case diverged:
			// Without --ff, merge.ff = only would have git refuse.
			return checkout.GitCommand("merge", "--ff", t.Remote.Name)
		default:
			return checkout.GitCommand("merge", "--ff-only", "--no-overwrite-ignore", t.Remote.Name)
		}
	}
	if diverged {
		return ""
	}
	return text.Command("git", "fetch", "--no-write-fetch-head", ".", t.Remote.Name+":"+t.Local.Name)
}
