package watch

import (
	"maps"
	"slices"
	"sync"
	"time"

	"git-discern/git-discern-status/internal/observe"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
)

// memory keeps each checkout's uncommitted work from one look to the next.
type memory struct {
	sync.Mutex
	// known is what the latest look used, by path, and earlier what the one before it did.
	known, earlier map[string]*reading
}

// reading is one answer of git about a checkout.
type reading struct {
	worktree git.Worktree
	changes  snapshot.Changes
	at       time.Time
	signs    stamps
	// files are listed when a sweep first needs them.
	files *fileList
	// outdated means that the next look must ask git again.
	outdated bool
}

// A sweep misses a few things, such as an edit in a submodule, so a look also renews a few of the oldest readings.
const renewedEachLook = 10

func (m *memory) beginLook() {
	m.earlier, m.known = m.known, map[string]*reading{}
	oldestFirst := slices.SortedFunc(maps.Values(m.earlier), func(a, b *reading) int { return a.at.Compare(b.at) })
	for _, r := range oldestFirst[:min(len(oldestFirst), renewedEachLook)] {
		r.outdated = r.outdated || time.Since(r.at) > whileIdle
	}
}

// recall is an observe.ChangesFunc.
func (m *memory) recall(c *snapshot.Checkout, gitSettings []string) snapshot.Changes {
	r := m.earlier[c.Path]
	if r == nil || r.outdated || r.worktree != c.Worktree || r.signs.changed() {
		r = &reading{worktree: c.Worktree, at: time.Now(), signs: stamp(signsOfCheckout(c))}
		r.changes = observe.ReadChanges(c, gitSettings)
	}
	m.Lock()
	defer m.Unlock()
	m.known[c.Path] = r
	changes := r.changes
	changes.Files = slices.Clone(changes.Files)
	return changes
}

func (m *memory) showsSign() bool {
	for _, r := range m.known {
		if r.signs.changed() {
			return true
		}
	}
	return false
}
