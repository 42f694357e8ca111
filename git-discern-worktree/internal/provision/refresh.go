package provision

import (
	"cmp"
	"context"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/populate"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/git-discern-worktree/internal/source"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// Refresh is the setup of a worktree that exists already. It undoes nothing when it fails.
type Refresh struct {
	Setup *Setup
	Steps []plan.Step
}

// Request asks for a Refresh.
type Request struct {
	Checkout project.Checkout
	// Trust is the owner's word that the branch may use its own settings from now on.
	Trust bool
	// Saved is work that a killed restore has yet to bring back, or nil.
	Saved   *recovery.Record
	Options Options
}

// PlanRefresh lists what the worktree still needs, beginning with its tracked files.
func (p Provisioner) PlanRefresh(request Request) (Refresh, error) {
	checkout, opts := request.Checkout, request.Options
	if task.HalfAdded(checkout) {
		return Refresh{}, result.Errorf(result.PreconditionFailed,
			"git has not finished adding %s, and it has no commit to set up", checkout.Path).
			Hint("If no git is at work on it, remove it. It holds nothing.",
				text.Command("git", "worktree", "remove", "--force", "--force", checkout.Path))
	}
	s, err := p.Open(checkout)
	if err != nil {
		return Refresh{}, err
	}
	if settings := s.Worktree.Settings; request.Trust && !settings.Trusted() {
		if opts.leavesQuarantine = settings.Summary.Quarantined; opts.leavesQuarantine {
			opts.preparation = []plan.Step{{Unlisted: true, Effect: removeBareEnvFiles{s.Worktree}}}
		}
		if s, err = p.OpenAs(checkout, false); err != nil {
			return Refresh{}, err
		}
		opts.newSettings = len(settings.Summary.PassedOver) > 0 || settings.Summary.Quarantined
		opts.preparation = append(opts.preparation, trust.GrantStep(checkout, opts.newSettings))
	}
	s.Worktree.Saved = request.Saved
	opts.preparation = append(opts.preparation, s.TrackedFiles().Steps()...)
	return s.planRefresh(opts)
}

// PlanAdded is for the worktree that plain git is just adding. Its branch may be a stranger's,
// so nothing that the branch declares is used.
func (p Provisioner) PlanAdded(checkout project.Checkout) (Refresh, error) {
	s, err := p.OpenAs(checkout, true)
	if err != nil {
		return Refresh{}, err
	}
	return s.planRefresh(Options{Automatic: true})
}

// TrackedFiles are those that git has to put into the worktree.
func (s *Setup) TrackedFiles() populate.Files {
	checkout, settings := s.Worktree.Checkout, s.Worktree.Settings
	return populate.Files{Project: s.project, Checkout: checkout, Git: settings.Git(checkout), Warn: s.runner.Warn}
}

func (s *Setup) planRefresh(opts Options) (Refresh, error) {
	checkout := s.Worktree.Checkout
	metadata, err := task.ReadMetadata(checkout)
	if err == nil && metadata.CreatedFrom == nil && checkout.Head != "" {
		metadata.Untrusted = !s.Worktree.Settings.Trusted()
		opts.preparation = append(opts.preparation, plan.Step{
			Kind: "task-metadata", Label: "adopt", Note: checkout.Path, Effect: adopt{s.project, checkout, metadata},
		})
	}
	steps, err := s.Steps(opts)
	return Refresh{Setup: s, Steps: steps}, err
}

// Run carries the steps out. A failure says how to go on.
func (r Refresh) Run(ctx context.Context) error {
	s, w := r.Setup, r.Setup.Worktree
	err := plan.Run(ctx, s.runner, r.Steps...)
	if err == nil {
		if hooksDir, err := s.project.HooksDir(); err == nil {
			s.WarnOfLackingHooks(hooksDir)
		}
		return nil
	}
	failure := verb.Explain(err)
	failure.Hints = append(failure.Hints, s.resources.HalfMadeHints(w.Checkout)...)
	journal, err := task.ReadJournal(w.Checkout, w.Settings.Config.Worktree.Steps)
	if err == nil && journal.Unfinished() != nil && !journal.Unfinished().Failed {
		return s.askForVerdict(journal.Unfinished(), failure)
	}
	return failure.Hint("The worktree stays. When the cause is mended, setup goes on from here.",
		cmdline.Worktree("setup", w.Identity.ID))
}

// adopt makes a task of a worktree that plain git made, and records where it stood. Its branch stays its maker's.
type adopt struct {
	project  *project.Project
	checkout project.Checkout
	metadata task.Metadata
}

func (a adopt) Apply(context.Context) error {
	t, _, err := trunk.Read(a.project)
	if err != nil {
		return err
	}
	if len(t.Tips()) > 0 {
		own, err := source.OwnCommits(a.project.Repo(), a.checkout.Head, t)
		if err != nil {
			return err
		}
		a.metadata.Started, a.metadata.StartedWith = len(own) > 0, a.checkout.Head
	}
	a.metadata.CreatedFrom = &task.Origin{Ref: cmp.Or(a.checkout.Branch, "HEAD"), Commit: a.checkout.Head}
	return a.metadata.Write(a.checkout)
}
