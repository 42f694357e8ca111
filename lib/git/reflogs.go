package git

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Move is an entry of a reflog.
type Move struct {
	At     time.Time
	Commit string
	// Subject is the entry's own, and Message that of Commit, which it led to.
	Subject, Message string
}

// Reflogs lists the moves of each ref, newest first, in one git call. After a failure it
// still returns what git had listed.
func (c Client) Reflogs(refs ...string) (map[string][]Move, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	output, err := c.ReadFrom(strings.Join(refs, "\n")+"\n", "log", "--walk-reflogs", "--ignore-missing",
		"--no-show-signature", "--no-mailmap", "--encoding=none", "--date=unix", "-z",
		"--format=%gD%x00%H%x00%gs%x00%B", "--stdin")
	moves := map[string][]Move{}
	for fields := range slices.Chunk(Records(output), 4) {
		ref, stamp, _ := strings.Cut(strings.TrimSuffix(fields[0], "}"), "@{")
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil && len(fields) == 4 {
			moves[ref] = append(moves[ref], Move{time.Unix(seconds, 0), fields[1], fields[2], fields[3]})
		}
	}
	return moves, err
}
