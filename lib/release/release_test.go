package release

import (
	"testing"
	"time"
)

func TestDueAfterFourteenChangesOfDate(t *testing.T) {
	at := func(stamp string) time.Time {
		parsed, _ := time.Parse(time.RFC3339, stamp)
		return parsed
	}
	for _, c := range []struct {
		name, firstSeen, handoff, now string
		due                           bool
	}{
		{"almost 14 days", "2026-03-01T00:00:00Z", "", "2026-03-14T23:59:59Z", false},
		{"just over 13 days", "2026-03-01T23:59:59Z", "", "2026-03-15T00:00:00Z", true},
		{"a later date only in the local zone", "2026-03-01T12:00:00Z", "", "2026-03-15T08:00:00+09:00", false},
		{"a recent handoff", "2026-01-01T00:00:00Z", "2026-03-02T00:00:00Z", "2026-03-15T00:00:00Z", false},
		{"an old handoff", "2026-01-01T00:00:00Z", "2026-03-01T00:00:00Z", "2026-03-15T00:00:00Z", true},
		{"a handoff in the future", "2026-01-01T00:00:00Z", "2027-01-01T00:00:00Z", "2026-03-15T00:00:00Z", false},
		{"first seen in the future", "2027-01-01T00:00:00Z", "2026-01-01T00:00:00Z", "2026-03-15T00:00:00Z", false},
		{"no date", "", "", "2026-03-15T00:00:00Z", false},
	} {
		stored := check{FirstSeenAt: at(c.firstSeen), LastHandoffAt: at(c.handoff)}
		if got := stored.isDue(at(c.now)); got != c.due {
			t.Errorf("%s: due is %v", c.name, got)
		}
	}
}
