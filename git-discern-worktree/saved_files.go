package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// returnActions move a removal's files back into a worktree, and close its record.
func (w *newWorktree) returnActions(saved *recovery) []verb.Action {
	note := "none were saved"
	if len(saved.Files) > 0 {
		note = text.Count(len(saved.Files), "saved path")
	}
	files := verb.Action{Kind: "env", Label: "files", Note: note, Do: func() error {
		if err := w.returnFiles(saved); err != nil {
			return result.Errorf(result.ApplyFailed, "the saved files could not all be brought back: %v", err).
				Hint("They stay in "+saved.folder(w.project, "files")+". When the cause is mended, go on.", ours("restore", saved.Name))
		}
		// The record stays for 30 days more, since it may keep commits and displaced files that nothing else does.
		saved.Restored, saved.RemovedAt = true, time.Now().UTC()
		return cmp.Or(saved.write(w.project), w.unpark(saved))
	}}
	if len(saved.Files) == 0 {
		return []verb.Action{files}
	}
	return append([]verb.Action{files}, w.identityAction(false)...)
}

func (w *newWorktree) returnFiles(saved *recovery) error {
	moves := [][2]string{{"modules", filepath.Join(w.checkout.GitDir, "modules")}}
	for _, file := range saved.Files {
		moves = append(moves, [2]string{filepath.Join("files", file), filepath.Join(w.checkout.Path, file)})
	}
	// Whatever stands in a file's place is set aside, in case it is more than setup's work.
	displaced := saved.folder(w.project, "displaced", strconv.FormatInt(time.Now().UnixNano(), 10))
	for _, move := range moves {
		from, to := saved.folder(w.project, move[0]), move[1]
		if !exists(from) {
			continue
		}
		if move[0] != "modules" && !project.Within(w.checkout.Path, project.Resolve(filepath.Dir(to))) {
			return fmt.Errorf("%s leads out of the worktree", filepath.Dir(to))
		}
		if err := relocate(to, filepath.Join(displaced, move[0])); err != nil {
			return err
		}
		if err := relocate(from, to); err != nil {
			return err
		}
	}
	return relinkSubmodules(w.checkout, saved)
}

// relocate is transfer that leaves nothing behind.
func relocate(from, to string) error {
	if err := transfer(from, to); err != nil {
		return err
	}
	return removeAll(from)
}
