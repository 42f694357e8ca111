// Package observe looks at a repository and returns a snapshot of it. With package history,
// it is the only part of status that calls git or reads files. It changes nothing.
package observe

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"git-discern/git-discern-status/internal/request"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Opener finds the project.
type Opener func() (*project.Project, error)

// Look costs one `git status` for each checkout that is shown. Nearly all else comes
// from a fixed number of git calls, made while those run.
func Look(ctx context.Context, open Opener, asked request.Request) (*snapshot.Snapshot, error) {
	// The `git status` of the user's own checkout is the slowest call, so it does not wait to learn where that is.
	// Under these variables the working directory need not be in that checkout.
	startEarly := asked.Task == "" && os.Getenv("GIT_DIR")+os.Getenv("GIT_WORK_TREE") == ""
	var (
		p             *project.Project
		s             *snapshot.Snapshot
		early         []git.Change
		err, earlyErr error
	)
	verb.Together(
		func() {
			p, err = open()
			if err == nil {
				s, err = readRepository(ctx, p, asked, readOthersChanges)
			}
		},
		func() {
			if startEarly {
				early, earlyErr = git.Client{}.CachedChanges()
			}
		},
	)
	if err != nil {
		return nil, err
	}
	if current := currentOf(s.Shown()); current != nil {
		if !startEarly || earlyErr != nil {
			early, earlyErr = p.Git.CachedChanges()
		}
		current.Changes = newChanges(current.Path, early, earlyErr)
	}
	complete(ctx, p, s)
	return s, nil
}

// ChangesFunc supplies a checkout's uncommitted work, and is called for several at once. gitSettings
// are for ReadChanges.
type ChangesFunc func(c *snapshot.Checkout, gitSettings []string) snapshot.Changes

// LookWith is Look for a caller that may know some checkouts' uncommitted work already.
func LookWith(
	ctx context.Context, p *project.Project, asked request.Request, changesOf ChangesFunc,
) (*snapshot.Snapshot, error) {
	s, err := readRepository(ctx, p, asked, changesOf)
	if err != nil {
		return nil, err
	}
	complete(ctx, p, s)
	return s, nil
}

// readOthersChanges leaves the user's own checkout to Look.
func readOthersChanges(c *snapshot.Checkout, gitSettings []string) snapshot.Changes {
	if c.Current {
		return snapshot.Changes{}
	}
	return ReadChanges(c, gitSettings)
}

// complete reads all that depends on the uncommitted work.
func complete(ctx context.Context, p *project.Project, s *snapshot.Snapshot) {
	completeStates(ctx, p, s)
	if !s.Request.Line {
		completePage(p, s)
	}
}

// readRepository reads all that does not depend on the uncommitted work, and meanwhile that work.
func readRepository(
	ctx context.Context, p *project.Project, asked request.Request, changesOf ChangesFunc,
) (*snapshot.Snapshot, error) {
	s := &snapshot.Snapshot{Request: asked, Now: time.Now(), Config: p.Config}
	var listErr, refsErr error
	verb.Together(
		func() { s.Checkouts, s.Focus, listErr = listCheckouts(p, asked) },
		func() { s.Trunk.Trunk, s.Refs, refsErr = trunk.Read(p) },
	)
	if err := cmp.Or(listErr, refsErr); err != nil {
		return nil, err
	}
	s.FromMain = p.Here.Main
	if asked.Task != "" {
		s.FromMain = s.Focus.Main
	}
	s.Fleet = asked.All || s.FromMain && !asked.Local && !asked.Line && asked.Task == "" && len(s.Tasks()) > 0
	var remotes project.Remotes
	if s.LandsByPullRequest() {
		// This can cost a git call, and matters only to advice to push. On a failure, the trunk's remote is named.
		remotes, _ = p.Remotes()
	}
	findStopped(s)
	for _, c := range s.Shown() {
		c.Records.Metadata, c.Records.MetadataErr = task.ReadMetadata(entryOf(c))
	}
	for _, c := range s.Checkouts {
		findBranch(c, s.Refs, s.Trunk.Trunk, remotes)
	}
	if s.Trunk.Name != "" {
		s.Trunk.Holder = s.Holder(s.Trunk.Name)
	}
	var reflogs map[*snapshot.Checkout][]git.Move
	// No two of these write the same field, and none reads what another writes.
	verb.Together(
		func() { readFolders(p, s, changesOf) },
		func() {
			readProofs(p, s)
			readHistory(ctx, p, s, s.Fleet || s.FromMain && !asked.Line)
		},
		func() {
			// Activity tells tasks apart, and is not worth a process for a single one.
			if s.Fleet {
				reflogs = readReflogs(p, s.Checkouts)
			}
		},
		func() { s.Findings = readLogbook(p, s) },
		func() { readLandings(p, s) },
		func() {
			s.Leftovers = readLeftovers(p, s)
			s.Installed = snapshot.Installed{
				Worktree: verb.Installed("worktree"), Gate: verb.Installed("gate"),
				Accept: verb.Installed("accept"), Setup: verb.Installed("setup"), PR: verb.Installed("pr"),
			}
		},
	)
	if !s.Fleet && s.Focus != nil && needsReflog(s.Focus) {
		reflogs = readReflogs(p, s.Shown())
	}
	readStarts(ctx, p, s, reflogs)
	readDivergences(p, s)
	findUnpublishedParents(s, remotes)
	return s, nil
}

