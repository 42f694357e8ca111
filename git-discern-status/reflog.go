package main

import (
	"strconv"
	"strings"
	"time"
)

// readReflogs finds when each checkout's HEAD last moved. It asks git, since
// a reflog need not be a file, and `git gc` touches one without adding to it.
func (s *survey) readReflogs() {
	if !s.fleet {
		// Activity tells tasks apart, and is not worth a process for one's own.
		return
	}
	byRef := map[string]*row{}
	var refs strings.Builder
	for _, t := range s.tasks {
		ref := "worktrees/" + t.Name() + "/HEAD"
		if t.GitDir == s.project.CommonDir {
			ref = "main-worktree/HEAD"
		}
		if t.Head != "" {
			byRef[ref] = t
			refs.WriteString(ref + "\n")
		}
	}
	if len(byRef) == 0 {
		return
	}
	// On a failure, the checkouts that git did not reach keep an unknown time.
	output, _ := s.project.Git.ReadFrom(refs.String(),
		"log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--no-mailmap", "--encoding=UTF-8", "--date=unix", "--format=%gD", "--stdin")
	for entry := range strings.Lines(output) {
		ref, stamp, _ := strings.Cut(strings.TrimSuffix(entry, "}\n"), "@{")
		seconds, err := strconv.ParseInt(stamp, 10, 64)
		if t := byRef[ref]; t != nil && err == nil && t.headMovedAt.IsZero() {
			t.headMovedAt = time.Unix(seconds, 0)
		}
	}
}
