package batch

import (
	"context"
	"errors"
	"slices"
	"sync"

	"git-discern/git-discern-accept/internal/bisect"
	"git-discern/git-discern-accept/internal/candidate"
	"git-discern/git-discern-accept/internal/consent"
	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/journal"
	"git-discern/git-discern-accept/internal/trunkmove"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// round is one try at moving the trunk from its present tip.
type round struct {
	lander  *Lander
	journal *journal.Journal
	builder *candidate.Builder
	// room is read when first needed.
	room func() (trunkmove.Room, error)
	// candidate is the tasks that could be combined.
	candidate candidate.Candidate
}

func (l *Lander) playRound(ctx context.Context) error {
	var members []landing.Member
	for _, task := range l.pending() {
		members = append(members, candidate.Member{Offer: task.Offer, From: l.State.Tip()}.Entry())
	}
	r := &round{
		lander:    l,
		journal:   journal.New(l.State.Project, l.State.Trunk.Name, members),
		room:      sync.OnceValues(func() (trunkmove.Room, error) { return trunkmove.ReadRoom(l.State) }),
		candidate: candidate.Candidate{Base: l.State.Tip()},
	}
	gate := &gate{ctx: ctx, round: r, passes: map[int]*proof.Record{}}
	found, err := r.play(ctx, gate)
	if err := l.conclude(ctx, r.journal, err); err != nil {
		return err
	}
	switch {
	case found.Green > 0 && r.journal.Phase != landing.Landed:
		// One of the green was withdrawn, and the verdict on the next task may have been due to that one.
	case found.Culprit:
		red := r.candidate.Prefix(found.Green + 1)
		l.refuse(l.find(red.Last().Checkout.GitDir), gate.red.Blame(l.State, red))
	case found.TrunkRed:
		l.Outcome.TrunkRed = true
		return gate.red.OnTrunk(l.State)
	}
	return nil
}

func (r *round) play(ctx context.Context, gate *gate) (found bisect.Finding, err error) {
	if err := r.publish(""); err != nil {
		return found, err
	}
	if err := r.combine(ctx); err != nil || len(r.candidate.Members) == 0 {
		return found, err
	}
	size := len(r.candidate.Members)
	if proven := r.candidate.ProvenBy(); proven != nil {
		return bisect.Finding{Green: size}, r.land(ctx, r.candidate, proven.Proof)
	}
	if err := verb.RequireInstalled("worktree", "gate"); err != nil {
		return found, err
	}
	if found, err = bisect.Search(size, gate); err != nil || found.Green == 0 {
		return found, err
	}
	return found, r.land(ctx, r.candidate.Prefix(found.Green), *gate.passes[found.Green])
}

// publish lets others see how far the batch is. gateDir is that of the gate's worktree, while there is one.
func (r *round) publish(gateDir string) error {
	r.journal.Batch = r.lander.progress()
	r.journal.Batch.GateDir = gateDir
	return r.journal.Enter(landing.Checking)
}

// land moves the trunk to a candidate that has passed, unless one of its members may no longer land.
// That one is left out of the next round, since the others have not passed without it.
func (r *round) land(ctx context.Context, c candidate.Candidate, passed proof.Record) error {
	l := r.lander
	members, err := r.authorize(c, passed)
	if err != nil || len(members) < len(c.Members) {
		return err
	}
	r.journal.SetTasks(members)
	r.journal.Batch = l.progress()
	for i, task := range r.journal.Batch.Tasks {
		// Others read this while the trunk moves and the worktrees go.
		if slices.Contains(c.Efforts(), task.Effort) {
			r.journal.Batch.Tasks[i].State = landing.TaskLanded
		}
	}
	return l.Runner.Execute(ctx, []verb.Action{l.landAction(ctx, r.journal, c)})
}

func (l *Lander) landAction(ctx context.Context, j *journal.Journal, c candidate.Candidate) verb.Action {
	note := "move " + j.Trunk + " to the " + c.Last().How
	switch {
	case len(c.Members) > 1:
		note = "move " + j.Trunk + " over " + j.Names()
	case c.Last().How == history.FastForward:
		note = "fast-forward " + j.Trunk + " to " + git.ShortID(c.Commit())
	}
	return verb.Action{Kind: "git", Label: "land", Note: note, Do: func() error {
		var results []history.Result
		for _, member := range c.Members {
			results = append(results, member.Result)
		}
		if err := history.Keep(ctx, l.State.Git, results...); err != nil {
			return err
		}
		return l.move(j).Run(ctx)
	}}
}

// authorize looks at each member as it is now, since a submission, a Proof or a grant may have been withdrawn
// during the gate. It returns those that may land, each with its note, and refuses the others.
func (r *round) authorize(c candidate.Candidate, passed proof.Record) (members []landing.Member, _ error) {
	l := r.lander
	checkouts, err := l.State.Project.Checkouts()
	if err != nil {
		return nil, err
	}
	rules := sync.OnceValue(func() landing.Rules { return landing.ReadRules(l.State.Git, l.State.Trunk) })
	for i, member := range c.Members {
		task := l.find(member.Checkout.GitDir)
		request := task.After(append(c.Prefix(i).Efforts(), l.landedEfforts()...))
		entry := member.Entry()
		err := task.RequireStanding(l.State, checkouts)
		if err == nil {
			err = requireWaiting(task)
		}
		if err == nil {
			entry.Note.Acceptance.Consent, err = request.Obtain(l.State, rules, member.Paths())
		}
		if err != nil {
			l.refuse(task, err)
			continue
		}
		entry.Note.Acceptance.Variances = member.Proof.Unmet()
		entry.Note.Parents = consent.IDs(request.Parents)
		entry.Note.Proof = notedProof(c, member, passed)
		members = append(members, entry)
	}
	return members, nil
}

func requireWaiting(task *entry) error {
	if task.ticket != nil && !task.ticket.Holds() {
		return errors.New("the accept that waited to land " + task.EffortID + " has ended")
	}
	return nil
}

func (l *Lander) landedEfforts() (ids []string) {
	for _, task := range l.tasks {
		if task.landed != nil {
			ids = append(ids, task.EffortID)
		}
	}
	return ids
}

// notedProof is the candidate's pass. In a batch, the answers and the size are the member's own.
func notedProof(c candidate.Candidate, member candidate.Member, passed proof.Record) *landing.NotedProof {
	noted := &landing.NotedProof{Tip: passed.Head}
	if len(c.Members) > 1 {
		own := member.Proof
		passed.Evidence, passed.Proof.Diffstat = own.Evidence, own.Proof.Diffstat
		noted.Batch = c.Efforts()
	}
	passed.Rebranch(member.Branch)
	noted.Summary, noted.Completion, noted.Checkpoints = passed.Proof, passed.Completion, passed.Evidence
	return noted
}

// builtOnUnlanded refuses a task that would bring along the commits of one that this run has refused.
func builtOnUnlanded(task, parent *entry) error {
	return result.Errorf(result.PreconditionFailed, "%s is built on %s, which did not land",
		task.EffortID, parent.EffortID).
		Hint("Once that one has landed, land this one.", task.Command())
}
