package history

import (
	"context"
	"slices"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
)

// Layer is what a branch changed on top of a commit that it shares with other branches.
// In a stack, a whole list of files for each branch would grow with the square of its height.
type Layer struct {
	Diff git.Diff
	// Below is nil if Diff is counted from the trunk.
	Below *Layer
}

func (l *Layer) changesAnything() bool {
	for ; l != nil; l = l.Below {
		if len(l.Diff.Changed) > 0 {
			return true
		}
	}
	return false
}

// Added lists the wanted files that this layer or one below it added, and no later one deleted.
func (l *Layer) Added(wanted map[string]bool) (paths []string) {
	var deleted []string
	for ; l != nil; l = l.Below {
		for _, path := range l.Diff.Added {
			if wanted[path] && !slices.Contains(deleted, path) {
				paths = append(paths, path)
			}
		}
		for _, path := range l.Diff.Deleted {
			if wanted[path] {
				deleted = append(deleted, path)
			}
		}
	}
	return paths
}

// diffPlan collects the diffs that the tips need, so that one git call answers them all.
type diffPlan struct {
	graph  *ancestry.Graph
	trunks ancestry.Set
	// shared are the commits where a layer may begin: tips, and those with several children.
	shared ancestry.Set
	forks  map[string][]string
	layers map[string]*Layer

	comparisons []comparison
}

// comparison asks what a tip changed since its bases. A tip that merged both a local
// and a remote trunk has two, and its own change is what differs from each.
type comparison struct {
	tip   string
	bases []string
	into  *git.Diff
}

func newDiffPlan(g *ancestry.Graph, trunks ancestry.Set, targets []target) *diffPlan {
	plan := &diffPlan{
		graph: g, trunks: trunks, shared: g.EmptySet(), forks: map[string][]string{}, layers: map[string]*Layer{},
	}
	for _, t := range targets {
		plan.shared.Add(g.Number[t.Head])
	}
	hasChild := g.EmptySet()
	for _, parents := range g.Parents {
		for _, parent := range parents {
			if hasChild.Has(parent) {
				plan.shared.Add(parent)
			}
			hasChild.Add(parent)
		}
	}
	return plan
}

// add takes a counted target, with its history and that of the trunk it is counted against.
func (p *diffPlan) add(t target, history, against ancestry.Set) {
	forks := p.graph.MergeBases(history, p.trunks)
	p.forks[t.Head] = forks
	t.into.FilesKnown = len(forks) > 0
	switch {
	case t.into.Own == 0:
	case t.Role == Branch:
		t.into.Layer = p.layerOf(t.Head)
	default:
		p.comparisons = append(p.comparisons, comparison{t.Head, forks, &t.into.Files})
	}
	if t.WantIncoming && t.into.Behind > 0 {
		bases := p.graph.MergeBases(history, against)
		p.comparisons = append(p.comparisons, comparison{t.Against, bases, &t.into.Incoming})
	}
}

// forksOf are the commits at which an own commit left the trunk.
func (p *diffPlan) forksOf(id string) []string {
	if _, known := p.forks[id]; !known {
		p.forks[id] = p.graph.MergeBases(p.graph.Reach(id), p.trunks)
	}
	return p.forks[id]
}

func (p *diffPlan) layerOf(id string) *Layer {
	if p.layers[id] != nil {
		return p.layers[id]
	}
	layer, bases := &Layer{}, p.forksOf(id)
	// Across a merge of the trunk, the difference would hold the trunk's changes too.
	if below := p.sharedAncestor(id); below != "" && slices.Equal(p.forksOf(below), bases) {
		layer.Below, bases = p.layerOf(below), []string{below}
	}
	p.layers[id] = layer
	p.comparisons = append(p.comparisons, comparison{id, bases, &layer.Diff})
	return layer
}

// sharedAncestor follows first parents to a shared commit. It is empty if they lead to the trunk first.
func (p *diffPlan) sharedAncestor(id string) string {
	for n := p.graph.Number[id]; len(p.graph.Parents[n]) > 0; {
		n = p.graph.Parents[n][0]
		if p.trunks.Has(n) {
			break
		}
		if p.shared.Has(n) {
			return p.graph.IDs[n]
		}
	}
	return ""
}

func (p *diffPlan) run(ctx context.Context, client git.Client) error {
	// Tasks that left the trunk at one commit have the same incoming changes, which are read once.
	var questions []git.Comparison
	place := map[git.Comparison]int{}
	for _, c := range p.comparisons {
		for _, base := range c.bases {
			question := git.Comparison{From: base, To: c.tip}
			if _, asked := place[question]; !asked {
				place[question] = len(questions)
				questions = append(questions, question)
			}
		}
	}
	diffs, err := client.Compare(ctx, questions...)
	if err != nil {
		return err
	}
	for _, c := range p.comparisons {
		for i, base := range c.bases {
			diff := diffs[place[git.Comparison{From: base, To: c.tip}]]
			if i > 0 {
				diff = intersect(*c.into, diff)
			}
			*c.into = diff
		}
	}
	return nil
}

func intersect(a, b git.Diff) git.Diff {
	return git.Diff{
		Changed: git.Shared(a.Changed, b.Changed),
		Added:   git.Shared(a.Added, b.Added),
		Deleted: git.Shared(a.Deleted, b.Deleted),
	}
}
