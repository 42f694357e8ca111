package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// returnAction moves a removal's work back into the worktree, and closes its record.
func (s *setup) returnAction() []verb.Action {
	saved := s.returning
	if saved == nil {
		return nil
	}
	note := cmp.Or(strings.Join(saved.holds(sizeOf(saved.folder(s.project))), ", "), "none were saved")
	return []verb.Action{{Kind: "env", Label: "files", Note: note, Do: func() error {
		s.returning = nil
		if err := s.returnWork(saved); err != nil {
			return result.Errorf(result.ApplyFailed, "the saved files could not all be brought back: %v", err).
				Hint("They stay in "+saved.folder(s.project, "files")+". When the cause is mended, go on.", ours("setup", s.identity.ID))
		}
		// The record stays for 30 days more, since it may keep commits and displaced files that nothing else does.
		saved.Restored, saved.RemovedAt = true, time.Now().UTC()
		return cmp.Or(saved.write(s.project), s.unpark(saved))
	}}}
}

// setUpAgain runs the setup of a task that comes back. Its work returns even if a step fails, so nothing is undone.
func (s *setup) setUpAgain(actions []verb.Action) error {
	saved := s.returning
	setupErr := s.Execute(s.ctx, actions)
	if err := s.Execute(context.WithoutCancel(s.ctx), s.returnAction()); err != nil || setupErr == nil || !saved.Restored {
		return cmp.Or(err, setupErr)
	}
	failure := verb.Explain(setupErr)
	failure.Hints = nil
	return failure.Hint("The task's work is back. When the cause is mended, finish its setup.", ours("setup", s.identity.ID))
}

// homecoming puts one removal's work in place. Each part may be done again after a kill.
type homecoming struct {
	*setup
	saved *recovery
	// displaced takes whatever stands in the way, in case that is more than setup's work.
	displaced string
}

func (s *setup) returnWork(saved *recovery) error {
	h := homecoming{s, saved, saved.folder(s.project, "displaced", strconv.FormatInt(time.Now().UnixNano(), 10))}
	for _, part := range []func() error{h.returnSettings, h.returnModules, h.repeatDeletions, h.returnFiles, h.returnIndex, h.returnMarks, h.returnBranchConfig} {
		if err := part(); err != nil {
			return err
		}
	}
	return relinkSubmodules(s.checkout, saved)
}

func (h homecoming) setAside(path string) error {
	full := filepath.Join(h.checkout.Path, path)
	if !project.Within(h.checkout.Path, project.Resolve(filepath.Dir(full))) {
		return fmt.Errorf("%s leads out of the worktree", filepath.Dir(full))
	}
	return relocate(full, filepath.Join(h.displaced, "files", path))
}

func (h homecoming) returnModules() error {
	from, to := h.saved.folder(h.project, "modules"), filepath.Join(h.checkout.GitDir, "modules")
	if !exists(from) {
		return nil
	}
	// The submodules that a step has cloned cannot stay without their git directories.
	index, err := clientOf(h.checkout).Index()
	for entry := range index.Entries() {
		if folder := filepath.Join(h.checkout.Path, entry.Path); entry.Mode == git.Gitlink && isPopulated(folder) {
			err = cmp.Or(err, relocate(folder, filepath.Join(h.displaced, "submodules", entry.Path)), os.Mkdir(folder, 0o777))
		}
	}
	if err := cmp.Or(err, relocate(to, filepath.Join(h.displaced, "modules"))); err != nil {
		return err
	}
	return relocate(from, to)
}

// repeatDeletions takes away each file that was changed, and of which no copy was saved.
func (h homecoming) repeatDeletions() error {
	if h.saved.Uncommitted == "" {
		return nil
	}
	changes, err := h.repo.TreeChanges("", h.saved.Head, h.saved.Uncommitted)
	copies := setOf(h.saved.Files)
	for _, change := range changes {
		if isBelow(change.Path, copies) {
			continue
		}
		if err := h.setAside(change.Path); err != nil {
			return err
		}
		// Like git, leave no empty folder behind.
		for folder := filepath.Dir(change.Path); folder != "." && syscall.Rmdir(filepath.Join(h.checkout.Path, folder)) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	return err
}

func (h homecoming) returnFiles() error {
	for _, path := range h.saved.Files {
		from := h.saved.folder(h.project, "files", path)
		if !exists(from) {
			continue
		}
		if err := h.setAside(path); err != nil {
			return err
		}
		if err := relocate(from, filepath.Join(h.checkout.Path, path)); err != nil {
			return err
		}
	}
	if h.checkout.Head == h.saved.Head {
		return nil
	}
	diffs, err := h.repo.Diffs(h.checkout.Head + " " + h.saved.Head)
	if err != nil {
		return err
	}
	if older := git.Shared(h.saved.Files, diffs[0].Changed); len(older) > 0 {
		h.Warn("the branch has changed these since they were saved, and the saved ones are now in place: " + text.List(older, 6))
	}
	return nil
}
