package install

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/record"
	"git-discern/lib/text"
)

// keptUnused also bounds the entries that hold no files, which the size limit never reaches.
const keptUnused = 90 * 24 * time.Hour

// list returns the entries, the latest used first, and the keys of folders that are no entry.
// It leaves out what a newer release wrote.
func (s Store) list() (entries []*entry, broken []string) {
	folders, _ := os.ReadDir(s.dir)
	for _, folder := range folders {
		key, isPartial := strings.CutSuffix(folder.Name(), partial)
		switch found, err := s.find(key); {
		case len(key) != keyLength || errors.Is(err, record.ErrNewer):
		case found == nil || isPartial:
			broken = append(broken, key)
		default:
			entries = append(entries, found)
		}
	}
	slices.SortFunc(entries, func(a, b *entry) int { return b.usedAt.Compare(a.usedAt) })
	return entries, broken
}

// Usage is how full the store is. Entries counts those that hold files.
type Usage struct {
	Entries    int   `json:"entries"`
	Bytes      int64 `json:"bytes"`
	LimitBytes int64 `json:"limit_bytes"`
}

func (u Usage) String() string {
	return "The store has " + text.Count(u.Entries, "install") + ", in " + text.Size(u.Bytes) +
		" of at most " + text.Size(u.LimitBytes) + "."
}

// Usage reads the entries' records, and none of their files.
func (s Store) Usage() Usage {
	usage := Usage{LimitBytes: s.limit}
	entries, _ := s.list()
	for _, e := range entries {
		if e.Unshareable == "" {
			usage.Entries++
			usage.Bytes += e.Bytes
		}
	}
	return usage
}

// surplus lists the keys of what a kill left, and of what was used longest ago and is over the limit.
func (s Store) surplus() []string {
	entries, keys := s.list()
	var total int64
	for _, e := range entries {
		total += e.Bytes
		if total > s.limit || time.Since(e.usedAt) > keptUnused {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// trim drops the surplus, except for what another run is using.
func (s Store) trim() error {
	var errs []error
	for _, key := range s.surplus() {
		held, err := s.lockFor(key)
		if err != nil {
			return err
		}
		// What seemed a kill's leftover may have been an entry in the making, and be whole by now.
		if taken, _ := held.TryLock(); taken && slices.Contains(s.surplus(), key) {
			errs = append(errs, s.drop(key))
		}
		held.Close()
	}
	return errors.Join(errs...)
}

// TrimSteps drop what is over the limit, long unused or incomplete. There is none if nothing is.
func (s Store) TrimSteps() []plan.Step {
	count := len(s.surplus())
	if count == 0 {
		return nil
	}
	note := "drop " + text.Count(count, "stored install") + ": over the limit, long unused or incomplete"
	return []plan.Step{{Kind: "install", Label: "trim installs", Note: note, Advisory: true, Effect: trimStore{s}}}
}

type trimStore struct{ store Store }

func (t trimStore) Apply(context.Context) error { return t.store.trim() }
