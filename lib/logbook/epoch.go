package logbook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"

	"git-discern/lib/config"
	"git-discern/lib/identity"
)

// EpochName is the one file of a logbook's folder that is not a month.
const EpochName = "epoch.json"

// Every run reads that file, so it must not grow with every branch there ever was.
const branchesKept = 256

// epoch fingerprints the settings that change how verbs behave, so that readers
// compare only runs made under the same ones.
type epoch struct {
	Fingerprint string            `json:"fingerprint"`
	Sections    map[string]string `json:"sections"`
	StoredAt    int64             `json:"stored_at,omitempty"`
}

type epochFile struct {
	Schema   int              `json:"schema"`
	Branches map[string]epoch `json:"branches"`
}

func epochOf(c *config.Config) epoch {
	// Pinning a limit is progress under the same rules, not a change of them.
	standards := slices.Clone(c.Standards)
	for i := range standards {
		standards[i].Limit = 0
	}
	// Nor does the shape of the trunk's history bear on any run's outcome or time.
	acceptance := c.Acceptance
	acceptance.Strategy = ""
	e := epoch{Sections: map[string]string{}}
	var entries []string
	for name, section := range map[string]any{
		"acceptance": acceptance, "checkout": c.TrunkDistance, "checkpoints": c.Checkpoints, "gate": c.Gate,
		"jobs": c.Jobs, "map": c.Map, "project": c.Project, "repository": c.Repository, "scopes": c.Scopes,
		"standards": standards, "worktree": c.Worktree,
	} {
		e.Sections[name] = hash(canonical(section))
		entries = append(entries, name+":"+e.Sections[name])
	}
	slices.Sort(entries)
	e.Fingerprint = hash(strings.Join(entries, "\n"))
	return e
}

// canonical is a section as JSON with sorted keys and no zero values, so that a
// release which adds a setting leaves every fingerprint as it was.
func canonical(section any) string {
	var tree any
	encoded, _ := json.Marshal(section)
	_ = json.Unmarshal(encoded, &tree)
	dropZeros(tree)
	encoded, _ = json.Marshal(tree)
	return string(encoded)
}

func dropZeros(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, item := range node {
			dropZeros(item)
		}
	case map[string]any:
		for key, value := range node {
			dropZeros(value)
			if value == nil || value == "" || value == false || value == 0.0 {
				delete(node, key)
			}
		}
	}
}

func hash(s string) string { return fmt.Sprintf("%08x", identity.Cksum(s)) }

// store makes e the branch's epoch, and names the sections that differ from the
// one it had. Of two stores at once one is lost, which costs at most one notice.
func (e epoch) store(dir string, branch *string, now time.Time) (changed []string) {
	key := ""
	if branch != nil {
		key = *branch
	}
	path := filepath.Join(dir, EpochName)
	var content []byte
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		content, _ = os.ReadFile(path)
	}
	if gjson.GetBytes(content, "schema").Int() > schema ||
		gjson.GetBytes(content, "branches."+gjson.Escape(key)+".fingerprint").Str == e.Fingerprint {
		return nil
	}
	var stored epochFile
	if json.Unmarshal(content, &stored) != nil || stored.Branches == nil {
		stored.Branches = map[string]epoch{}
	}
	if before, known := stored.Branches[key]; known {
		for _, name := range slices.Sorted(maps.Keys(e.Sections)) {
			if before.Sections[name] != e.Sections[name] {
				changed = append(changed, name)
			}
		}
	}
	newestFirst := slices.SortedFunc(maps.Keys(stored.Branches), func(a, b string) int {
		return cmp.Compare(stored.Branches[b].StoredAt, stored.Branches[a].StoredAt)
	})
	for _, old := range newestFirst[min(len(newestFirst), branchesKept-1):] {
		delete(stored.Branches, old)
	}
	e.StoredAt = now.Unix()
	stored.Schema, stored.Branches[key] = schema, e
	content, _ = json.Marshal(stored)
	if os.MkdirAll(dir, 0o777) != nil || renameio.WriteFile(path, content, 0o666, renameio.WithTempDir(dir)) != nil {
		// Otherwise every later run would report the same change again.
		return nil
	}
	return changed
}
