package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// workspace is the checkout as a command found it.
type workspace struct {
	*project.Project
	call        *verb.Call
	trunk       trunk.Trunk
	uncommitted []git.Change
	// recent is empty if the project keeps no logbook.
	recent logbook.Recent
}

func observe(call *verb.Call) (*workspace, error) {
	w := &workspace{call: call}
	var err, statusErr error
	verb.Together(
		func() {
			if w.Project, err = call.Open(""); err != nil {
				return
			}
			verb.Together(func() { w.trunk, _, err = trunk.Read(w.Project) }, func() {
				if w.Config.Logs() {
					w.recent = logbook.ReadRecent(w.StateDir())
				}
			})
		},
		// This is the slowest call, so it does not wait to learn where we are.
		func() { w.uncommitted, statusErr = git.Client{}.Changes() },
	)
	if err != nil {
		return nil, err
	}
	if w.Here.Path == "" {
		return nil, result.Errorf(result.PreconditionFailed, "this repository is bare, and the gate needs a checkout").
			Hint("Run it inside one of the worktrees.", "git worktree list")
	}
	if statusErr != nil || os.Getenv("GIT_DIR")+os.Getenv("GIT_WORK_TREE") != "" {
		// The working directory need not be in this checkout.
		if w.uncommitted, err = w.Git.Changes(); err != nil {
			return nil, err
		}
	}
	call.Facts.Clean = new(len(w.uncommitted) == 0)
	w.doubtTrunk()
	return w, nil
}

// doubtTrunk is for a clone of one branch, as CI makes, where the task would pass for the trunk and so change nothing.
func (w *workspace) doubtTrunk() {
	c := w.Config
	if len(c.Scopes)+len(c.Standards)+len(c.Checkpoints) == 0 || w.Here.Head == "" {
		return
	}
	const consequence = ", so every file counts as changed, and this commit's own standards and checkpoints apply. "
	if w.trunk.Name == "" || w.Here.Branch == w.trunk.Name && w.TrunkIsGuess() {
		w.trunk = trunk.Trunk{Name: w.trunk.Name}
		w.call.Warn("nothing says which branch is the trunk" + consequence + project.SetTrunkAdvice)
	} else if w.trunk.Tip().ID == "" {
		w.call.Warn("this clone lacks the trunk" + consequence + "Fetch it: " + text.Command("git", "fetch", "origin", w.trunk.Name+":"+w.trunk.Remote.Name))
	}
}

// begin is observe for a command that runs the project's checks.
func begin(call *verb.Call) (context.Context, *workspace, error) {
	w, err := observe(call)
	if err != nil {
		return nil, nil, err
	}
	ctx := call.Begin()
	if len(w.Config.Unenforced) == 0 {
		return ctx, w, nil
	}
	lines := []string{"the gate would check less than discern.toml asks for"}
	for _, issue := range w.Config.Unenforced {
		lines = append(lines, issue.In(w.Config.Path))
	}
	refusal := result.Errorf(result.InvalidConfig, "%s", strings.Join(lines, "\n")).Hint("Correct or remove those keys.", "")
	refusal.Data = issuesData{w.Config.Unenforced}
	return nil, nil, refusal
}

func (w *workspace) requireCommit() error {
	if w.Here.Head == "" {
		return result.Errorf(result.PreconditionFailed, "there is no commit yet").Hint("Make the first commit.", commitCommand)
	}
	return nil
}

const commitCommand = "git add --all && git commit"

func (w *workspace) dirtyRefusal(because string) *result.Error {
	paths := git.Paths(w.uncommitted)
	refusal := result.Errorf(result.DirtyWorktree, "%s uncommitted, and %s: %s", are(len(paths), "file"), because, text.List(paths, 5))
	// To add everything now could commit conflict markers.
	if stopped := w.Here.Stopped().Kind; stopped != "" && stopped != "bisect" {
		return refusal.Hint("Finish or abort the "+stopped+" first.", "git status")
	}
	if slices.ContainsFunc(w.uncommitted, func(c git.Change) bool { return c.Conflicted }) {
		return refusal.Hint("Resolve the conflicts, and commit.", "git status")
	}
	for _, path := range paths {
		if _, err := os.Lstat(filepath.Join(w.Here.Path, path, ".git")); err == nil {
			return refusal.Hint(path+" is a repository of its own. Commit any work inside it first, and then here.", "git status")
		}
	}
	return refusal.Hint("Commit your work first.", commitCommand)
}

func are(n int, noun string) string {
	if n == 1 {
		return text.Count(n, noun) + " is"
	}
	return text.Count(n, noun) + " are"
}

// takeTurn keeps out another run, which would spoil this one's files, and any
// command that would update or remove the worktree.
func (w *workspace) takeTurn(ctx context.Context) (*lock.Lock, error) {
	turn, err := lock.Take(ctx, task.BusyLock(w.Project, w.Here.Name()), w.call.Command, func(holder string) error {
		refusal := result.Errorf(result.PreconditionFailed, "this checkout is in use by a running %s", holder)
		if running := operation.Latest(w.Project, w.Here); running != nil && running.State == operation.Running {
			return refusal.Hint("Wait for it to end, and see how it is doing.", "git discern progress "+running.Handle)
		}
		return refusal.Hint("Wait for it to end, then run the command again.", "")
	})
	if _, gone := os.Stat(w.Here.GitDir); gone != nil {
		turn.Release()
		return nil, result.Errorf(result.PreconditionFailed, "this worktree has just been removed").Hint("See which are left.", "git discern status")
	}
	return turn, unwritable(err)
}

// unwritable explains a failure to store one of our own records.
func unwritable(err error) error {
	if _, explained := errors.AsType[*result.Error](err); err == nil || explained {
		return err
	}
	if errors.Is(err, record.ErrNewer) {
		return result.Errorf(result.PreconditionFailed, "%v", err).Hint("Upgrade git discern, or delete that file.", "")
	}
	return result.Errorf(result.WriteDenied, "cannot keep the gate's records: %v", err).Hint("Make that path writable, or delete it.", "")
}

func (w *workspace) name() string { return cmp.Or(w.Here.Branch, filepath.Base(w.Here.Path)) }

// fingerprint is a short digest of plain data.
func fingerprint(values ...any) string {
	encoded, _ := json.Marshal(values)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:12])
}

type issuesData struct {
	Issues []config.Issue `json:"issues"`
}
