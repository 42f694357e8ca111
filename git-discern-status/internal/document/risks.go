package document

import (
	"cmp"
	"slices"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
)

type risks struct {
	FleetCollisions  []fileCollision `json:"fleet_collisions,omitempty"`
	ADRCollisions    []adrCollision  `json:"adr_collisions,omitempty"`
	IdentityClashes  []clash         `json:"identity_clashes,omitempty"`
	UnlandedBranches []string        `json:"unlanded_branches,omitempty"`
	ContainedRefs    []containedRef  `json:"contained_refs,omitempty"`
}

type fileCollision struct {
	Branches [2]string `json:"branches"`
	Total    int       `json:"total"`
}

type adrCollision struct {
	Number   string   `json:"number"`
	Branches []string `json:"branches"`
}

type clash struct {
	Kind  string   `json:"kind"`
	Value string   `json:"value"`
	Paths []string `json:"paths"`
}

type containedRef struct {
	Branch      string `json:"branch"`
	ContainedIn string `json:"contained_in"`
}

func risksOf(s *snapshot.Snapshot, a *assess.Assessment) risks {
	found := risks{FleetCollisions: collidingPairs(a.Overlaps), UnlandedBranches: assess.BranchNames(a.Unlanded)}
	for _, collision := range a.ADRCollisions {
		found.ADRCollisions = append(found.ADRCollisions, adrCollision{collision.Number, collision.Branches})
	}
	for _, shared := range s.Clashes {
		entry := clash{Kind: shared.Kind, Value: shared.Value}
		for _, c := range shared.Checkouts {
			entry.Paths = append(entry.Paths, c.Path)
		}
		found.IdentityClashes = append(found.IdentityClashes, entry)
	}
	for _, b := range a.Contained {
		found.ContainedRefs = append(found.ContainedRefs, containedRef{b.Name, b.History.ContainedIn})
	}
	return found
}

// collidingPairs puts the pairs with the most shared files first.
func collidingPairs(overlaps []assess.Overlap) (pairs []fileCollision) {
	totals := map[[2]*assess.Row]int{}
	for _, overlap := range overlaps {
		for i, a := range overlap.Tasks {
			for _, b := range overlap.Tasks[i+1:] {
				totals[[2]*assess.Row{a, b}] += len(overlap.Paths)
			}
		}
	}
	for pair, total := range totals {
		pairs = append(pairs, fileCollision{[2]string{pair[0].BranchOrID(), pair[1].BranchOrID()}, total})
	}
	slices.SortFunc(pairs, func(a, b fileCollision) int {
		return cmp.Or(b.Total-a.Total, slices.Compare(a.Branches[:], b.Branches[:]))
	})
	return pairs
}
