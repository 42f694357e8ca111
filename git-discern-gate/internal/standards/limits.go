package standards

import (
	"fmt"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/text"
)

// Enforce gives a branch's own standards the limits that they must keep, and words each way in which
// the branch has loosened the trunk's. atFork are the standards where the branch left the trunk: they
// tell what the branch edited from what the trunk has changed since, which is no fault of the branch.
func Enforce(own, onTrunk, atFork []config.Standard) (enforced []config.Standard, loosened []string) {
	enforced = slices.Clone(own)
	for _, trunks := range onTrunk {
		mine, forked := Named(enforced, trunks.Name), Named(atFork, trunks.Name)
		inherited := mine != nil && forked != nil && measuresAlike(*mine, *forked)
		switch {
		case mine == nil && forked == nil:
			// The trunk added it later.
		case mine == nil:
			loosened = append(loosened, trunks.Name+" is removed")
		case inherited && !measuresAlike(*mine, trunks):
			// The trunk redefined it later, so only the limit at the fork can be compared.
			if tighter(*forked, mine.Limit) {
				loosened = append(loosened, looserLimit(*mine, *forked))
			}
		case !measuresAlike(*mine, trunks):
			loosened = append(loosened, trunks.Name+" has another run, metric or direction")
		case inherited && (mine.Limit == forked.Limit || tighter(*mine, forked.Limit) && tighter(trunks, mine.Limit)):
			// The branch left the limit alone, or tightened it less than the trunk has.
			mine.Limit = trunks.Limit
		case tighter(trunks, mine.Limit):
			loosened = append(loosened, looserLimit(*mine, trunks))
			mine.Limit = trunks.Limit
		}
	}
	return enforced, loosened
}

func measuresAlike(a, b config.Standard) bool {
	return a.Run == b.Run && a.Metric == b.Metric && a.Direction == b.Direction
}

func looserLimit(mine, required config.Standard) string {
	return fmt.Sprintf("%s has the limit %s in place of %s",
		mine.Name, text.Number(mine.Limit), text.Number(required.Limit))
}
