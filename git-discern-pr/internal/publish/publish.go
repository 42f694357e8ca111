// Package publish pushes a task's proven commit, and opens or updates its pull request.
package publish

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/git-discern-pr/internal/forge"
	"git-discern/git-discern-pr/internal/remote"
	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Request is what the user asks for.
type Request struct {
	Draft, Ready, AutoMerge, Unproven bool
	// Base overrules the parent or the trunk.
	Base string
}

// Plan is all that a publication will do. Running its actions completes it.
type Plan struct {
	Task fleet.Task
	// Base is the remote's name for the branch that the pull request goes into.
	Base string
	// Proof is nil for an unproven commit.
	Proof *proof.Record
	// Pushes is false if the remote has the commit already.
	Pushes bool
	// Outcome is "opened", "updated" or "unchanged". It is empty if the forge was not reached.
	Outcome string
	// HandedOver is true once the forge has taken on the merge.
	HandedOver bool
	// StaleBase is the branch of a parent that has landed, which a pull request opened earlier may still go into.
	StaleBase string
	// Failure is why the forge was not reached.
	Failure *forge.Failure
	// ProposalURL is where a person can open the pull request, if we could not.
	ProposalURL string

	fleet    *fleet.Fleet
	runner   fleet.Runner
	request  Request
	metadata task.Metadata
	push     push
	proposal proposal
}

