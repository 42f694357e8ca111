// Package history makes the commits that the trunk gets for a task: a merge, a squash, or copies of the
// task's commits. It moves no branch, and touches no task's files or the trunk's.
package history

import (
	"cmp"
	"context"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
)

// How a task gets onto the trunk. All but the first are strategies that a user can choose.
const (
	FastForward = "fast-forward"
	Merge       = config.StrategyMerge
	Squash      = config.StrategySquash
	Rebase      = config.StrategyRebase
)

// Strategies are the values of --strategy.
var Strategies = []string{Merge, Squash, Rebase}

// Options hold for all the tasks of one run.
type Options struct {
	Project *project.Project
	Repo    git.Client
	Trunk   trunk.Trunk
	// Strategy overrules the trunk's discern.toml and git's settings, unless it is empty.
	Strategy string
	// Progress is given warnings, and what hooks print.
	Progress func(message string)
	// Worktree sets up a temporary worktree at the trunk's tip, and returns its path. It is called only for
	// a hook that checks files. The caller removes the worktree, and may do so between two calls of Add.
	Worktree func(ctx context.Context, trusted bool) (path string, _ error)
}

// Task is what is to land.
type Task struct {
	ID, Branch string
	// Commit is the one that was submitted.
	Commit       string
	Title, Brief string
	// Message, if set, is the whole message of the merge or the squash.
	Message  string
	Checkout project.Checkout
	// Untrusted marks someone else's work, which must not run beside the owner's secrets.
	Untrusted bool
}

// Result is a base with one more task on it.
type Result struct {
	// Commit is the new tip. It is empty if there are Conflicts.
	Commit, Tree string
	// Original is the task's own commit.
	Original string
	How      string
	// Commits counts those of the task that had not landed in any way.
	Commits int
	// Changes lead from the base to Tree.
	Changes   []git.TreeChange
	Conflicts []string
	// SameFiles is true if Tree is that of the task's own commit, which has passed the gate.
	SameFiles bool
	// Contained is true if the base already has the task, by any strategy. Commit is then the base.
	Contained bool
}

// Rewritten reports whether the task's own commits stay off the trunk.
func (r Result) Rewritten() bool { return Rewrites(r.How) }

// Rewrites reports whether the trunk gets other commits than the task's own, if it lands in that way.
func Rewrites(how string) bool { return how == Squash || how == Rebase }

// Refusal is a fault of one task, which need not stop others from landing.
type Refusal struct {
	// Reason is one sentence for the queue. The first hint of Failure has the command that continues.
	Reason  string
	Failure *result.Error
}

func (r *Refusal) Error() string { return r.Failure.Error() }

func (r *Refusal) Unwrap() error { return r.Failure }

// Builder adds tasks to the trunk's tip, or to a commit that it has made on that.
type Builder struct {
	options  Options
	settings settings
	strategy string
	hooks    *hooks
	// originals lists, by base, the submitted commits that it has through a squash or a rebase.
	originals map[string][]string
}

// New reads git's settings and the trunk's committed discern.toml.
func New(options Options) (*Builder, error) {
	home, err := findHome(options.Project, options.Trunk.Name)
	if err != nil {
		return nil, err
	}
	settings, err := readSettings(clientOf(options.Project, home), options.Trunk.Name)
	if err != nil {
		return nil, err
	}
	b := &Builder{options: options, settings: settings, originals: map[string][]string{}}
	b.hooks = &hooks{options: options, settings: settings, home: home}
	if b.strategy = options.Strategy; b.strategy == "" {
		b.strategy = cmp.Or(b.configuredStrategy(), settings.defaultStrategy())
	}
	return b, nil
}

// configuredStrategy lets a broken file pass, since the task that is landing may be its repair.
func (b *Builder) configuredStrategy() string {
	c, err := b.options.Trunk.Config(b.options.Repo)
	if err != nil {
		b.options.Progress("the trunk's strategy is unknown, so the default applies: " + err.Error())
	}
	if c == nil {
		return ""
	}
	return c.Acceptance.Strategy
}

// Strategy is the one of Strategies that is in force.
func (b *Builder) Strategy() string { return b.strategy }

// Add makes the commits that put a task on base. It runs hooks and may sign, and the caller holds
// the landing lock. The error is a *Refusal if other tasks could still land.
func (b *Builder) Add(ctx context.Context, base string, task Task) (Result, error) {
	a := b.newAddition(ctx, b.options.Repo, base, task)
	if err := a.plan(); err != nil || a.result.Contained || len(a.result.Conflicts) > 0 {
		return a.result, err
	}
	var err error
	switch a.result.How {
	case Merge:
		err = a.merge()
	case Squash:
		err = a.squash()
	case Rebase:
		err = a.rebase()
	}
	if err != nil {
		return Result{}, err
	}
	originals := b.originals[base]
	if a.result.Rewritten() {
		originals = append(slices.Clip(originals), task.Commit)
	}
	b.originals[a.result.Commit] = originals
	return a.result, nil
}

// Try foresees Add as far as it can without running a hook or leaving an object behind.
// The result has a Commit only if none would have to be made.
func (b *Builder) Try(ctx context.Context, base string, task Task) (foreseen Result, _ error) {
	err := b.options.Repo.Quarantined(b.options.Project.CommonDir, func(repo git.Client) error {
		a := b.newAddition(ctx, repo, base, task)
		err := a.plan()
		foreseen = a.result
		return err
	})
	return foreseen, err
}

func (b *Builder) originalsIn(repo git.Client, base string) ([]string, error) {
	if _, known := b.originals[base]; !known {
		found, err := trunk.Originals(repo, base)
		if err != nil {
			return nil, err
		}
		b.originals[base] = nil
		for original := range found {
			b.originals[base] = append(b.originals[base], original)
		}
	}
	return b.originals[base], nil
}

// Keep makes the refs that keep the commits of squashed and rebased tasks, and by which every verb knows
// that those have landed. Call it before the trunk moves: such a ref means nothing until it has.
func Keep(ctx context.Context, repo git.Client, results ...Result) error {
	var updates []git.RefUpdate
	for _, r := range results {
		if r.Rewritten() {
			name := trunk.OriginalsPrefix + r.Commit
			updates = append(updates, git.RefUpdate{Name: name, New: r.Original, Force: true})
		}
	}
	return repo.UpdateRefs(ctx, "", updates...)
}
