package watch

import (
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
	// files are listed when a sweep first needs them, and touched is what it found.
	files   *fileList
	touched bool
}

func (m *memory) beginLook() { m.earlier, m.known = m.known, map[string]*reading{} }

// recall is an observe.ChangesFunc.
func (m *memory) recall(c *snapshot.Checkout, gitSettings []string) snapshot.Changes {
	// A sweep misses a few things, such as an edit in a submodule, so no reading is kept for good.
	longest := max(time.Minute, time.Duration(len(m.earlier))*2*time.Second)
	r := m.earlier[c.Path]
	if r == nil || r.touched || r.worktree != c.Worktree || time.Since(r.at) > longest || r.signs.changed() {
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
