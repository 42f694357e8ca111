package main

import (
	"cmp"
	"errors"
	"time"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// offer is a task's submission. It is stored only once store is called.
type offer struct {
	checkout project.Checkout
	*landing.Submission
}

// find returns the task that the user names, or stands in.
func (r *run) find() (project.Checkout, error) {
	checkout, err := task.Find(r.project, r.target)
	if err == nil && checkout.Holds(r.trunk.Name) {
		err = result.Errorf(result.PreconditionFailed, "%s holds the trunk itself, and is no task", checkout.Path).
			Hint("Name a task with --target. Status lists them, and the queue.", "git discern status")
	}
	return checkout, err
}

// idOf is what a user can type for the checkout. The main checkout's id would be the trunk's name.
func (r *run) idOf(checkout project.Checkout) string {
	if checkout.Main {
		return cmp.Or(checkout.Branch, checkout.Path)
	}
	return task.ID(r.project, checkout)
}

// submitted is what the task has put in the queue, or failing that what it could.
// An owner who names a task means the commit that they were shown.
func (r *run) submitted(checkout project.Checkout) (offer, error) {
	stored, err := landing.ReadSubmission(checkout)
	if stored == nil || err != nil {
		return r.proven(checkout)
	}
	landed, landedErr := r.repo.Contains(r.trunk.Local.ID, stored.Head)
	kept, keptErr := r.repo.Contains(checkout.Head, stored.Head)
	switch {
	case landedErr != nil || landed && stored.Head != checkout.Head:
		return r.proven(checkout)
	case keptErr != nil || !kept:
		return offer{}, result.Errorf(result.PreconditionFailed, "%s submitted %s, and has since rewritten that commit", stored.EffortID, git.ShortID(stored.Head)).
			Hint("Submit what it holds now.", r.discernIn(checkout, "accept", "queue"))
	}
	stored.Setback = ""
	return offer{checkout, stored}, nil
}

// proven makes a submission of the checkout's HEAD.
func (r *run) proven(checkout project.Checkout) (offer, error) {
	if !checkout.Linked() {
		failure := result.Errorf(result.PreconditionFailed, "%s is missing, or has lost its link to this repository", checkout.Path)
		failure.Hints = []result.Hint{r.project.LinkAdvice(checkout)}
		return offer{}, failure
	}
	changes, err := git.Client{Dir: checkout.Path}.Changes()
	if err != nil {
		return offer{}, err
	}
	found := proof.Inspect(checkout.StateDir(), checkout.Head, len(changes) == 0)
	if err := r.requireHonored(checkout, found, changes); err != nil {
		return offer{}, err
	}
	s := &landing.Submission{EffortID: r.idOf(checkout), Branch: checkout.Branch, Head: checkout.Head, Proof: *found.Record, SubmittedAt: time.Now().UTC()}
	if earlier, _ := landing.ReadSubmission(checkout); earlier != nil && earlier.Head == s.Head {
		s.SubmittedAt = earlier.SubmittedAt
	}
	s.Paths, err = r.landingPaths(checkout)
	return offer{checkout, s}, err
}

func (r *run) requireHonored(checkout project.Checkout, found proof.Inspection, changes []git.Change) error {
	failure := result.Errorf(result.PreconditionFailed, "%s has no Proof that can land: %s", r.idOf(checkout), found.Reason)
	switch {
	case len(changes) > 0:
		return dirtyRefusal(r.project, r.idOf(checkout), checkout, changes)
	case found.Status == proof.ReportOnly:
		failure.Slug = slugReportOnlyProof
	case found.Status != proof.Honored:
	case found.Proof.Trunk != r.trunk.Name:
		failure.Message += "it was made against " + found.Proof.Trunk + ", not " + r.trunk.Name
		return failure.Hint("Make the task's discern.toml name "+r.trunk.Name+" as the trunk, if it names another.",
			checkout.GitCommand("diff", r.trunk.Local.Name, "--", ":/"+config.FileName)).
			Hint("Then run the gate.", r.discernIn(checkout, "done"))
	default:
		return nil
	}
	return failure.Hint("Run the gate.", r.discernIn(checkout, "done"))
}

// landingPaths are those that the checkout's HEAD would change on the trunk.
func (r *run) landingPaths(checkout project.Checkout) ([]string, error) {
	head := checkout.Head
	change, err := r.trunk.LandingChange(r.repo, head)
	if err != nil || len(change.Forks) > 0 {
		return change.Paths(), err
	}
	failure := result.Errorf(result.PreconditionFailed, "%s and %s have no commit in common", git.ShortID(head), r.trunk.Name)
	if r.project.Shallow {
		return nil, failure.Hint("This clone is shallow.", text.Command("git", "fetch", "--unshallow", r.trunk.RemoteName))
	}
	return nil, failure.Hint("If they do belong together, merge the trunk into the task, and run done again.",
		checkout.GitCommand("merge", "--allow-unrelated-histories", r.trunk.Local.Name))
}

func (r *run) changedPaths(from, to string) ([]string, error) {
	diffs, err := r.repo.Compare(r.ctx, git.Comparison{From: from, To: to})
	if err != nil {
		return nil, err
	}
	return diffs[0].Changed, nil
}

func (r *run) requireWork(o offer) error {
	landed, err := r.repo.Contains(r.trunk.Local.ID, o.Head)
	if err != nil || !landed {
		return err
	}
	return result.Errorf(result.PreconditionFailed, "%s has nothing to land: %s has all of its commits", o.EffortID, r.trunk.Name).
		Hint("If the task is over, remove it.", dropCommand(o.EffortID))
}

func (o offer) store() error {
	if err := o.Write(o.checkout); err != nil {
		failure := result.Errorf(result.WriteDenied, "cannot record the submission: %w", err)
		if errors.Is(err, record.ErrNewer) {
			failure.Hint("Use the release that wrote it. This shows which one is on PATH.", "git discern --version")
		}
		return failure
	}
	return nil
}

type queueData struct {
	Queue []landing.Entry `json:"queue"`
}

func (r *run) enqueue() (verb.Report, error) {
	checkout, err := r.find()
	if err != nil {
		return verb.Report{}, err
	}
	if r.revoke {
		return r.withdraw(checkout)
	}
	o, err := r.proven(checkout)
	if err == nil {
		err = r.requireWork(o)
	}
	if err != nil {
		return verb.Report{}, err
	}
	r.Facts.About(o.Branch, o.Head)
	if r.DryRun() {
		return r.preview("Submit "+o.EffortID, []verb.Action{o.submitAction()})
	}
	if err := r.Execute(r.ctx, []verb.Action{o.submitAction()}); err != nil {
		return verb.Report{}, err
	}
	return r.reportQueue("Submitted "+o.EffortID+" at "+git.ShortID(o.Head), checkout)
}

func (r *run) reportQueue(message string, checkout project.Checkout) (verb.Report, error) {
	q, err := r.queue()
	var hints []result.Hint
	if entry := q.Of(checkout); entry != nil {
		hints = []result.Hint{{ID: "land", Text: "The owner can land it from any checkout.", Command: entry.Command()}}
	}
	return verb.Report{Data: queueData{append([]landing.Entry{}, q.Entries...)}, Message: message + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(message)
		q.Render(p, r.project.Here, len(q.Entries))
		p.Hints("Next action", hints)
	}}, err
}

func (r *run) withdraw(checkout project.Checkout) (verb.Report, error) {
	actions := []verb.Action{{Kind: "task-metadata", Label: "withdraw", Note: r.idOf(checkout), Do: func() error { return landing.Withdraw(checkout) }}}
	if r.DryRun() {
		return r.preview("Withdraw "+r.idOf(checkout), actions)
	}
	if err := r.Execute(r.ctx, actions); err != nil {
		return verb.Report{}, err
	}
	return r.reportQueue(r.idOf(checkout)+" is not in the queue", checkout)
}

func (o offer) submitAction() verb.Action {
	return verb.Action{Kind: "task-metadata", Label: "submit", Note: o.EffortID + " at " + git.ShortID(o.Head), Do: o.store}
}

func dirtyRefusal(p *project.Project, effort string, checkout project.Checkout, changes []git.Change) error {
	failure := result.Errorf(result.DirtyWorktree, "%s has uncommitted files, and only a commit can land: %s",
		effort, text.List(git.Paths(changes), 6))
	failure.Hints = []result.Hint{task.DirtyAdvice(p, checkout, changes)}
	return failure
}
