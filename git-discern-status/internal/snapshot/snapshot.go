// Package snapshot holds what one look at a repository found, as plain data. Package observe fills
// it in, and every other package only reads it. Nothing here calls git or touches a file.
package snapshot

import (
	"slices"
	"time"

	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/request"
	"git-discern/lib/adoption"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/landing"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Snapshot is a repository at one moment.
type Snapshot struct {
	Request   request.Request
	Now       time.Time
	Installed Installed
	// Config is that of the Focus.
	Config *config.Config
	Trunk  Trunk
	// Refs are all local and remote-tracking branches, by full name.
	Refs map[string]git.Ref

	// Checkouts begin with the main one, if there is one. Only those that are Shown were read in full.
	Checkouts []*Checkout
	// Focus is the checkout that the user named, or else stands in. It is nil in a bare
	// repository where no worktree holds the trunk.
	Focus *Checkout
	// FromMain is true if the Focus is the main checkout, or the user stands in a bare repository.
	FromMain bool
	// Fleet is true if every checkout is shown, and not only the Focus.
	Fleet bool
	// Branches have the task prefix and no worktree. They are read only where they can matter.
	Branches []*Branch
	Stacks   history.Stacks

	// Identity is that of the Focus, with the user's environment applied.
	Identity    identity.Identity
	IdentityErr error
	// Checks is nil in the main checkout's view of the fleet.
	Checks  *Checks
	Clashes []Clash
	// Findings are what the logbook's detectors say of the Focus.
	Findings []result.Hint
	// FreeWorktree is set only where the worktree verb is not installed.
	FreeWorktree FreeWorktree

	Landings  Landings
	Leftovers Leftovers
	Adoption  Adoption
}

// Installed says which other verbs there are, since advice names only those.
type Installed struct{ Worktree, Gate, Accept, Setup, PR bool }

// Trunk is the trunk's refs, and how they stand.
type Trunk struct {
	trunk.Trunk
	// Problem says why there is no Base to measure tasks against, and what to do. It is nil if there is one.
	Problem *result.Error
	// Drift measures the local trunk against the remote one. It is nil unless both exist.
	Drift     *history.Measurement
	FetchedAt time.Time
	// CatchUpCommand brings the local trunk level with the remote one.
	CatchUpCommand string
	// BaseOperand is what a merge by hand calls the base. It is read only if a task conflicts with that.
	BaseOperand string
	// Holder is the checkout that has the trunk checked out, if one has.
	Holder *Checkout
}

// BaseName is the short name of the ref that tasks are measured against.
func (t Trunk) BaseName() string { return git.ShortName(t.Base.Name) }

// Branch is a task's branch that no worktree has checked out.
type Branch struct {
	Name    string
	History history.Measurement
}

// Checks is what the gate would do in the Focus.
type Checks struct {
	Impact scope.Impact
	// Assumed is true if the changed files are unknown, so that every scope counts as changed.
	Assumed  bool
	Selected checks.Summary
}

// Clash is an id or a port that several checkouts have.
type Clash struct {
	// Kind is "id" or "port".
	Kind, Value string
	// Checkouts begin with the one that should keep the value.
	Checkouts []*Checkout
	// Mover is the one that should take a new id.
	Mover *Checkout
	// EnvFile is where that id would take effect. It is empty if git would commit that file.
	EnvFile string
}

// FreeWorktree is a branch name and a path that nothing has taken.
type FreeWorktree struct{ Branch, Path string }

// Landings is what the accept verb has recorded.
type Landings struct {
	Queue    []landing.Entry
	QueueErr error
	// Rules are the standing grants. They are nil if no task needed them.
	Rules *landing.Rules
	// Batch is the landing that is under way, or nil.
	Batch *landing.Batch
	// Interrupted is the journal of a landing whose process is gone.
	Interrupted *landing.Journal
	// FinishIn is then a folder that outlasts every task, in which to finish it.
	FinishIn  string
	Completed []landing.Completed
	// Emergencies are those that still owe checks, and the one that made the trunk's tip.
	Emergencies    []Emergency
	EmergenciesErr error
	// TipNote is the note of the trunk's tip. Only --verbose reads it.
	TipNote *Note
}

// Note is the note of a landing, made here or fetched.
type Note struct {
	landing.Note
	// Ref holds the note, and CommitAt is the time of the commit that it is about.
	Ref      string
	CommitAt time.Time
}

// Emergency is a landing without Proof.
type Emergency struct {
	*landing.Exception
	// Remedy says how to run the checks that it owes.
	Remedy result.Hint
}

// Leftovers is what the worktree verb has recorded of tasks that have no worktree.
type Leftovers struct {
	Parked     []*task.Parked
	ParkedErr  error
	Reappeared []task.Reappeared
	// HalfRemoved are the ids of tasks whose removal was killed.
	HalfRemoved []string
	// HalfStarted are git's names for the worktrees whose making was killed. Git may not list them.
	HalfStarted []string
}

// Adoption is how far the project's own setup has come.
type Adoption struct {
	Progress adoption.Progress
	// UnderWayHere is true if finishing it is what to do next where the user stands.
	UnderWayHere bool
	Versions     adoption.Versions
	// PendingRefresh are the files that refresh would change, and RefreshErr why it would fail.
	PendingRefresh []string
	RefreshErr     error
	// ReleaseReminder is true if it is time to look at the release notes.
	ReleaseReminder bool
}

// Main is the main checkout, or nil.
func (s *Snapshot) Main() *Checkout {
	if len(s.Checkouts) > 0 && s.Checkouts[0].Main {
		return s.Checkouts[0]
	}
	return nil
}

// Tasks are all checkouts but the main one.
func (s *Snapshot) Tasks() []*Checkout {
	if s.Main() != nil {
		return s.Checkouts[1:]
	}
	return s.Checkouts
}

// Shown are the checkouts that get a row.
func (s *Snapshot) Shown() []*Checkout {
	switch {
	case s.Fleet:
		return s.Checkouts
	case s.Focus != nil:
		return []*Checkout{s.Focus}
	}
	return nil
}

// ShowsOthers reports a view of the fleet with a task in which the user does not stand.
func (s *Snapshot) ShowsOthers() bool {
	return s.Fleet && slices.ContainsFunc(s.Tasks(), func(c *Checkout) bool { return !c.Current })
}

// ByGitDir indexes the checkouts by their git directories.
func (s *Snapshot) ByGitDir() map[string]*Checkout {
	checkouts := make(map[string]*Checkout, len(s.Checkouts))
	for _, c := range s.Checkouts {
		checkouts[c.GitDir] = c
	}
	return checkouts
}

// Holder is the checkout that has a branch checked out, or nil.
func (s *Snapshot) Holder(branch string) *Checkout {
	if i := slices.IndexFunc(s.Checkouts, func(c *Checkout) bool { return c.TaskBranch == branch }); i >= 0 {
		return s.Checkouts[i]
	}
	return nil
}

// LandsByPullRequest reports whether tasks are pushed, and not accepted.
func (s *Snapshot) LandsByPullRequest() bool {
	return s.Config.Repository.Landing == config.LandPullRequest
}

// CanAccept reports whether accept lands tasks here. It also merges one that is behind.
func (s *Snapshot) CanAccept() bool { return !s.LandsByPullRequest() && s.Installed.Accept }

// HasBranch reports whether a local branch exists.
func (s *Snapshot) HasBranch(name string) bool { return s.Refs[git.Heads+name].ID != "" }

// Standing judges how far something is behind the remote trunk.
func (s *Snapshot) Standing(m *history.Measurement) trunk.Standing {
	if m == nil || m.BehindRemote == nil {
		return trunk.Unmeasured
	}
	return trunk.Judge(*m.BehindRemote, s.Config.TrunkDistance)
}
