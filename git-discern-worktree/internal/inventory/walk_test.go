package inventory

import (
	"maps"
	"testing"

	"git-discern/git-discern-worktree/internal/files"
)

func TestParseMounts(t *testing.T) {
	const table = `21 1 8:1 / / rw - ext4 /dev/sda1 rw
22 21 8:1 /shared /src/my\040task/node_modules rw - ext4 /dev/sda1 rw
23 21 0:40 / /src/my\040task-2 rw - tmpfs tmpfs rw
`
	for root, want := range map[string][]string{
		"/src/my task":   {"node_modules"},
		"/src/my task-2": {"."},
		"/src/other":     nil,
	} {
		if got := parseMounts(table, root); !maps.Equal(got, files.SetOf(want)) {
			t.Errorf("below %s: %v, want %v", root, got, want)
		}
	}
}
