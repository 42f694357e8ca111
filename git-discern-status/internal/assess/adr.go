package assess

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
)

// ADRCollision is a number that several branches have given to a new decision record.
type ADRCollision struct {
	Number string
	// Branches name the claimants for programs, and Names for people. Each list is sorted by itself.
	Branches, Names, Paths []string
}

// claim is one branch's new decision record.
type claim struct {
	branch, name, path string
	history            *history.Measurement
}

// findADRCollisions keeps, in a task's own view, only the collisions of that task.
func findADRCollisions(s *snapshot.Snapshot) (collisions []ADRCollision) {
	claims := findClaims(s)
	byNumber := func(a, b snapshot.ADR) int {
		return cmp.Or(strings.Compare(a.Number, b.Number), strings.Compare(a.Folder, b.Folder))
	}
	for _, adr := range slices.SortedFunc(maps.Keys(claims), byNumber) {
		if !isContested(claims[adr]) {
			continue
		}
		collision := newCollision(adr.Number, claims[adr])
		concernsFocus := s.Focus != nil && slices.Contains(collision.Branches, s.Focus.BranchOrID())
		if len(collision.Branches) > 1 && (s.Fleet || s.FromMain || concernsFocus) {
			collisions = append(collisions, collision)
		}
	}
	return collisions
}

func findClaims(s *snapshot.Snapshot) map[snapshot.ADR][]claim {
	claims := map[snapshot.ADR][]claim{}
	add := func(c claim, paths []string) {
		for _, c.path = range paths {
			if adr, isRecord := snapshot.ParseADR(c.path, s.Config.Map.Dir); isRecord {
				claims[adr] = append(claims[adr], c)
			}
		}
	}
	for _, c := range s.Tasks() {
		add(claim{branch: c.BranchOrID(), name: c.Name(), history: &c.History}, c.AddedPaths())
	}
	contested := contestedPaths(s, claims)
	if len(contested) == 0 {
		return claims
	}
	for _, b := range s.Branches {
		add(claim{branch: b.Name, name: b.Name, history: &b.History}, b.History.Layer.Added(contested))
	}
	return claims
}

// contestedPaths finds the records of branches without a worktree whose number another addition contests.
// Only those can collide, and listing every record for each branch of a stack would be quadratic.
func contestedPaths(s *snapshot.Snapshot, ofTasks map[snapshot.ADR][]claim) map[string]bool {
	additions := map[snapshot.ADR][]claim{}
	seen := map[*history.Layer]bool{}
	for _, b := range s.Branches {
		for layer := b.History.Layer; layer != nil && !seen[layer]; layer = layer.Below {
			seen[layer] = true
			for _, path := range layer.Diff.Added {
				if adr, isRecord := snapshot.ParseADR(path, s.Config.Map.Dir); isRecord {
					additions[adr] = append(additions[adr], claim{path: path, history: &b.History})
				}
			}
		}
	}
	contested := map[string]bool{}
	for adr, claims := range additions {
		if !isContested(slices.Concat(claims, ofTasks[adr])) {
			continue
		}
		for _, c := range claims {
			contested[c.path] = true
		}
	}
	return contested
}

// isContested is false for one record that several branches have through a commit that they share.
func isContested(claims []claim) bool {
	first := claims[0]
	return slices.ContainsFunc(claims, func(c claim) bool {
		return c.path != first.path || c.history != first.history && !c.history.SharesCommits(first.history)
	})
}

func newCollision(number string, claims []claim) ADRCollision {
	distinct := func(field func(claim) string) (values []string) {
		for _, c := range claims {
			values = append(values, field(c))
		}
		slices.Sort(values)
		return slices.Compact(values)
	}
	return ADRCollision{
		Number:   number,
		Branches: distinct(func(c claim) string { return c.branch }),
		Names:    distinct(func(c claim) string { return c.name }),
		Paths:    distinct(func(c claim) string { return c.path }),
	}
}
