package snapshot

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"git-discern/git-discern-status/internal/history"
	"git-discern/lib/config"
	"git-discern/lib/dev"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/landed"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Checkout is the main checkout or a task's worktree.
type Checkout struct {
	git.Worktree
	GitDir string
	Main   bool
	// Current is true if the user stands in it.
	Current bool
	Stopped project.Stopped
	// TaskBranch and TaskHead are Branch and Head, or the branch that is being rebased or
	// bisected, since HEAD then has only a part of the task.
	TaskBranch, TaskHead string

	Folder   Folder
	Settings Settings
	Records  Records
	Changes  Changes
	Activity Activity

	History history.Measurement
	// Published is the branch's copy on a remote. Its ID is empty if there is none.
	Published git.Ref
	// Push is where the branch is, or would be, published.
	Push trunk.PushTarget
	// Divergence says why Published has commits that the task lacks. It is empty if there are none.
	Divergence Divergence
	// AwaitsParent is true if its pull request would be based on a parent's branch, which is not published.
	AwaitsParent bool
	// Children are the shown tasks that are built directly on this one.
	Children []*Checkout
	// Start says whether a task whose History is OnTrunk has done any of that work.
	Start landed.Start
	// TrialMerge is nil if none was tried.
	TrialMerge *history.TrialMerge

	Proof proof.Inspection
	// GateFailure is the red run on the commit that is checked out, if there is one.
	// Its Handle is empty if the run's logs are gone.
	GateFailure *proof.Failure
	Landing     Landing
}

// The states of a checkout's folder.
const (
	Directory    = "directory"
	Missing      = "missing"
	NotDirectory = "other"
	Unreadable   = "unreadable"
)

// Folder is what stands at a checkout's path.
type Folder struct {
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
	// Unlinked is true for a directory whose .git does not lead back to this repository.
	Unlinked bool `json:"-"`
	// Relink is the advice for a worktree that git has lost track of, and else empty.
	// Its ID tells whether the folder was found.
	Relink result.Hint `json:"-"`
	// HalfAdded is true if `git worktree add` was killed before it gave the worktree a HEAD.
	HalfAdded bool `json:"-"`
}

// Gone reports a folder that is neither at its path nor in any place where a move would have left it.
func (f Folder) Gone() bool { return f.State == Missing && f.Relink.ID != "worktree-moved" }

// Settings come from a checkout's discern.toml and env files.
type Settings struct {
	Config   *config.Config
	Env      map[string]envfile.Definition
	Identity identity.Identity
	// Err says why some of them are unknown.
	Err error
}

// Records is what other verbs have recorded of a task.
type Records struct {
	Metadata    task.Metadata
	MetadataErr error
	// Setup is nil where there is nothing to set up.
	Setup *task.Setup
	// Adopted is true if setup has finished, which makes the task ours to remove.
	Adopted bool
	// BusyWith names the command that is at work on a worktree that is not ready.
	BusyWith string
	// HalfStarted and HalfRemoved are true if its making or its removal was killed.
	HalfStarted, HalfRemoved bool
	// HalfUpdated is true if an update was killed while git merged.
	HalfUpdated bool
	// PullRequest is what the forge last said, or nil. PullRequestErr says why that cannot be read.
	PullRequest    *pullrequest.Record
	PullRequestErr error
	// Servers are the dev servers that run.
	Servers []dev.Server
	// Resources are the handles that the ledger shows as created, by name.
	Resources map[string]string
}

// Changes is a checkout's uncommitted work.
type Changes struct {
	Files []git.Change
	// EditedAt is the time of the newest of those files.
	EditedAt time.Time
	// Generated are those of Files that only setup changed, and that are nobody's work.
	Generated []git.Change
	// Remedy says how to make the checkout clean. It is set only for a dirty Focus,
	// and its ID is "commit" only if everything is safe to add.
	Remedy result.Hint
	// Err says why git could not list the files.
	Err error
}

// Activity is what has lately been done in a checkout.
type Activity struct {
	Logged logbook.Activity
	// HeadMovedAt is the time of the reflog's last entry, or zero if that was not read.
	HeadMovedAt time.Time
	// GateRun is the gate's latest run, whether or not it has ended.
	GateRun *operation.Record
	// Running is nil if no verb is at work.
	Running *Run
}

// Run is a verb at work.
type Run struct {
	Verb    string
	Started time.Time
	// Typical is how long the verb usually takes, or nil if that is unknown.
	Typical *time.Duration
}

// Landing is how far a task is on its way to the trunk.
type Landing struct {
	// Queued is nil if the task is not in the queue.
	Queued *landing.Entry
	// Authority is nil unless the task is proven, queued or granted.
	Authority *landing.Authority
	// UngrantedParent is the id of a task whose work this one would bring, and that its own grant does not cover.
	UngrantedParent string
	// Interrupted is true if its landing was killed.
	Interrupted bool
	// Landed is the id under which the task was submitted, if that submission has landed.
	Landed string
	// Kept then says why the worktree is still there. Its Text is empty if nothing keeps it.
	Kept result.Hint
}

// Readable reports whether git could list the uncommitted work.
func (c *Checkout) Readable() bool { return c.Changes.Err == nil }

// Dirty reports uncommitted files.
func (c *Checkout) Dirty() bool { return len(c.Changes.Files) > 0 }