// New observes and decides. It uses the network, but changes no ref.
func New(ctx context.Context, f *fleet.Fleet, runner fleet.Runner, t fleet.Task, request Request) (*Plan, error) {
	p := &Plan{Task: t, fleet: f, runner: runner, request: request}
	err := p.requireOwnBranch()
	if err != nil {
		return nil, err
	}
	if p.metadata, err = task.ReadMetadata(t.Checkout); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{
		p.requireWork, p.requireProof, p.chooseBase, p.planProposal, p.planPush,
	} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Actions push first, so that the git part is done whatever the forge says.
func (p *Plan) Actions(ctx context.Context) []verb.Action {
	return slices.Concat([]verb.Action{p.pushAction(ctx)}, p.proposalActions(ctx))
}

func (r Request) flags() (words []string) {
	for _, flag := range []struct {
		given bool
		word  string
	}{
		{r.Draft, "--draft"}, {r.Ready, "--ready"}, {r.AutoMerge, "--auto-merge"}, {r.Unproven, "--unproven"},
		{r.Base != "", "--base=" + r.Base},
	} {
		if flag.given {
			words = append(words, flag.word)
		}
	}
	return words
}

// Command is this publication, ready to paste anywhere in the repository.
func (p *Plan) Command() string { return p.commandFor(p.request) }

func (p *Plan) commandFor(request Request) string {
	return text.Command(append([]string{"git", "discern", "pr", "publish", p.Task.ID}, request.flags()...)...)
}

func (p *Plan) requireOwnBranch() error {
	t, target := p.Task, p.Task.Target
	refuse := func(format string, args ...any) *result.Error {
		return result.Errorf(result.PreconditionFailed, format, args...)
	}
	if failure := p.fleet.Trunk.Missing(p.fleet.Project, p.fleet.Refs); failure != nil {
		return failure
	}
	switch {
	case !t.Checkout.Linked():
		return refuse("the folder of %s is missing", t.ID).Hint("See how to mend that.", "git discern status --all")
	case t.Checkout.Stopped().Kind != "":
		return refuse("a %s is under way in %s", t.Checkout.Stopped().Kind, t.ID).
			Hint("Finish or abort it first.", t.Checkout.GitCommand("status"))
	case t.Branch == "" || t.Head == "":
		return refuse("%s is on no branch", t.ID).
			Hint("Give its commit one.", t.Checkout.GitCommand("switch", "--create", t.ID))
	case t.Branch == p.fleet.Trunk.Name:
		return refuse("%s is the trunk, and no task", t.Branch).
			Hint("Name the task to publish. These are the tasks:", "git discern status --all")
	case t.Follows != nil:
		return refuse("%s follows pull request #%d, which is not ours to publish",
			t.ID, remote.PullNumber(t.Follows.Ref)).
			Hint("To propose changes of your own, start a task from it.",
				text.Command("git", "discern", "start", "--from", t.ID))
	case target.Branch == p.fleet.TrunkBranch(),
		target.Branch != t.Branch && target.Copy.ID != t.Head && !p.fleet.PushesToUpstream():
		// Git refuses too: the tracked branch may be a colleague's, which this one merely began at.
		failure := refuse("%s tracks %s/%s, which has another name", t.Branch, target.Remote, target.Branch).
			Hint("Publish it under its own name.",
				t.Checkout.GitCommand("branch", "--unset-upstream")+" && "+p.Command())
		if target.Branch != p.fleet.TrunkBranch() {
			failure.Hint("Or, if that branch is this task's, push to it first.",
				t.Checkout.GitCommand(target.PushArgs(t.Branch)...)+" && "+p.Command())
		}
		return failure
	}
	return nil
}

// requireWork goes by the remote trunk alone, since work that only the local one has is still to be proposed.
func (p *Plan) requireWork(ctx context.Context) error {
	missing, err := p.missingUpstream(ctx, p.Task.Head)
	if err != nil || missing > 0 {
		return err
	}
	if started, _ := landed.HasStarted(p.Task.Checkout, p.metadata); started {
		return result.Errorf(result.PreconditionFailed, "%s has landed already", p.Task.ID).
			Hint("Clear what has landed.", "git discern sync --yes")
	}
	return result.Errorf(result.PreconditionFailed, "%s has no commits to publish", p.Task.ID).
		Hint("Commit its work first.", p.Task.Checkout.GitCommand("status"))
}

func (p *Plan) missingUpstream(ctx context.Context, commit string) (int, error) {
	t := p.fleet.Trunk
	if t.Remote.ID != "" {
		t.Local.ID = ""
	}
	return landed.Missing(ctx, p.fleet.Project, commit, t)
}

// requireProof lets edits be, since they are not in the commit that is pushed.
func (p *Plan) requireProof(context.Context) error {
	checkout := p.Task.Checkout
	changes, err := git.Client{Dir: checkout.Path}.Changes()
	if err != nil {
		return err
	}
	inspection := proof.Inspect(checkout.StateDir(), p.Task.Head, true)
	if inspection.Status == proof.Honored {
		p.Proof = inspection.Record
	}
	if p.Proof != nil || p.request.Unproven {
		if len(changes) > 0 {
			p.runner.Warn("uncommitted changes are not published: " + text.List(git.Paths(changes), 5))
		}
		return nil
	}
	c, _, err := task.Config(p.fleet.Project, checkout)
	if err != nil {
		return err
	}
	failure := result.Errorf(result.PreconditionFailed, "%s has no Proof: %s", p.Task.ID, inspection.Reason)
	unproven := p.request
	unproven.Unproven = true
	failed := proof.RefuseFailed(checkout.StateDir(), p.Task.Head, p.Task.ID)
	switch quarantine := task.RefuseQuarantined(p.fleet.Project, checkout); {
	case len(checks.Select(c, scope.Impact{}, nil).Labels()) == 0:
		return failure.Hint("This project has no checks to prove it by. Publish it without.", p.commandFor(unproven))
	case quarantine != nil:
		failure.Hints = quarantine.Hints
	case len(changes) > 0:
		failure.Hints = append(failure.Hints, task.DirtyAdvice(p.fleet.Project, checkout, changes))
	case failed != nil:
		failure = failed
	default:
		failure.Hint("Prove it, and publish.", text.Command("git", "discern", "done", p.Task.ID)+" && "+p.Command())
	}
	return failure.Hint("Or publish it as it is. The pull request will say so.", p.commandFor(unproven))
}

// title falls back on the subject of the task's first commit, as the forges do.
func (p *Plan) title(inherited []string) (string, error) {
	if p.metadata.Title != "" {
		return p.metadata.Title, nil
	}
	subjects, err := p.fleet.Project.Git.Read(slices.Concat(
		[]string{"rev-list", "--reverse", "--no-merges", "--ignore-missing", "--no-commit-header", "--format=%s"},
		[]string{"--encoding=UTF-8", p.Task.Head, "--not"}, p.fleet.Trunk.Tips(), inherited, []string{"--"})...)
	first, _, _ := strings.Cut(subjects, "\n")
	return cmp.Or(first, p.Task.Branch), err
}

func numbered(number int) string { return "#" + strconv.Itoa(number) }
