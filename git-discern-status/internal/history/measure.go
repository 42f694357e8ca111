// Package history measures branches against the trunk: how far each has drifted, what it
// changed, and whether it would merge. The number of git calls does not grow with the branches.
package history

import (
	"context"
	"errors"
	"slices"
	"time"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Role says what a tip is, and so how much is worked out for it.
type Role int

// The roles of a tip.
const (
	// Reference is the main checkout or the trunk itself. It neither contains a task nor is contained in one.
	Reference Role = iota
	// Worktree is a task's checkout.
	Worktree
	// Branch has no checkout. It gets a Layer in place of Files, and no counts against a remote.
	Branch
)

// Tip is a commit to measure.
type Tip struct {
	Role Role
	// Branch is empty for a detached HEAD, and Head before the first commit.
	Branch, Head string
	// Against is the tip of the local or the remote trunk, from which drift is counted.
	Against string
	// Published is the tip of the branch's copy on a remote, if it has one.
	Published string
	// Merging are the commits that a merge under way brings in.
	Merging []string
	// WantIncoming asks for Measurement.Incoming.
	WantIncoming bool
	// Parent is the record of the task that it is built on, if there is one. ParentCommits
	// are those that reading it will ask about, and that git has.
	Parent        *task.Parent
	ParentCommits []string
}

// Measurement is how a tip stands against the trunk.
type Measurement struct {
	// Counted is false if Ahead, Behind and Own are unknown.
	Counted       bool
	Ahead, Behind int
	// Own counts the commits that neither the local nor the remote trunk has.
	Own int
	// Unpushed counts the commits that no remote copy has. It is nil without a remote.
	Unpushed *int
	// Unpulled counts the commits that only the published copy has, and no trunk.
	Unpulled int
	// Estranged is true if the tip and that copy both have own commits, and share none.
	Estranged bool
	// BehindRemote is nil where it is unknown.
	BehindRemote *int
	// CommittedAt is the time of the tip, or zero if git was not asked for it.
	CommittedAt time.Time
	// ContainedIn is a branch that has all of this tip's own commits, and more.
	ContainedIn string
	// Copy is a commit of a trunk that has all of the own commits' work, from a squash or a rebase.
	// Files and Layer are then empty. CopyErr says why one could not be ruled out.
	Copy    string
	CopyErr error
	// Lineage is nil for a tip without a Parent.
	Lineage *Lineage

	// FilesKnown is false if Files, Layer and Incoming could not be worked out.
	FilesKnown bool
	// Files are what the own commits change, and Incoming what the trunk changed meanwhile.
	Files, Incoming git.Diff
	// Layer stands in for Files if the Role is Branch. It is nil without own commits.
	Layer *Layer

	// Err says why something above is unknown.
	Err error

	// firstOwn are the own commits that have no own parent.
	firstOwn []string
}

// HasWork reports own commits that change something which the trunk lacks.
func (m *Measurement) HasWork() bool {
	return m.Own > 0 && m.Copy == "" && (!m.FilesKnown || len(m.Files.Changed) > 0 || m.Layer.changesAnything())
}

// OnTrunk reports that a trunk has all of the tip's commits, or a copy of them.
func (m *Measurement) OnTrunk() bool { return m.Counted && (m.Own == 0 || m.Copy != "") }

// OwnFiles are Files, but for what the tip has from the tasks that it is built on.
func (m *Measurement) OwnFiles() git.Diff {
	if m.Lineage != nil && m.Copy == "" {
		return m.Lineage.Files
	}
	return m.Files
}

// SharesCommits reports whether two tips have an own commit in common.
func (m *Measurement) SharesCommits(other *Measurement) bool {
	return slices.ContainsFunc(m.firstOwn, func(id string) bool { return slices.Contains(other.firstOwn, id) })
}

// The reasons why a tip that git can read is still not counted.
var (
	ErrShallow = errors.New("this shallow clone lacks the commit where it left the trunk")
	ErrUnborn  = errors.New("HEAD names no commit")
)

// Repository is where tips are measured.
type Repository struct {
	Git       git.Client
	CommonDir string
	Trunk     trunk.Trunk
	Shallow   bool
	// ReadParents says what has become of a tip's Parent. It must call no git.
	ReadParents func(*task.Parent, parent.LandedFunc) (parent.Chain, error)
}

// Measure answers for each tip, in order. It takes four git calls, and a fixed number more for stacks and
// for tips that may have been squashed. A tip that git cannot read gets an Err, and spoils no other.
func (r Repository) Measure(ctx context.Context, tips []Tip) ([]Measurement, Stacks) {
	measurements := make([]Measurement, len(tips))
	var targets []target
	for i, tip := range tips {
		switch {
		case tip.Against == "":
		case tip.Head == "":
			measurements[i].Err = ErrUnborn
		default:
			targets = append(targets, target{tip, &measurements[i]})
		}
	}
	stacks, err := r.measureTogether(ctx, targets)
	if err == nil {
		return measurements, stacks
	}
	// The sound ones are measured together once more, since which contains which needs them all.
	stacks, _ = r.measureTogether(ctx, r.withoutBroken(ctx, targets, err))
	return measurements, stacks
}

// target is a tip, with the place for its answer.
type target struct {
	Tip
	into *Measurement
}

// withoutBroken takes targets that failed together with err. It finds those at fault by halving,
// gives them their error, and returns the rest.
func (r Repository) withoutBroken(ctx context.Context, targets []target, err error) (sound []target) {
	if len(targets) == 1 {
		targets[0].into.Err = err
		return nil
	}
	for half := range slices.Chunk(targets, (len(targets)+1)/2) {
		if _, err := r.measureTogether(ctx, half); err != nil {
			half = r.withoutBroken(ctx, half, err)
		}
		sound = append(sound, half...)
	}
	return sound
}

func (r Repository) measureTogether(ctx context.Context, targets []target) (Stacks, error) {
	if len(targets) == 0 {
		return Stacks{}, nil
	}
	ids := r.Trunk.Tips()
	for _, t := range targets {
		*t.into = Measurement{}
		ids = append(ids, t.Head, t.Published)
		ids = append(ids, t.Merging...)
		ids = append(ids, t.ParentCommits...)
	}
	g, err := ancestry.Read(ctx, r.Git, ids)
	if err != nil {
		return Stacks{}, err
	}
	trunks := newTrunks(g, r.Trunk)
	plan := newDiffPlan(g, trunks.either, targets)
	for _, t := range targets {
		history, against := g.Reach(t.Head), trunks.byTip[t.Against]
		if r.Shallow && g.CutBetween(history, against) {
			t.into.Err = ErrShallow
			continue
		}
		t.into.Counted, t.into.CommittedAt = true, g.TimeOf(t.Head)
		t.into.Ahead, t.into.Behind = history.CountNotIn(against), against.CountNotIn(history)
		t.into.Own, t.into.firstOwn = history.CountNotIn(trunks.either), trunks.firstOwnOf(history)
		if t.Role != Branch {
			r.countAgainstRemote(g, t, history, trunks)
		}
		plan.add(t, history, against)
	}
	markContained(g, trunks.either, targets)
	if err := plan.run(ctx, r.Git); err != nil {
		for _, t := range targets {
			t.into.FilesKnown = false
		}
		return Stacks{}, err
	}
	verdicts := r.markCopies(ctx, trunks, targets)
	r.traceLineages(ctx, trunks, targets, verdicts)
	return readStacks(ctx, r.Git, g, trunks.either, targets), nil
}

func (r Repository) countAgainstRemote(g *ancestry.Graph, t target, history ancestry.Set, trunks trunks) {
	remote := r.Trunk.Remote.ID
	remoteTrunk := trunks.byTip[remote]
	if t.Published != "" || remote != "" {
		t.into.Unpushed = new(history.CountNotIn(g.Reach(t.Published, remote)))
	}
	if t.Published != "" {
		published := g.Reach(t.Published)
		t.into.Unpulled = published.CountNotIn(g.Reach(append(r.Trunk.Tips(), t.Head)...))
		shared := git.Shared(t.into.firstOwn, trunks.firstOwnOf(published))
		t.into.Estranged = t.into.Own > 0 && t.into.Unpulled > 0 && len(shared) == 0
	}
	if remote == "" || r.Shallow && g.CutBetween(history, remoteTrunk) {
		return
	}
	t.into.BehindRemote = new(remoteTrunk.CountNotIn(g.Reach(append([]string{t.Head}, t.Merging...)...)))
}

// trunks are the histories of the local and the remote trunk within a graph.
type trunks struct {
	graph  *ancestry.Graph
	byTip  map[string]ancestry.Set
	either ancestry.Set
	// firstOwn are the commits outside both trunks that have no such parent.
	firstOwn []int
}

func newTrunks(g *ancestry.Graph, t trunk.Trunk) trunks {
	found := trunks{graph: g, byTip: map[string]ancestry.Set{}, either: g.Reach(t.Tips()...)}
	for _, tip := range t.Tips() {
		found.byTip[tip] = g.Reach(tip)
	}
	isOwn := func(n int) bool { return !found.either.Has(n) }
	for n, parents := range g.Parents {
		if isOwn(n) && !slices.ContainsFunc(parents, isOwn) {
			found.firstOwn = append(found.firstOwn, n)
		}
	}
	return found
}

func (t trunks) firstOwnOf(history ancestry.Set) (ids []string) {
	for _, n := range t.firstOwn {
		if history.Has(n) {
			ids = append(ids, t.graph.IDs[n])
		}
	}
	return ids
}

// markContained names, for each task whose tip is an own commit of longer branches, the last of those in targets.
func markContained(g *ancestry.Graph, trunks ancestry.Set, targets []target) {
	// Both hold a place in targets plus one, by commit: of a branch at that commit, and of one that descends from it.
	at, above := make([]int, len(g.IDs)), make([]int, len(g.IDs))
	for i, t := range targets {
		if t.Role != Reference && t.Branch != "" && t.into.Counted {
			at[g.Number[t.Head]] = i + 1
		}
	}
	for n, parents := range g.Parents {
		for _, parent := range parents {
			above[parent] = max(above[parent], above[n], at[n])
		}
	}
	for _, t := range targets {
		if n := g.Number[t.Head]; t.Role != Reference && !trunks.Has(n) && above[n] > 0 {
			t.into.ContainedIn = targets[above[n]-1].Branch
		}
	}
}
