package publish

import (
	"context"
	"errors"
	"strings"
	"time"

	"git-discern/git-discern-pr/internal/forge"
	"git-discern/lib/git"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// proposal is the pull request as the task calls for it, and as the forge has it.
type proposal struct {
	forge.Proposal
	// usualBase is the parent's branch or the trunk, whatever --base says.
	usualBase      string
	parentBranches []string
	// forge is nil if it cannot be reached.
	forge forge.Forge
	// open is nil if there is none yet.
	open *forge.PullRequest
	edit forge.Edit
}

func (p *Plan) lastPublished() *pullrequest.Published {
	if record := p.Task.Record; record != nil && p.proposal.open != nil && record.Number == p.proposal.open.Number {
		return record.Published
	}
	return nil
}

func (p *Plan) planProposal(ctx context.Context) error {
	f, t, wanted := p.fleet, p.Task, &p.proposal
	wanted.Branch, wanted.Base, wanted.Draft = t.Target.Branch, p.Base, p.request.Draft
	wanted.Body = describe("", p.metadata.Brief, p.Proof, t.Head)
	host := f.Forge(ctx, f.Trunk.RemoteName)
	to, _ := f.Address(ctx, f.Trunk.RemoteName)
	wanted.From, _ = f.PushAddress(ctx, t.Target.Remote)
	if host == nil || wanted.From.Host != to.Host {
		return p.requireNoForgeFlags()
	}
	answers, err := host.Find(ctx, t.Question())
	if failure, ok := errors.AsType[*forge.Failure](err); ok {
		p.Failure = failure
		if t.Record == nil || t.Record.State != pullrequest.Open {
			p.ProposalURL = host.ProposalURL(wanted.Proposal)
		}
		return nil
	} else if err != nil {
		return err
	}
	wanted.forge = host
	switch pr := t.Candidate(answers[t.Question()], wanted.From); {
	case pr == nil:
	case pr.State == pullrequest.Merged && f.Contains(pr.Commit, t.Head):
		// A push would bring back the branch that the merge deleted.
		return result.Errorf(result.PreconditionFailed, "%s was merged as %s", t.ID, numbered(pr.Number)).
			Hint("Fetch that, and clear what has landed.", "git discern sync --yes")
	case pr.State == pullrequest.Open:
		wanted.open = pr
		p.Base = p.baseFor(pr.Base)
		wanted.edit = p.editFor(*pr)
	}
	if p.request.AutoMerge && wanted.open != nil && wanted.open.Draft && !p.request.Ready {
		ready := p.request
		ready.Ready = true
		return result.Errorf(result.PreconditionFailed, "%s is a draft", numbered(wanted.open.Number)).
			Hint("Mark it ready as well.", p.commandFor(ready))
	}
	return nil
}

// gitOnly drops what cannot be done without a forge's tool.
func (r Request) gitOnly() Request { return Request{Unproven: r.Unproven, Base: r.Base} }

// requireNoForgeFlags refuses to do less than was asked for.
func (p *Plan) requireNoForgeFlags() error {
	if p.request == p.request.gitOnly() {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "--draft, --ready and --auto-merge need GitHub or GitLab, "+
		"and %s is not known to be either", p.Task.Target.Remote).
		Hint("Push without them, and do the rest on the forge.", p.commandFor(p.request.gitOnly())).
		Hint("If it is one of the two, set discern.forge to github or gitlab with git config.", "")
}

// editFor changes the title only if the task's has changed, so that one edited on the forge stays.
func (p *Plan) editFor(pr forge.PullRequest) (edit forge.Edit) {
	if p.Base != pr.Base {
		edit.Base = p.Base
	}
	if last := p.lastPublished(); last != nil && last.Title != p.proposal.Title && pr.Title != p.proposal.Title {
		edit.Title = p.proposal.Title
	}
	if body := describe(pr.Body, p.metadata.Brief, p.Proof, p.Task.Head); !sameText(body, pr.Body) {
		edit.Body = body
	}
	if p.request.Draft && !pr.Draft || p.request.Ready && pr.Draft {
		edit.Draft = &p.request.Draft
	}
	return edit
}

func (p *Plan) proposalActions(ctx context.Context) (actions []verb.Action) {
	if p.proposal.forge == nil {
		return nil
	}
	step := func(label, note string, do func(context.Context) error) verb.Action {
		return verb.Action{Kind: "forge", Label: label, Note: note, Do: func() error { return p.explain(do(ctx)) }}
	}
	if p.proposal.open == nil {
		actions = append(actions, step("open", p.proposal.Title+", into "+p.Base, p.open))
	} else {
		actions = append(actions, step("update", numbered(p.proposal.open.Number)+": "+p.editNote(), p.update))
	}
	if p.request.AutoMerge {
		actions = append(actions, step("auto-merge", git.ShortID(p.Task.Head)+", once the forge allows", p.autoMerge))
	}
	return actions
}

func (p *Plan) editNote() string {
	var parts []string
	edit := p.proposal.edit
	for _, part := range []struct {
		changes bool
		name    string
	}{
		{edit.Base != "", "base " + edit.Base}, {edit.Title != "", "title"}, {edit.Body != "", "description"},
		{edit.Draft != nil && p.request.Draft, "draft"}, {edit.Draft != nil && p.request.Ready, "ready"},
	} {
		if part.changes {
			parts = append(parts, part.name)
		}
	}
	if parts == nil {
		return "nothing to change"
	}
	return strings.Join(parts, ", ")
}

func (p *Plan) open(ctx context.Context) error {
	pr, err := p.proposal.forge.Open(ctx, p.proposal.Proposal)
	if err != nil {
		return err
	}
	p.Outcome, p.proposal.open = "opened", &pr
	return p.note()
}

func (p *Plan) update(ctx context.Context) error {
	pr, edit := p.proposal.open, p.proposal.edit
	p.Outcome = "unchanged"
	if edit != (forge.Edit{}) {
		if err := p.proposal.forge.Edit(ctx, *pr, edit); err != nil {
			return err
		}
	}
	if p.Pushes || edit != (forge.Edit{}) {
		p.Outcome = "updated"
	}
	if edit.Draft != nil {
		pr.Draft = *edit.Draft
	}
	return p.note()
}

func (p *Plan) note() error {
	pr := p.proposal.open
	if pr.Commit != p.Task.Head {
		// The forge's checks were those of another commit.
		pr.Commit, pr.Checks = p.Task.Head, ""
	}
	pr.Base = p.Base
	return p.Task.NotePublished(*pr, pullrequest.Published{Title: p.proposal.Title, Base: p.proposal.usualBase})
}

// autoMerge first waits for the forge to notice the push, or it would refuse the commit as not the head.
func (p *Plan) autoMerge(ctx context.Context) error {
	const tries = 10
	question := forge.Question{Number: p.proposal.open.Number}
	for range tries {
		answers, err := p.proposal.forge.Find(ctx, question)
		if err != nil {
			return err
		}
		if found := answers[question]; len(found) > 0 && found[0].Commit == p.Task.Head {
			break
		}
		time.Sleep(time.Second)
	}
	err := p.proposal.forge.AutoMerge(ctx, *p.proposal.open)
	p.HandedOver = err == nil
	return err
}

// ForgeError is for a forge that could not be asked. Without its tool, the push is all that a user can expect.
func (p *Plan) ForgeError() error {
	if p.Failure == nil || p.Failure.Reason == forge.NotInstalled && p.request == p.request.gitOnly() {
		return nil
	}
	return p.explain(p.Failure)
}

// ForgeFailed is the slug of a publication whose push succeeded.
const ForgeFailed result.Slug = "forge_failed"

func (p *Plan) explain(err error) error {
	failure, ok := errors.AsType[*forge.Failure](err)
	if !ok {
		return err
	}
	p.Failure = failure
	explained := result.Errorf(ForgeFailed, "%s is pushed, but %w", p.destination(), failure)
	if failure.Advice.Text != "" {
		explained.Hints = append(explained.Hints, failure.Advice)
	}
	explained.Hint("To finish, publish again.", p.Command())
	if p.ProposalURL != "" {
		explained.Hint("Or open the pull request at "+p.ProposalURL, "")
	}
	return explained
}