// HasEdits reports uncommitted files that someone, and not setup, has changed.
func (c *Checkout) HasEdits() bool { return len(c.Changes.Files) > len(c.Changes.Generated) }

// Proven reports a Proof that holds for the checkout as it is.
func (c *Checkout) Proven() bool { return c.Proof.Status == proof.Honored }

// UnmetCheckpoints are those that the owner would have to waive for the Proof to land.
func (c *Checkout) UnmetCheckpoints() []string {
	if !c.Proven() {
		return nil
	}
	return c.Proof.Record.Unmet()
}

// HasGate reports whether done has anything to check.
func (c *Checkout) HasGate() bool { return c.Settings.Config != nil && c.Settings.Config.HasChecks() }

// NeedsSetup reports an unfinished setup that nothing is working on.
func (c *Checkout) NeedsSetup() bool {
	return c.Records.Setup != nil && c.Records.Setup.Repair != nil && c.Records.BusyWith == ""
}

// LeftByKill reports that the task's start, removal or landing was killed.
func (c *Checkout) LeftByKill() bool {
	return c.Records.HalfStarted || c.Records.HalfRemoved || c.Landing.Interrupted
}

// GateRunning reports a run of the gate that is under way.
func (c *Checkout) GateRunning() bool {
	return c.Activity.GateRun != nil && c.Activity.GateRun.State == operation.Running
}

// ConflictsWithTrunk reports a trial merge that failed.
func (c *Checkout) ConflictsWithTrunk() bool {
	return c.TrialMerge != nil && c.TrialMerge.Err == nil && !c.TrialMerge.Clean
}

// Submission is the checkout's entry in the queue, if that is for the commit that is checked out.
func (c *Checkout) Submission() *landing.Entry {
	if entry := c.Landing.Queued; entry != nil && entry.Head == c.Head {
		return entry
	}
	return nil
}

// Unmerged counts the files that have conflicts in them now.
func (c *Checkout) Unmerged() (count int) {
	for _, change := range c.Changes.Files {
		if change.Conflicted {
			count++
		}
	}
	return count
}

// LastActive is the latest sign of work, or zero if there is none.
func (c *Checkout) LastActive() time.Time {
	times := []time.Time{c.Changes.EditedAt, c.Activity.HeadMovedAt, c.Activity.Logged.At}
	return slices.MaxFunc(times, time.Time.Compare)
}

// StaleAfter is how long work may lie untouched before it counts as stale.
const StaleAfter = 7 * 24 * time.Hour

// ChangedPaths are the changes that the task would bring to the trunk, committed or not.
func (c *Checkout) ChangedPaths() []string { return c.WithUncommitted(c.History.Files) }

// WithUncommitted lists the paths of committed and of the uncommitted changes, sorted.
func (c *Checkout) WithUncommitted(committed git.Diff) []string {
	paths := append(git.Paths(c.Changes.Files), committed.Changed...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// AddedPaths are the files that the task itself has added.
func (c *Checkout) AddedPaths() []string {
	paths := slices.Clone(c.History.OwnFiles().Added)
	for _, change := range c.Changes.Files {
		if change.New {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// IncomingOverlap is the files that both the task and the trunk changed since they parted.
func (c *Checkout) IncomingOverlap() []string {
	return git.Shared(c.WithUncommitted(c.History.OwnFiles()), c.History.Incoming.Changed)
}

// RecordedPort is the port in the env files, which is the one that programs use.
func (c *Checkout) RecordedPort() (int, bool) {
	port, err := strconv.Atoi(strings.TrimSpace(c.Settings.Env[identity.PortVariable].Value))
	return port, err == nil && port > 0
}

// Port is the recorded port, or else the one that the id gives.
func (c *Checkout) Port() int {
	if port, recorded := c.RecordedPort(); recorded {
		return port
	}
	return c.Settings.Identity.Port()
}

// ResourceHandles are the resources that setup created, and the declared ones that the env files name.
func (c *Checkout) ResourceHandles() map[string]string {
	handles := map[string]string{}
	maps.Copy(handles, c.Records.Resources)
	if c.Settings.Err != nil {
		return handles
	}
	for _, name := range c.Settings.Config.Worktree.ResourceNames() {
		if handle := c.Settings.Env[identity.ResourceVariable(name)].Value; handle != "" {
			handles[name] = handle
		}
	}
	return handles
}

// ID is the task's id, or git's name for the worktree if the settings cannot be read.
func (c *Checkout) ID() string { return cmp.Or(c.Settings.Identity.ID, filepath.Base(c.GitDir)) }

// Name is how sentences refer to the task. An id has lost every letter that is
// not ASCII, so for such a task the folder's name says more.
func (c *Checkout) Name() string {
	id, folder := c.Settings.Identity.ID, filepath.Base(c.Path)
	switch {
	case c.Main:
		return cmp.Or(c.Branch, "main checkout")
	case id == "" || strings.ContainsFunc(folder, func(r rune) bool { return r > unicode.MaxASCII }):
		return folder
	}
	return id
}

// BranchOrID is how the JSON refers to the task.
func (c *Checkout) BranchOrID() string { return cmp.Or(c.Branch, c.Stopped.Branch, c.ID()) }

// Names lists the Name of each checkout.
func Names(checkouts []*Checkout) []string {
	names := make([]string, len(checkouts))
	for i, c := range checkouts {
		names[i] = c.Name()
	}
	return names
}
