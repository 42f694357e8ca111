package standards

import (
	"fmt"
	"reflect"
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
			loosened = append(loosened, trunks.Name+" has another "+redefinition(*mine, trunks))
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

func measuresAlike(a, b config.Standard) bool { return redefinition(a, b) == "" }

// redefinition names the first thing that gives two standards' numbers different meanings, if anything does.
func redefinition(a, b config.Standard) string {
	switch {
	case a.Extract != b.Extract:
		return "extract"
	case a.Artifact != b.Artifact:
		return "artifact"
	case a.Source() != b.Source() && a.Producer != "":
		return "command in its producer, " + a.Producer
	case a.Source() != b.Source():
		return "run"
	case a.Metric != b.Metric:
		return "metric"
	case a.Direction != b.Direction:
		return "direction"
	case !reflect.DeepEqual(a.Per, b.Per):
		return "per"
	case a.Scale != b.Scale:
		return "scale"
	}
	return ""
}

func looserLimit(mine, required config.Standard) string {
	return fmt.Sprintf("%s has the limit %s in place of %s",
		mine.Name, text.Number(mine.Limit), text.Number(required.Limit))
}
