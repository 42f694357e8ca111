package history

import (
	"git-discern/lib/ancestry"
	"git-discern/lib/git"
)

// RemoteBranch is how a tip stands against its published copy. No commit of a trunk is in its lists.
type RemoteBranch struct {
	// Unpulled are the commits that only the copy has, and Unshared those that only the tip has.
	Unpulled, Unshared []string
	// Estranged is true if both have own commits, and share none.
	Estranged bool
	// OnNewerTrunk is true if the copy has commits of a trunk that the tip lacks.
	OnNewerTrunk bool
}

func compareWithPublished(trunks trunks, history, published ancestry.Set) (remote RemoteBranch) {
	for n, id := range trunks.graph.IDs {
		switch {
		case published.Has(n) == history.Has(n):
		case trunks.either.Has(n):
			remote.OnNewerTrunk = remote.OnNewerTrunk || published.Has(n)
		case published.Has(n):
			remote.Unpulled = append(remote.Unpulled, id)
		default:
			remote.Unshared = append(remote.Unshared, id)
		}
	}
	if len(remote.Unpulled) == 0 {
		return RemoteBranch{}
	}
	ours := trunks.firstOwnOf(history)
	remote.Estranged = len(ours) > 0 && len(git.Shared(ours, trunks.firstOwnOf(published))) == 0
	return remote
}
