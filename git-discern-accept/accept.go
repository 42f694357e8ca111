package main

import (
	"path/filepath"
	"slices"

	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (r *run) accept() (verb.Report, error) {
	checkout, findErr := r.find()
	interrupted := r.interrupted()
	switch {
	case r.DryRun() && interrupted != nil:
		return r.previewRecovery(interrupted)
	case r.DryRun() && r.target == "" && r.project.Here.Holds(r.trunk.Name):
		return r.preview("Accept", nil, "Name a task with --target to land it.")
	}
	wasAskedFor, err := r.recoverFirst(interrupted, checkout, findErr == nil)
	if err != nil {
		return verb.Report{}, r.partial(err)
	}
	if wasAskedFor {
		return r.goOn()
	}
	if findErr != nil {
		return verb.Report{}, r.partial(findErr)
	}
	o, err := r.offerOf(checkout)
	if err == nil && r.DryRun() {
		return r.previewLanding(o)
	}
	if err == nil {
		err = r.submitAndLand(o)
	}
	if err != nil {
		return verb.Report{}, r.partial(err)
	}
	return r.goOn()
}

// interrupted returns the journal of a landing that was killed, or nil.
func (r *run) interrupted() *landing.Journal {
	if journal, live := landing.UnderWay(r.project); !live {
		return journal
	}
	return nil
}

// recoverFirst finishes or clears an interrupted landing, if there is one, and reports whether that was all
// that the user asked for. Its task may be gone by now, and its consent is on record.
func (r *run) recoverFirst(j *landing.Journal, asked project.Checkout, found bool) (wasAskedFor bool, _ error) {
	if j == nil {
		return false, nil
	}
	if err := r.takeTurn(j.Effort); err != nil {
		return false, err
	}
	if !found && r.names(j) || len(r.landed) > 0 && j.GitDir == asked.GitDir {
		return true, nil
	}
	r.endTurn()
	if len(r.landed) > 0 {
		r.Again(r.project)
	}
	return false, nil
}

// names reports whether the user can have meant the task of a journal, now that its worktree is gone.
func (r *run) names(j *landing.Journal) bool {
	fits := task.Match(r.target, []task.Names{{ID: j.Effort, Branch: j.Branch, Title: j.Title}})
	return r.target == "" || len(fits) > 0 || filepath.Base(r.target) == j.Effort
}

// goOn follows the landing that was asked for.
func (r *run) goOn() (verb.Report, error) {
	if r.target != "" {
		if err := r.walkQueue(); err != nil {
			return verb.Report{}, r.partial(err)
		}
	}
	return r.report(), nil
}

func (r *run) offerOf(checkout project.Checkout) (o offer, err error) {
	r.Facts.About(checkout.Branch, checkout.Head)
	if r.target == "" {
		o, err = r.proven(checkout)
	} else {
		o, err = r.submitted(checkout)
	}
	if err != nil {
		return o, err
	}
	if err := r.requireWork(o); err != nil {
		return o, err
	}
	return o, r.requireProof(o)
}

func (r *run) requireProof(o offer) error {
	if o.checkout.Main && o.Branch == adoption.Branch && !adoption.Probed(o.checkout, o.Head) {
		return result.Errorf(result.SetupUnfinished, "nothing has proven that this setup runs in a worktree").Hint("Prove it.", r.discernIn(o.checkout, "setup", "done"))
	}
	if disproof := o.Disproof(o.checkout); disproof != "" {
		return result.Errorf(result.PreconditionFailed, "%s cannot land. %s", o.EffortID, disproof).Hint("Run the gate.", r.discernIn(o.checkout, "done"))
	}
	return nil
}

func (r *run) submitAndLand(o offer) error {
	if err := r.Execute(r.ctx, []verb.Action{o.submitAction()}); err != nil {
		return err
	}
	saidYes, err := r.obtainConsent(o)
	if err != nil {
		return err
	}
	return r.land(o, saidYes)
}

// walkQueue lands what is ready and granted, in order, until something is refused.
func (r *run) walkQueue() error {
	for tried := []string{}; ; {
		if err := r.readTrunk(); err != nil {
			return err
		}
		q, err := r.queue()
		next := slices.IndexFunc(q.Entries, func(e landing.Entry) bool { return e.Granted() && e.Reason == "" && !slices.Contains(tried, e.Head) })
		if err != nil || next < 0 {
			return err
		}
		entry := q.Entries[next]
		tried = append(tried, entry.Head)
		submission, err := landing.ReadSubmission(entry.Checkout)
		if err != nil {
			r.Warn(entry.Effort + " is passed over: " + err.Error())
		}
		if submission == nil {
			continue
		}
		r.Again(r.project)
		r.Facts.About(entry.Branch, entry.Head)
		if err := r.land(offer{entry.Checkout, submission}, false); err != nil {
			return err
		}
	}
}

// partial keeps a failure from hiding what has landed before it.
func (r *run) partial(err error) error {
	if len(r.landed) == 0 {
		return err
	}
	failure := verb.Explain(err)
	failure.Message = "landed " + r.landedNames() + ", and then stopped: " + failure.Message
	failure.Slug, failure.Data, failure.Hints = result.PartialAcceptance, acceptData{r.trunk.Name, r.landed}, append(failure.Hints, r.afterwards()...)
	return failure
}

type acceptData struct {
	Trunk  string       `json:"trunk"`
	Landed []landedTask `json:"landed"`
}

func (r *run) landedNames() string {
	var names []string
	for _, landed := range r.landed {
		names = append(names, landed.Effort)
	}
	return text.List(names, 6)
}

// afterwards is what is left for the user to do.
func (r *run) afterwards() []result.Hint {
	hints := r.project.Stranded()
	for _, landed := range r.landed {
		hints = append(hints, landed.hints...)
	}
	return hints
}

func (r *run) report() verb.Report {
	message := "Landed " + r.landedNames() + " on " + r.trunk.Name
	if len(r.landed) == 0 {
		message = "Cleared an interrupted landing, which had not moved " + r.trunk.Name
	}
	hints := r.afterwards()
	return verb.Report{Data: acceptData{r.trunk.Name, append([]landedTask{}, r.landed...)}, Message: message + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(message)
		var fields []page.Field
		for _, landed := range r.landed {
			facts := []string{git.ShortID(landed.Commit), "fast-forward", "", "worktree kept"}
			if landed.Commit != landed.Head {
				facts[1] = "merged and proven"
			}
			if landed.Consent.Source != landing.Conversation {
				facts[2] = landed.Consent.Source
			}
			if landed.WorktreeRemoved {
				facts[3] = "worktree removed"
			}
			fields = append(fields, page.Field{Label: landed.Effort, Value: p.Join(facts...)})
		}
		p.Fields(fields...)
		p.Hints("Next action", hints)
	}}
}
