package observe

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/identity"
)

// findClashes lists the ids and then the ports that several checkouts have. Outside the fleet view,
// it keeps those of the focus.
func findClashes(s *snapshot.Snapshot) (clashes []snapshot.Clash) {
	// The main checkout keeps its value. Among tasks, any order will do that is the same each time.
	ordered := slices.Clone(s.Checkouts)
	slices.SortFunc(ordered[len(ordered)-len(s.Tasks()):], func(a, b *snapshot.Checkout) int {
		return strings.Compare(a.GitDir, b.GitDir)
	})
	byID, byPort := map[string][]*snapshot.Checkout{}, map[string][]*snapshot.Checkout{}
	for _, c := range ordered {
		if c.Settings.Err != nil {
			continue
		}
		id, port := c.ID(), strconv.Itoa(c.Port())
		byID[id] = append(byID[id], c)
		byPort[port] = append(byPort[port], c)
	}
	// The same id gives the same port, which is not worth saying twice.
	maps.DeleteFunc(byPort, func(_ string, sharing []*snapshot.Checkout) bool {
		return !slices.ContainsFunc(sharing, func(c *snapshot.Checkout) bool { return c.ID() != sharing[0].ID() })
	})
	clashes = append(clashesIn(s, "id", byID), clashesIn(s, "port", byPort)...)
	for i := range clashes[:s.Request.Limit(len(clashes))] {
		clashes[i].EnvFile = ignoredEnvFile(clashes[i].Mover)
	}
	return clashes
}

func clashesIn(s *snapshot.Snapshot, kind string, byValue map[string][]*snapshot.Checkout) (clashes []snapshot.Clash) {
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		sharing := byValue[value]
		concernsFocus := slices.Contains(sharing, s.Focus)
		if len(sharing) < 2 || !s.Fleet && !concernsFocus {
			continue
		}
		mover := sharing[len(sharing)-1]
		if concernsFocus && !s.Focus.Main {
			mover = s.Focus
		}
		clashes = append(clashes, snapshot.Clash{Kind: kind, Value: value, Checkouts: sharing, Mover: mover})
	}
	return clashes
}

// ignoredEnvFile is the env file in which a new id and port would take effect, if git ignores it.
func ignoredEnvFile(c *snapshot.Checkout) string {
	files := c.Settings.Config.Worktree.EnvFiles
	if len(files) == 0 || c.Folder.State != snapshot.Directory {
		return ""
	}
	file := cmp.Or(c.Settings.Env[identity.IDVariable].File, files[0])
	if _, recorded := c.RecordedPort(); recorded {
		file = files[len(files)-1]
	}
	if ignored, _ := (git.Client{Dir: c.Path}).Ignores(file); !ignored {
		return ""
	}
	return file
}
