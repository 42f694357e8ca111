// Package checkout makes a task from a pull request, and brings that task the pull request's new commits.
package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/git-discern-pr/internal/forge"
	"git-discern/git-discern-pr/internal/remote"
	"git-discern/lib/git"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// Request is what the user asks for.
type Request struct {
	Reference Reference
	Trust     bool
}

// Outcome is what a checkout did.
type Outcome string

// The outcomes. Rewritten means that the author replaced commits which the task had.
const (
	Started   Outcome = "started"
	Advanced  Outcome = "advanced"
	Rewritten Outcome = "rewritten"
	Merged    Outcome = "merged"
	Unchanged Outcome = "unchanged"
)

// Plan is all that a checkout will do. Running it completes it.
type Plan struct {
	Pull    remote.Pull
	Remote  string
	Branch  string
	Outcome Outcome
	// Task is nil until it has been started.
	Task *fleet.Task
	// Before is the task's commit before the run.
	Before string
	// Quarantined is as of the end of the run.
	Quarantined bool
	// Failure is why the forge gave no title and no state.
	Failure *forge.Failure

	fleet   *fleet.Fleet
	runner  fleet.Runner
	request Request
	// said is what the forge knows besides the commit. It is nil if the forge gave no answer.
	said *forge.PullRequest
}

// New fetches the pull request's commits, and decides. It changes no branch.
func New(ctx context.Context, f *fleet.Fleet, runner fleet.Runner, request Request) (_ *Plan, err error) {
	if err := verb.RequireInstalled("worktree"); err != nil {
		return nil, err
	}
	p := &Plan{fleet: f, runner: runner, request: request}
	number := request.Reference.Number
	if p.Remote, err = request.Reference.remote(ctx, f); err != nil {
		return nil, err
	}
	pulls, err := f.Remote(p.Remote).FetchPulls(ctx, number)
	if err != nil {
		return nil, err
	}
	if p.Pull = pulls[number]; p.Pull.Commit == "" {
		return nil, result.Errorf(result.UnknownTarget, "%s has no pull request #%d", p.Remote, number).
			Hint("If it is another remote's, give its URL. These are the pull requests here:",
				text.Command("git", "ls-remote", p.Remote, "refs/pull/*/head", "refs/merge-requests/*/head"))
	}
	if err := p.askForge(ctx); err != nil {
		return nil, err
	}
	if err := p.findTask(); err != nil {
		return nil, err
	}
	return p, nil
}

// Command is this checkout, ready to paste.
func (p *Plan) Command() string {
	operand := strconv.Itoa(p.Pull.Number)
	if url := p.request.Reference.repositoryURL; url != "" {
		operand = url + "/pull/" + operand
	}
	words := []string{"git", "discern", "pr", "checkout", operand}
	if p.request.Trust {
		words = append(words, "--trust")
	}
	return text.Command(words...)
}

func (p *Plan) askForge(ctx context.Context) error {
	host := p.fleet.Forge(ctx, p.Remote)
	if host == nil {
		return nil
	}
	question := forge.Question{Number: p.Pull.Number}
	answers, err := host.Find(ctx, question)
	if found := answers[question]; len(found) > 0 {
		p.said = &found[0]
	}
	if failure, ok := errors.AsType[*forge.Failure](err); ok {
		p.Failure = failure
		p.runner.Warn(failure.Message)
		return nil
	}
	return err
}

func (p *Plan) isFollowedBy(source *pullrequest.Source) bool {
	// A kill can leave a branch that has the ref, and not yet the remote.
	return source != nil && source.Ref == p.Pull.Ref && cmp.Or(source.Remote, p.Remote) == p.Remote
}

// findTask finds the task that follows the pull request, or else the branch for a new one.
func (p *Plan) findTask() error {
	f := p.fleet
	tasks, err := f.Tasks()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(tasks, func(t fleet.Task) bool { return p.isFollowedBy(t.Follows) }); i >= 0 {
		p.Task, p.Branch, p.Before = &tasks[i], tasks[i].Branch, tasks[i].Head
		return nil
	}
	p.Branch = fmt.Sprintf("pr/%d", p.Pull.Number)
	if p.Remote != f.Trunk.RemoteName {
		p.Branch = fmt.Sprintf("pr/%s-%d", p.Remote, p.Pull.Number)
	}
	p.Before = f.Refs[git.Heads+p.Branch].ID
	for _, name := range []string{"pr", p.Branch} {
		if f.Refs[git.Heads+name].ID != "" && !p.isFollowedBy(f.Follows(name)) {
			return result.Errorf(result.PreconditionFailed, "the branch %s is in the way of pull request #%d",
				name, p.Pull.Number).
				Hint("Give it another name.",
					text.Command("git", "branch", "--move", name, "old-"+name)+" && "+p.Command())
		}
	}
	return nil
}

