package task

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"git-discern/lib/project"
	"git-discern/lib/record"
)

func hashedRecord(dir, key string) string {
	return filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(key))))
}

// RemovalsDir holds a record for each removal that has begun and not finished.
func RemovalsDir(p *project.Project) string { return filepath.Join(p.StateDir(), "removals") }

// HalfRemoved lists the ids of the tasks whose removal was killed.
func HalfRemoved(p *project.Project) (ids []string) {
	_, removals, _ := record.ReadAll[struct {
		ID      string `json:"id"`
		GitName string `json:"git_name"`
	}](RemovalsDir(p))
	for _, removal := range removals {
		if !IsBusy(p, removal.GitName) {
			ids = append(ids, removal.ID)
		}
	}
	return ids
}