// completeStates reads what the states depend on, and can be asked only once changes and history are known.
func completeStates(ctx context.Context, p *project.Project, s *snapshot.Snapshot) {
	forgetNestedWorktrees(s)
	markInterrupted(s)
	if focus := s.Focus; focus != nil && focus.Settings.Config != nil && (!focus.Main || !s.Fleet) {
		s.Config = focus.Settings.Config
	}
	if needsEveryBranch(s) {
		readHistory(ctx, p, s, true)
	}
	linkChildren(s)
	for _, c := range s.Shown() {
		c.Folder.Relink = adviseRelink(p, c)
		reconsiderProof(c)
		explainChanges(p, c, c == s.Focus && !s.Request.Line)
		c.Landing.Authority = judgeAuthority(p, s, c)
	}
	if !s.Fleet && s.Focus != nil && s.Focus.Activity.HeadMovedAt.IsZero() && looksStale(s.Focus, s.Now) {
		readReflogs(p, s.Shown())
	}
	tryMerges(p, s)
}

// completePage reads the rest, which only a whole page shows.
func completePage(p *project.Project, s *snapshot.Snapshot) {
	readFocus(p, s)
	readResources(p, s)
	completeTrunk(p, s)
	s.Clashes = findClashes(s)
	s.Adoption = readAdoption(p, s)
	if s.Landings.Interrupted != nil {
		s.Landings.FinishIn = p.Home()
	}
	if !s.Installed.Worktree {
		s.FreeWorktree = findFreeWorktree(p, s)
	}
	if slices.ContainsFunc(s.Shown(), (*snapshot.Checkout).ConflictsWithTrunk) {
		s.Trunk.BaseOperand = p.Git.Abbreviate(s.Trunk.Base.Name)
	}
}

// listCheckouts leaves out other verbs' temporary worktrees. The focus is the checkout that
// was named, or else the user's own.
func listCheckouts(
	p *project.Project, asked request.Request,
) (all []*snapshot.Checkout, focus *snapshot.Checkout, _ error) {
	name, focusDir := asked.Task, p.Here.GitDir
	if here := p.Here; asked.Line && name == "" && standsAlone(here) {
		focus = &snapshot.Checkout{Worktree: here.Worktree, GitDir: here.GitDir, Current: true}
		return []*snapshot.Checkout{focus}, focus, nil
	}
	if name != "" {
		named, err := task.Find(p, name)
		if err != nil {
			return nil, nil, err
		}
		focusDir = named.GitDir
	}
	entries, err := p.Checkouts()
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		current := entry.GitDir == p.Here.GitDir && p.Here.Path != ""
		if task.IsTemporary(entry) && !current && entry.GitDir != focusDir {
			continue
		}
		c := &snapshot.Checkout{
			Worktree: entry.Worktree, GitDir: entry.GitDir, Main: entry.Main, Current: current,
		}
		all = append(all, c)
		if entry.GitDir == focusDir && (current || name != "") {
			focus = c
		}
	}
	if name != "" && focus == nil {
		return nil, nil, result.Errorf(result.UnknownTarget, "the task %q has just been removed", name).
			Hint("See which tasks there are.", "git discern status --all")
	}
	return all, focus, nil
}

// standsAlone reports a task whose state depends on no other checkout, so that a prompt need not pay for their list.
func standsAlone(checkout project.Checkout) bool {
	metadata, _ := task.ReadMetadata(checkout)
	return !checkout.Main && checkout.Path != "" && metadata.Parent == nil
}

func currentOf(checkouts []*snapshot.Checkout) *snapshot.Checkout {
	for _, c := range checkouts {
		if c.Current {
			return c
		}
	}
	return nil
}

// entryOf is the checkout as lib takes it. A snapshot does not hold that type, whose methods read files.
func entryOf(c *snapshot.Checkout) project.Checkout {
	return project.Checkout{Worktree: c.Worktree, GitDir: c.GitDir, Main: c.Main}
}

func entriesOf(checkouts []*snapshot.Checkout) []project.Checkout {
	entries := make([]project.Checkout, len(checkouts))
	for i, c := range checkouts {
		entries[i] = entryOf(c)
	}
	return entries
}
