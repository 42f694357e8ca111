// Package candidate combines tasks into a commit that the trunk could move to. It needs no worktree,
// and moves no ref, so a task that cannot be combined costs no setup.
package candidate

import (
	"context"
	"errors"

	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/git-discern-accept/internal/steps"
	"git-discern/git-discern-accept/internal/submission"
	"git-discern/git-discern-accept/internal/temporary"
	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Candidate is a base, and the tasks that were put on it one after another.
type Candidate struct {
	Base    string
	Members []Member
}

// Member is a task in a candidate.
type Member struct {
	submission.Offer
	Title string
	// Untrusted is true for someone else's work, whose gate may have none of the owner's secrets.
	Untrusted bool
	// From is the commit that the task was put on, and Result what came of that.
	From string
	history.Result
	// Doubt says why the task's own Proof does not cover Commit. It is empty if it does, and for a
	// member that is Contained in an earlier one.
	Doubt string
	// Undecided names the checkpoints whose `when` the gate must run on Commit.
	Undecided []string
}

// Paths are those of Changes.
func (m Member) Paths() (paths []string) {
	for _, change := range m.Changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// Commit is the last member's, or else the base.
func (c Candidate) Commit() string {
	if len(c.Members) == 0 {
		return c.Base
	}
	return c.Last().Commit
}

// Last is for a candidate that has members.
func (c Candidate) Last() Member { return c.Members[len(c.Members)-1] }

// Prefix has only the first members.
func (c Candidate) Prefix(members int) Candidate { return Candidate{c.Base, c.Members[:members]} }

// Efforts are the members' ids.
func (c Candidate) Efforts() (ids []string) {
	for _, member := range c.Members {
		ids = append(ids, member.EffortID)
	}
	return ids
}

// ProvenBy is the member whose own Proof covers the candidate's files, or nil if it takes a run of the gate.
func (c Candidate) ProvenBy() *Member {
	for i := len(c.Members) - 1; i >= 0; i-- {
		if member := &c.Members[i]; member.Doubt != "" {
			return nil
		} else if !member.Contained {
			return member
		}
	}
	return nil
}

// Closed reports whether no task may follow. After a change to the rules, the next must be judged
// by the new ones. An untrusted task is tested without the setup that others may need.
func (c Candidate) Closed() bool {
	return len(c.Members) > 0 && (c.Last().Untrusted || landing.ChangesRules(c.Last().Paths()))
}

// Builder adds tasks to candidates on the trunk's present tip.
type Builder struct {
	state   *repository.State
	history *history.Builder
	// Rules is the trunk's config. It is nil if the trunk has none that can be read, and the gate then says which.
	Rules *config.Config
}

// NewBuilder takes the value of --strategy, which may be empty. If one of git's hooks needs files,
// Add makes a temporary worktree, which is the caller's to drop.
func NewBuilder(s *repository.State, runner steps.Runner, strategy string) (*Builder, error) {
	commits, err := history.New(history.Options{
		Project: s.Project, Repo: s.Git, Trunk: s.Trunk, Strategy: strategy, Progress: runner.Progress,
		Worktree: func(ctx context.Context, trusted bool) (string, error) {
			started, err := temporary.Start(ctx, s.Project, runner, s.Tip(), trusted)
			return started.Get("data.path").Str, err
		},
	})
	rules, _ := s.Trunk.Config(s.Git)
	return &Builder{s, commits, rules}, err
}

// Strategy is the one in force.
func (b *Builder) Strategy() string { return b.history.Strategy() }

// Add makes the member that an offer would be after those of c. The message, if any, is for the new commit.
// The error is a *submission.Setback if the task does not fit there.
func (b *Builder) Add(ctx context.Context, c Candidate, o submission.Offer, message string) (Member, error) {
	m, work := newMember(c.Commit(), o, message)
	var err error
	m.Result, err = b.history.Add(ctx, m.From, work)
	if err = b.explain(m, err); err != nil {
		return m, err
	}
	if m.Contained {
		return m, nil
	}
	if m.Doubt = b.doubt(m); m.Doubt == "" {
		return m, nil
	}
	m.Undecided, err = b.checkAnswers(m)
	return m, err
}

// Try is Add on the trunk's tip, for a dry run. It runs no hook and keeps no object, so Commit may be empty.
func (b *Builder) Try(ctx context.Context, o submission.Offer, message string) (Member, error) {
	m, work := newMember(b.state.Tip(), o, message)
	var err error
	m.Result, err = b.history.Try(ctx, m.From, work)
	m.Doubt = b.doubt(m)
	return m, b.explain(m, err)
}

// AddUnproven is Add on the trunk's tip, for an offer that has no Proof to judge.
func (b *Builder) AddUnproven(ctx context.Context, o submission.Offer) (Member, error) {
	m, work := newMember(b.state.Tip(), o, "")
	var err error
	m.Result, err = b.history.Add(ctx, m.From, work)
	return m, b.explain(m, err)
}

func newMember(from string, o submission.Offer, message string) (Member, history.Task) {
	// Without metadata that can be read, nothing says that the work is the owner's own.
	metadata, err := task.ReadMetadata(o.Checkout)
	m := Member{Offer: o, Title: metadata.Title, Untrusted: err != nil || metadata.Untrusted, From: from}
	return m, history.Task{
		ID: o.EffortID, Branch: o.Branch, Commit: o.Head, Checkout: o.Checkout,
		Title: metadata.Title, Brief: metadata.Brief, Message: message, Untrusted: m.Untrusted,
	}
}

// explain turns a conflict, and a refusal by one of git's rules, into a setback.
func (b *Builder) explain(m Member, err error) error {
	if refusal, ok := errors.AsType[*history.Refusal](err); ok {
		remedy := refusal.Failure.Hints[0].Command
		return &submission.Setback{Cause: refusal.Reason, Remedy: remedy, Failure: refusal.Failure}
	}
	if err != nil || len(m.Conflicts) == 0 {
		return err
	}
	t := b.state.Trunk
	// Without --ff, merge.ff = only would have git refuse.
	merge := m.Checkout.GitCommand("merge", "--ff", b.state.Git.Abbreviate(t.Local.Name))
	failure := result.Errorf(result.Conflict, "%s conflicts with %s in %s, so it did not land",
		m.EffortID, t.Name, text.List(m.Conflicts, 20)).
		Hint("In its worktree, merge the trunk and resolve that. Then commit, and run done and accept.", merge)
	failure.Data = struct {
		Conflicts []string `json:"conflicts"`
	}{m.Conflicts}
	return &submission.Setback{
		Cause:  "It conflicts with the trunk in " + text.List(m.Conflicts, 2) + ".",
		Remedy: merge, Conflicts: m.Conflicts, Failure: failure,
	}
}

func (b *Builder) doubt(m Member) string {
	pass := m.Proof.Completion
	switch {
	case !m.SameFiles:
		return "on the " + m.How
	case pass.Partial:
		return "on all files, which the task's checkout lacked"
	case pass.TrunkTip != b.state.Tip() && !history.SameChecks(b.state.Git, pass.TrunkTip, b.state.Tip()):
		return "under the trunk's new " + config.FileName
	}
	return ""
}

// Entry is the member as a journal has it, with a note that still lacks its grounds.
func (m Member) Entry() landing.Member {
	entry := landing.Member{
		Effort: m.EffortID, Branch: m.Branch, Title: m.Title, GitDir: m.Checkout.GitDir, Head: m.Head, From: m.From,
		Commits: m.Commits,
	}
	entry.Note.Version = landing.NoteVersion
	entry.Note.Subject.Commit, entry.Note.Submitted, entry.Note.Strategy = m.Commit, m.Head, m.How
	return entry
}
