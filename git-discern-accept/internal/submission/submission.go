// Package submission makes a task's offer of one proven commit, and tells whether such an offer still stands.
package submission

import (
	"cmp"
	"errors"
	"time"

	"git-discern/git-discern-accept/internal/repository"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const slugReportOnlyProof result.Slug = "report_only_proof"

// Offer is a task's submission, which may not have been stored yet.
type Offer struct {
	Checkout project.Checkout
	*landing.Submission
}

// Find returns the task that the user names, or with "" the one that they stand in.
func Find(s *repository.State, name string) (project.Checkout, error) {
	checkout, err := task.Find(s.Project, name)
	if err == nil && checkout.Holds(s.Trunk.Name) {
		err = result.Errorf(result.PreconditionFailed, "%s holds the trunk itself, and is no task", checkout.Path).
			Hint("Name a task, as an operand or with --target, or take the whole queue with --all. "+
				"Status lists the tasks and the queue.", "git discern status")
	}
	return checkout, err
}

// IDOf is what a user can type for the checkout. The main checkout's id would be the trunk's name.
func IDOf(p *project.Project, checkout project.Checkout) string {
	if checkout.Main {
		return cmp.Or(checkout.Branch, checkout.Path)
	}
	return task.ID(p, checkout)
}

// ToLand is the offer that a user means, and refuses a task that has nothing proven to land. Whoever stands
// in a task means what it holds now. An owner who names it means the commit that they were shown.
func ToLand(s *repository.State, checkout project.Checkout, named bool) (Offer, error) {
	offerOf := Proven
	if named {
		offerOf = submitted
	}
	o, err := offerOf(s, checkout)
	if err == nil {
		err = RequireWork(s, checkout, o.Head)
	}
	if err == nil {
		err = o.RequireProof(s)
	}
	return o, err
}

// submitted is what the task has put in the queue, or failing that what it could put there.
func submitted(s *repository.State, checkout project.Checkout) (Offer, error) {
	stored, err := landing.ReadSubmission(checkout)
	if stored == nil || err != nil {
		return Proven(s, checkout)
	}
	if stored.Head != checkout.Head {
		if landed, err := s.HasLanded(stored.Head); landed || err != nil {
			return Proven(s, checkout)
		}
		if kept, _ := s.Git.Contains(checkout.Head, stored.Head); !kept {
			return Offer{}, result.Errorf(result.PreconditionFailed,
				"%s submitted %s, and has since rewritten that commit", stored.EffortID, git.ShortID(stored.Head)).
				Hint("Submit what it holds now.", s.DiscernIn(checkout, "accept", "queue"))
		}
	}
	stored.Setback, stored.Remedy, stored.Log, stored.TestedWith = "", "", "", nil
	return Offer{checkout, stored}, nil
}

// Proven makes an offer of the checkout's HEAD.
func Proven(s *repository.State, checkout project.Checkout) (Offer, error) {
	if !checkout.Linked() {
		failure := result.Errorf(result.PreconditionFailed,
			"%s is missing, or has lost its link to this repository", checkout.Path)
		failure.Hints = []result.Hint{s.Project.LinkAdvice(checkout)}
		return Offer{}, failure
	}
	id := IDOf(s.Project, checkout)
	changes, err := git.Client{Dir: checkout.Path}.Changes()
	if err != nil {
		return Offer{}, err
	}
	if len(changes) > 0 {
		failure := result.Errorf(result.DirtyWorktree, "%s has uncommitted files, and only a commit can land: %s",
			id, text.List(git.Paths(changes), 6))
		failure.Hints = []result.Hint{task.DirtyAdvice(s.Project, checkout, changes)}
		return Offer{}, failure
	}
	found := proof.Inspect(checkout.StateDir(), checkout.Head, true)
	if err := requireHonored(s, checkout, id, found); err != nil {
		return Offer{}, err
	}
	o := Offer{checkout, &landing.Submission{
		EffortID: id, Branch: checkout.Branch, Head: checkout.Head, Proof: *found.Record, SubmittedAt: time.Now().UTC(),
	}}
	if earlier, _ := landing.ReadSubmission(checkout); earlier != nil && earlier.Head == o.Head {
		o.SubmittedAt = earlier.SubmittedAt
	}
	o.Paths, err = landingPaths(s, checkout)
	return o, err
}

func requireHonored(s *repository.State, checkout project.Checkout, id string, found proof.Inspection) error {
	failure := result.Errorf(result.PreconditionFailed, "%s has no Proof that can land: %s", id, found.Reason)
	switch {
	case found.Status == proof.ReportOnly:
		failure.Slug = slugReportOnlyProof
	case found.Status != proof.Honored:
	case found.Proof.Trunk != s.Trunk.Name:
		failure.Message += "it was made against " + found.Proof.Trunk + ", not " + s.Trunk.Name
		return failure.Hint("Make the task's discern.toml name "+s.Trunk.Name+" as the trunk, if it names another.",
			checkout.GitCommand("diff", s.Trunk.Local.Name, "--", ":/"+config.FileName)).
			Hint("Then run the gate.", s.DiscernIn(checkout, "done"))
	default:
		return nil
	}
	if refusal := task.RefuseQuarantined(s.Project, checkout); refusal != nil {
		failure.Hints = refusal.Hints
		return failure.Hint("Then run the gate.", s.DiscernIn(checkout, "done"))
	}
	if refusal := proof.RefuseFailed(checkout.StateDir(), checkout.Head, id); refusal != nil {
		refusal.Slug = failure.Slug
		return refusal
	}
	return failure.Hint("Run the gate.", s.DiscernIn(checkout, "done"))
}

// landingPaths are those that the checkout's HEAD would change on the trunk.
func landingPaths(s *repository.State, checkout project.Checkout) ([]string, error) {
	change, err := s.Trunk.LandingChange(s.Git, checkout.Head)
	if err != nil || len(change.Forks) > 0 {
		return change.Paths(), err
	}
	failure := result.Errorf(result.PreconditionFailed, "%s and %s have no commit in common",
		git.ShortID(checkout.Head), s.Trunk.Name)
	if s.Project.Shallow {
		unshallow := text.Command("git", "fetch", "--unshallow", s.Trunk.RemoteName)
		return nil, failure.Hint("This clone is shallow.", unshallow)
	}
	return nil, failure.Hint("If they do belong together, merge the trunk into the task, and run done again.",
		checkout.GitCommand("merge", "--ff", "--allow-unrelated-histories", s.Trunk.Local.Name))
}

// SubmitAction puts the offer in the queue.
func (o Offer) SubmitAction() verb.Action {
	note := o.EffortID + " at " + git.ShortID(o.Head)
	return verb.Action{Kind: "task-metadata", Label: "submit", Note: note, Do: o.store}
}

func (o Offer) store() error {
	err := o.Write(o.Checkout)
	if err == nil {
		return nil
	}
	failure := result.Errorf(result.WriteDenied, "cannot record the submission: %w", err)
	if errors.Is(err, record.ErrNewer) {
		failure.Hint("Use the release that wrote it. This shows which one is on PATH.", "git discern --version")
	}
	return failure
}
