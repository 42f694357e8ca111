package observe

import (
	"slices"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/proof"
)

// readProofs fills in Proof and GateFailure as if each checkout were clean, so that history
// need not wait for `git status` to learn which tasks are proven. reconsiderProof corrects that.
func readProofs(p *project.Project, s *snapshot.Snapshot) {
	for _, c := range s.Checkouts {
		// The main checkout's own view recommends the queue's next task, which must not be one that conflicts.
		if !s.Fleet && c != s.Focus && (!s.FromMain || !isSubmitted(c)) {
			continue
		}
		stateDir := entryOf(c).StateDir()
		c.Proof = proof.Inspect(stateDir, c.Head, true)
		if c.Proven() {
			continue
		}
		failure := proof.LastFailure(stateDir)
		if failure == nil || failure.Head != c.Head || c.Head == "" {
			continue
		}
		if run, _ := operation.Find(p, failure.Handle); run == nil {
			failure.Handle = ""
		}
		c.GateFailure = failure
	}
}

func isSubmitted(c *snapshot.Checkout) bool {
	submission, _ := landing.ReadSubmission(entryOf(c))
	return submission != nil
}

func reconsiderProof(c *snapshot.Checkout) {
	if c.Proof.Record != nil && (c.Dirty() || !c.Readable()) {
		c.Proof = proof.Inspect(entryOf(c).StateDir(), c.Head, false)
	}
}

// readLandings fills in the snapshot's Landings, and each checkout's Queued and Kept.
func readLandings(p *project.Project, s *snapshot.Snapshot) {
	found := &s.Landings
	queue, err := landing.ReadQueue(p, s.Trunk.Trunk, entriesOf(s.Checkouts))
	found.Queue, found.QueueErr = queue.Entries, err
	if len(queue.Entries) > 0 {
		found.Rules = new(queue.Rules())
	}
	queued := map[string]*landing.Entry{}
	for i, entry := range queue.Entries {
		queued[entry.Checkout.GitDir] = &queue.Entries[i]
	}
	for _, c := range s.Checkouts {
		c.Landing.Queued = queued[c.GitDir]
		if landed := queue.Landed[c.GitDir]; landed != nil && !c.Main {
			c.Landing.Landed = landed.EffortID
			c.Landing.Kept = landing.WhyKept(entryOf(c), landed.EffortID, landed.Head)
		}
	}
	if journal, live := landing.UnderWay(p); live {
		found.Batch = journal.Batch
	} else {
		found.Interrupted = journal
	}
	found.Emergencies, found.EmergenciesErr = readEmergencies(p, s.Trunk.Local.ID, s.Trunk.Holder)
	if s.Fleet || s.FromMain {
		found.Completed = landing.RecentlyCompleted(p)
	}
	if s.Request.Verbose && s.Trunk.Local.ID != "" {
		found.TipNote = findNote(p.Git, s.Trunk.Local.ID)
	}
}

func readEmergencies(p *project.Project, tip string, onTrunk *snapshot.Checkout) ([]snapshot.Emergency, error) {
	var emergencies []snapshot.Emergency
	var holder *project.Checkout
	if onTrunk != nil {
		holder = new(entryOf(onTrunk))
	}
	exceptions, err := landing.Exceptions(p)
	for _, e := range exceptions {
		if e.ResolvedBy == "" || e.Head == tip {
			emergencies = append(emergencies, snapshot.Emergency{Exception: e, Remedy: e.Advice(holder)})
		}
	}
	return emergencies, err
}

// judgeAuthority says who may land a task, or is nil for one that could not land yet.
// It fills in the snapshot's Rules the first time that it needs them.
func judgeAuthority(p *project.Project, s *snapshot.Snapshot, c *snapshot.Checkout) *landing.Authority {
	if c.TaskBranch == s.Trunk.Name || s.LandsByPullRequest() || !c.History.FilesKnown || s.Landings.QueueErr != nil {
		return nil
	}
	grant := landing.ReadGrant(entryOf(c), c.Branch)
	if grant == nil && c.Landing.Queued == nil && (!c.Proven() || !c.History.HasWork()) {
		return nil
	}
	if s.Landings.Rules == nil {
		s.Landings.Rules = new(landing.ReadRules(p.Git, s.Trunk.Trunk))
	}
	grant, ungranted := grant.Covering(unlandedParents(s, c))
	if len(ungranted) > 0 {
		c.Landing.UngrantedParent = ungranted[0].ID
	}
	authority := s.Landings.Rules.Judge(grant, c.ChangedPaths(), c.UnmetCheckpoints())
	// Commits of the remote trunk land with a task that holds them, so consent must cover them too.
	// Their paths cost two git calls, and can only take a grant away.
	if c.History.Ahead == c.History.Own || !authority.Granted() && c != s.Focus {
		return &authority
	}
	change, err := s.Trunk.LandingChange(p.Git, c.TaskHead)
	if err != nil || len(change.Forks) == 0 {
		return nil
	}
	paths := append(change.Paths(), git.Paths(c.Changes.Files)...)
	slices.Sort(paths)
	return new(s.Landings.Rules.Judge(grant, slices.Compact(paths), c.UnmetCheckpoints()))
}

// unlandedParents goes by the parents' states alone, to spare git calls. So it may list one that
// accept leaves out, because the task holds none of its commits.
func unlandedParents(s *snapshot.Snapshot, c *snapshot.Checkout) (parents []landing.Parent) {
	for _, link := range c.Parents() {
		if !link.IsUnlanded() {
			continue
		}
		unlanded := landing.Parent{ID: link.ID, Branch: link.Branch}
		if holder := s.Holder(link.Branch); holder != nil {
			unlanded.Checkout = new(entryOf(holder))
		}
		parents = append(parents, unlanded)
	}
	return parents
}
