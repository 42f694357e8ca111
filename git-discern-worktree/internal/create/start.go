package create

import (
	"cmp"
	"context"
	"reflect"

	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/source"
	"git-discern/git-discern-worktree/internal/trust"
	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// Request asks for a new task, or for a parked one to be resumed.
type Request struct {
	// Name is the source of the id, and the default of the title.
	Name, Title, Brief string
	// From is where a new branch begins. Branch is one that exists.
	From, Branch string
	Fetch, Trust bool
	// Quarantine is for a stranger's Branch, which another verb has made for this task.
	Quarantine bool
	// OwnerLock makes the worktree a temporary one, which lasts while that lock is held.
	OwnerLock string
	// UndoneAs is the RemovedBy of what is saved, if the start fails.
	UndoneAs string
}

// Start makes the worktree, or in a dry run only plans it. A failure is undone.
func (c Creator) Start(ctx context.Context, request Request) (*Draft, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	t, refs, err := c.Source.Trunk(ctx, request.Fetch, cmp.Or(request.From, request.Branch))
	if err != nil {
		return nil, err
	}
	d, err := c.draft(ctx, request, t, refs)
	if err != nil {
		return nil, err
	}
	registry, err := c.Locks.Registry(ctx)
	if err != nil {
		return nil, err
	}
	defer registry.Release()
	if err := c.choosePlace(request, d, refs); err != nil {
		return nil, err
	}
	if d.MakesBranch || request.Quarantine && d.resumes == nil {
		d.Metadata.MadeBranch = d.Checkout.Branch
	}
	if recorded := d.Metadata.Parent; recorded != nil && d.resumes == nil && !c.Runner.DryRun() {
		if err := parent.NoteChild(c.Project, recorded.ID); err != nil {
			return nil, err
		}
	}
	if err := c.add(ctx, d, registry); err != nil {
		return nil, err
	}
	if c.Runner.DryRun() || d.isTemporary() {
		return d, nil
	}
	if d.NameNote != "" {
		c.Runner.Warn(d.NameNote)
	}
	d.Setup.WarnOfLackingHooks(d.hooksDir)
	return d, nil
}

// check also fills in the title, and trims it and the brief.
func (r *Request) check() (err error) {
	if r.From != "" && r.Branch != "" {
		return result.Errorf(result.InvalidArguments, "--from and --branch cannot be combined").
			Hint("--from makes a new branch, and --branch uses one that exists.", "")
	}
	if r.Quarantine && r.Branch == "" {
		return result.Errorf(result.InvalidArguments, "--quarantine needs --branch")
	}
	if r.Title, err = naming.Title(cmp.Or(r.Title, r.Name)); err != nil {
		return err
	}
	r.Brief, err = naming.Brief(r.Brief)
	return err
}

// command is this start of a new branch, ready to paste.
func (r *Request) command() string {
	words := []string{"git", "discern", "start"}
	title := r.Title
	if title == r.Name {
		title = ""
	}
	flags := [][2]string{{"--name=", r.Name}, {"--title=", title}, {"--brief=", r.Brief}, {"--from=", r.From}}
	for _, flag := range flags {
		if flag[1] != "" {
			words = append(words, flag[0]+flag[1])
		}
	}
	if r.Trust {
		words = append(words, "--trust")
	}
	return text.Command(words...)
}

// draft decides all that needs no lock: the commit, the metadata and the settings.
func (c Creator) draft(ctx context.Context, request Request, t trunk.Trunk, refs map[string]git.Ref) (*Draft, error) {
	d, err := c.findSource(ctx, request, t, refs)
	if err != nil {
		return nil, err
	}
	d.UndoneAs = request.UndoneAs
	m := &d.Metadata
	m.Title, m.Brief, m.OwnerLock = cmp.Or(request.Title, m.Title), cmp.Or(request.Brief, m.Brief), request.OwnerLock
	m.CreatedFrom = cmp.Or(m.CreatedFrom, &task.Origin{Ref: d.From, Commit: d.Checkout.Head})
	if err := c.compareWithTrunk(d, t); err != nil {
		return nil, err
	}
	if request.Quarantine {
		// A pull request is work, even if the trunk has it already. Otherwise prune would keep the task for good.
		m.Started, m.StartedWith = true, d.Checkout.Head
	}
	if m.Untrusted, err = c.startsUntrusted(request, d); err != nil {
		return nil, err
	}
	if m.Quarantined, err = c.startsQuarantined(request, d); err != nil {
		return nil, err
	}
	if err := c.readSettings(d); err != nil {
		return nil, err
	}
	here := c.Project.Config
	mayMislead := c.Project.Here.Main && here.Path != "" && !d.isTemporary() && d.settings.Trusted()
	if mayMislead && !reflect.DeepEqual(here.Worktree, d.settings.Config.Worktree) {
		c.Runner.Warn("[worktree] in " + here.Path + " differs from what is committed on " + d.From +
			", and the committed one applies")
	}
	return d, nil
}

// findSource begins a draft with the commit that it starts at, and its branch if that exists already.
func (c Creator) findSource(
	ctx context.Context, request Request, t trunk.Trunk, refs map[string]git.Ref,
) (_ *Draft, err error) {
	d := &Draft{}
	wanted := cmp.Or(request.From, request.Branch)
	if wanted != "" && request.OwnerLock == "" && (request.Name == "" || request.Branch != "") {
		if d.resumes, err = c.Finder.Parked(wanted, refs); err != nil {
			return nil, err
		}
	}
	switch parked := d.resumes; {
	case parked != nil:
		if d.Saved, err = c.Finder.SavedWith(parked); err != nil {
			return nil, err
		}
		d.Metadata = parked.Task
		d.Metadata.RestoredFrom = d.Saved.Name
		d.From, d.Checkout.Branch, d.Checkout.Head = parked.Branch, parked.Branch, refs[git.Heads+parked.Branch].ID
	case request.Branch != "":
		branch, err := c.Source.Branch(request.Branch, t, refs)
		if err != nil {
			return nil, err
		}
		d.From, d.Checkout.Branch, d.Checkout.Head = git.ShortName(branch.Ref.Name), branch.Name, branch.Ref.ID
		if branch.IsRemote() {
			d.MakesBranch, d.upstream = true, branch.Ref.Name
		}
	default:
		d.From, d.Checkout.Head, err = c.Source.Resolve(ctx, request.From, t, refs)
		if err == nil && request.From != "" && request.OwnerLock == "" {
			d.Metadata.Parent, err = c.Source.Parent(d.From, t, refs)
		}
	}
	return d, err
}

// compareWithTrunk finds how far behind the draft begins, and whether its branch brings work along.
func (c Creator) compareWithTrunk(d *Draft, t trunk.Trunk) error {
	if t.Base.ID == "" || t.Base.ID == d.Checkout.Head {
		return nil
	}
	repo := c.Project.Repo()
	own, err := source.OwnCommits(repo, d.Checkout.Head, t)
	if err != nil {
		return err
	}
	if d.Checkout.Branch != "" && len(own) > 0 {
		d.Metadata.Started, d.Metadata.StartedWith = true, d.Checkout.Head
	}
	behind, err := repo.Commits(t.Base.ID, "^"+d.Checkout.Head)
	d.BehindTrunk = len(behind)
	return err
}

// startsUntrusted decides what the new worktree's metadata says of trust.
func (c Creator) startsUntrusted(request Request, d *Draft) (bool, error) {
	p := c.Project
	switch {
	case request.Trust:
		return false, nil
	case d.resumes != nil:
		return trust.StaysUntrusted(p, d.resumes.Task, d.Checkout.Head)
	case request.Branch != "":
		// Even if it has no commits of its own yet, the next pull may bring some.
		return true, nil
	case d.isTemporary() && d.Checkout.Head == p.Here.Head:
		// A probe is a copy of the checkout that asks for it.
		return task.IsUntrusted(p, p.Here)
	case request.From == "" && (p.Here.GitDir == p.CommonDir || p.Config.Repository.Trunk == ""):
		// No task's discern.toml had a say in which branch is the trunk.
		return false, nil
	case request.From == "":
		if untrusted, err := task.IsUntrusted(p, p.Here); err != nil || !untrusted {
			return false, err
		}
	}
	return trust.IsForeign(p, d.Checkout.Head)
}

// startsQuarantined needs the draft to say already whether it is untrusted.
func (c Creator) startsQuarantined(request Request, d *Draft) (bool, error) {
	switch {
	case !d.Metadata.Untrusted:
		return false, nil
	case request.Quarantine || d.Metadata.Quarantined:
		return true, nil
	}
	return trust.HoldsQuarantined(c.Project, d.Checkout.Head)
}