// Run is in stages, since what a task needs is known only once it exists. A dry run returns the actions it would take.
func (p *Plan) Run(ctx context.Context) (planned []verb.Action, _ error) {
	perform := func(actions ...verb.Action) error {
		if planned = append(planned, actions...); p.runner.DryRun() {
			return nil
		}
		return p.runner.Execute(ctx, actions)
	}
	if p.Task == nil {
		p.Outcome = Started
		if err := perform(p.startAction(ctx)); err != nil {
			return nil, err
		}
	}
	if p.Task != nil {
		if err := p.follow(ctx, perform); err != nil {
			return nil, err
		}
		metadata, err := task.ReadMetadata(p.Task.Checkout)
		if err != nil {
			return nil, err
		}
		p.Quarantined = metadata.Quarantined
	}
	if p.request.Trust {
		return planned, perform(p.trustAction(ctx))
	}
	return planned, nil
}

func (p *Plan) startAction(ctx context.Context) verb.Action {
	note := p.Branch + " at " + git.ShortID(cmp.Or(p.Before, p.Pull.Commit)) + ", with no setup"
	return verb.Action{Kind: "worktree", Label: "start", Note: note, Do: func() error { return p.start(ctx) }}
}

func (p *Plan) start(ctx context.Context) error {
	f := p.fleet
	// This comes before the branch, so that a run after a kill knows the branch for its own.
	if err := f.Track(p.Branch, p.Remote, p.Pull.Ref); err != nil {
		return err
	}
	args := []string{"start", "--quarantine", "--branch=" + git.Heads + p.Branch}
	if p.Before == "" {
		create := git.RefUpdate{Name: git.Heads + p.Branch, New: p.Pull.Commit}
		if err := f.Project.Git.UpdateRefs(ctx, p.reflogMessage(), create); err != nil {
			return err
		}
	}
	args = append(args, "--name="+strings.ReplaceAll(p.Branch, "/", "-"), "--title="+p.title())
	if _, err := p.runner.Spawn(ctx, f.Project.Home(), "worktree", args...); err != nil {
		return err
	}
	return p.reread()
}

func (p *Plan) reflogMessage() string { return "pr checkout: " + p.Pull.Ref }

// reread finds the task as it is now.
func (p *Plan) reread() error {
	if err := p.fleet.Refresh(); err != nil {
		return err
	}
	checkout, err := task.Find(p.fleet.Project, git.Heads+p.Branch)
	if err != nil {
		return err
	}
	p.Task = new(p.fleet.Task(checkout))
	return nil
}

func (p *Plan) trustAction(ctx context.Context) verb.Action {
	note := "set " + p.Branch + " up by its own settings"
	return verb.Action{Kind: "worktree", Label: "trust", Note: note, Do: func() error {
		_, err := p.runner.Spawn(ctx, p.fleet.Project.Home(), "worktree", "setup", "--trust", p.Task.Checkout.Path)
		p.Quarantined = false
		return err
	}}
}

// title is the forge's, or else the subject of the newest commit.
func (p *Plan) title() string {
	if p.said != nil {
		return taskTitle(p.Pull.Number, p.said.Title)
	}
	subject, _ := p.fleet.Project.Git.Read("rev-list", "-1", "--no-merges", "--no-commit-header", "--format=%s",
		"--encoding=UTF-8", p.Pull.Commit, "--")
	return taskTitle(p.Pull.Number, subject)
}

// taskTitle makes one line of visible text from a stranger's, and short enough for any release of start.
func taskTitle(number int, title string) string {
	const longest = 100
	visible := strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) {
			return ' '
		}
		return r
	}, title)
	runes := []rune(strings.Join(strings.Fields(fmt.Sprintf("#%d %s", number, visible)), " "))
	return strings.TrimSpace(string(runes[:min(len(runes), longest)]))
}

// note records that the task has the pull request's head. Without an answer, the forge's last one stays.
func (p *Plan) note() error {
	t := p.Task
	t.Follows = &pullrequest.Source{Remote: p.Remote, Ref: p.Pull.Ref, Commit: p.Pull.Commit}
	if p.said == nil {
		return t.NoteHead(p.Pull)
	}
	said := *p.said
	if said.Commit != p.Pull.Commit {
		said.Commit, said.Checks = p.Pull.Commit, ""
	}
	return t.Note(said, time.Now())
}
