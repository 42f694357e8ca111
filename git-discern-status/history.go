package main

import (
	"errors"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// line is a tip of history, and how it stands against the trunk.
type line struct {
	branch, head string
	// against is the commit that ahead and behind are counted from.
	against       string
	published     git.Ref
	wantsIncoming bool
	// merging are the commits that a merge under way brings in.
	merging []string

	measurement
	// containedIn is a branch that has all of this one's commits, and more.
	containedIn string
}

type measurement struct {
	counted       bool
	ahead, behind int
	// own are the commits that neither the local nor the remote trunk has.
	own      []string
	unpushed *int
	// unpulled counts the commits that only the published copy has.
	unpulled int
	// behindRemote is nil where it is unknown.
	behindRemote *int

	filesKnown bool
	// files are what the own commits change, and incoming what the trunk changed meanwhile.
	files, incoming git.Diff
	// historyErr says why something above is unknown.
	historyErr error
}

var (
	errShallow = errors.New("this shallow clone lacks the commit where it left the trunk")
	errUnborn  = errors.New("HEAD names no commit")
)

// measure fills in all lines with three git calls. If one broken line fails
// those, each is tried alone, so that the others keep their answers.
func (s *survey) measure(lines []*line) {
	var measurable []*line
	for _, l := range lines {
		if l.head != "" && l.against != "" {
			measurable = append(measurable, l)
		} else if l.against != "" {
			l.historyErr = errUnborn
		}
	}
	if len(measurable) == 0 || s.measureTogether(measurable) == nil {
		return
	}
	for _, l := range measurable {
		l.measurement = measurement{}
		if err := s.measureTogether([]*line{l}); err != nil {
			l.historyErr = err
		}
	}
}

func (s *survey) measureTogether(lines []*line) error {
	tips := s.trunk.Tips()
	for _, l := range lines {
		tips = append(append(tips, l.head, l.published.ID), l.merging...)
	}
	g, err := readGraph(s.project.Git, tips)
	if err != nil {
		return err
	}
	trunks := g.reach(s.trunk.Tips()...)
	references := map[string]commits{s.trunk.Local.ID: g.reach(s.trunk.Local.ID), s.trunk.Remote.ID: g.reach(s.trunk.Remote.ID)}
	var comparisons []comparison
	for _, l := range lines {
		history, reference := g.reach(l.head), references[l.against]
		if s.project.Shallow && g.cutBetween(history, reference) {
			l.historyErr = errShallow
			continue
		}
		l.counted, l.ahead, l.behind = true, history.countNotIn(reference), reference.countNotIn(history)
		for n, id := range g.ids {
			if history[n] && !trunks[n] {
				l.own = append(l.own, id)
			}
		}
		if l.published.ID != "" || s.trunk.Remote.ID != "" {
			l.unpushed = new(history.countNotIn(g.reach(l.published.ID, s.trunk.Remote.ID)))
		}
		if l.published.ID != "" {
			l.unpulled = g.reach(l.published.ID).countNotIn(history)
		}
		if remote := references[s.trunk.Remote.ID]; s.trunk.Remote.ID != "" && (!s.project.Shallow || !g.cutBetween(history, remote)) {
			l.behindRemote = new(remote.countNotIn(g.reach(append([]string{l.head}, l.merging...)...)))
		}
		forks := g.mergeBases(history, trunks)
		if l.filesKnown = len(forks) > 0; len(l.own) > 0 {
			comparisons = append(comparisons, comparison{l.head, forks, &l.files})
		}
		if l.wantsIncoming && l.behind > 0 {
			comparisons = append(comparisons, comparison{l.against, g.mergeBases(history, reference), &l.incoming})
		}
	}
	if err = compare(s.project.Git, comparisons); err != nil {
		for _, l := range lines {
			l.filesKnown = false
		}
	}
	return err
}

// readGraph lists history only down to an ancestor of all tips, so that its cost
// follows the age of the oldest task and not the age of the project.
func readGraph(client git.Client, tips []string) (*graph, error) {
	slices.Sort(tips)
	tips = slices.DeleteFunc(slices.Compact(tips), func(tip string) bool { return tip == "" })
	if len(tips) == 1 {
		return parseGraph("", tips[0]), nil
	}
	input := strings.Join(tips, "\n") + "\n"
	// Unrelated histories have no such ancestor, and are listed whole. A real fault fails below too.
	floor, _ := client.Read(append([]string{"merge-base", "--octopus"}, tips...)...)
	if floor = strings.TrimSpace(floor); floor != "" {
		input += "^" + floor + "\n"
	}
	listing, err := client.ReadFrom(input, "rev-list", "--topo-order", "--parents", "--stdin")
	return parseGraph(listing, floor), err
}

// comparison asks what a tip changed since it forked. A tip that merged both a
// local and a remote trunk has two forks, and its own change differs from each.
type comparison struct {
	tip   string
	forks []string
	into  *git.Diff
}

func compare(client git.Client, comparisons []comparison) error {
	var questions []string
	for _, c := range comparisons {
		for _, fork := range c.forks {
			questions = append(questions, c.tip+" "+fork)
		}
	}
	diffs, err := client.Diffs(questions...)
	if err != nil {
		return err
	}
	for _, c := range comparisons {
		for i, next := range diffs[:len(c.forks)] {
			if i > 0 {
				next = git.Diff{Changed: git.Shared(c.into.Changed, next.Changed), Added: git.Shared(c.into.Added, next.Added)}
			}
			*c.into = next
		}
		diffs = diffs[len(c.forks):]
	}
	return nil
}

// findContained marks each line whose unlanded work is part of a longer branch.
func (s *survey) findContained() {
	lines := slices.Clone(s.loose)
	for _, t := range s.linked() {
		lines = append(lines, &t.line)
	}
	byHead := map[string][]*line{}
	for _, l := range lines {
		byHead[l.head] = append(byHead[l.head], l)
	}
	for _, container := range lines {
		for _, id := range container.own {
			for _, l := range byHead[id] {
				if id != container.head && container.branch != "" {
					l.containedIn = container.branch
				}
			}
		}
	}
}
