package update

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// planBase adds the move that takes in the task's parent, the trunk, or what the request names.
func (u Updater) planBase(ctx context.Context, p *Plan) error {
	s, request := p.stack, p.request
	if request.Onto != "" {
		return u.planOnto(ctx, p)
	}
	if err := s.findAbsorbed(ctx, p.refs); err != nil {
		return err
	}
	p.Result.Parents = s.chain
	s.follows = slices.IndexFunc(s.chain, func(link parent.Link) bool { return link.State == parent.Open })
	from, commit, err := u.chooseBase(ctx, p)
	if err != nil {
		return err
	}
	m := p.addMove(&p.Result.Incoming, from, commit)
	m.rebases, m.mayBeForeign = request.Rebase, request.From != "" || s.follows >= 0
	if isBase, err := s.isBase(ctx, commit, request.From != ""); !isBase {
		return err
	}
	s.move = m
	for i, link := range s.chain {
		if link.State == parent.Landed || i == s.follows {
			versions, err := s.versionsOf(link, p.refs)
			if err != nil {
				return err
			}
			m.superseded = append(m.superseded, versions...)
		}
		if i == s.follows {
			break
		}
	}
	if s.follows >= 0 {
		if s.next, err = u.Source.Parent(from, p.trunk, p.refs); err != nil {
			return err
		}
		if request.Rebase {
			// What the task has merged from the trunk is not to be copied. It comes back through the parent.
			m.superseded = append(m.superseded, p.trunk.Tips()...)
		}
	}
	return u.noteParents(ctx, p)
}

func (u Updater) chooseBase(ctx context.Context, p *Plan) (from, commit string, _ error) {
	s := p.stack
	if p.request.From == "" && s.follows >= 0 {
		return s.chain[s.follows].Branch, s.chain[s.follows].Tip, nil
	}
	from, commit, err := u.Source.Resolve(ctx, p.request.From, p.trunk, p.refs)
	if err != nil || p.request.From != "" {
		return from, commit, err
	}
	other := p.trunk.Remote
	if p.trunk.Base.Name == other.Name {
		other = p.trunk.Local
	}
	if other.ID == "" || other.ID == commit {
		return from, commit, nil
	}
	if needed, err := s.needsOtherTrunk(ctx, commit, other.ID, p.request.Rebase); !needed {
		return from, commit, err
	}
	return git.ShortName(other.Name), other.ID, nil
}

// needsOtherTrunk decides between the local and the remote trunk. The task cannot give up a parent's
// commits for a trunk that lacks their work, nor be rebased onto one that lacks what it has of the other.
func (s *stack) needsOtherTrunk(ctx context.Context, base, other string, rebase bool) (bool, error) {
	repo := s.project.Repo()
	last, err := s.newlyLanded()
	if err != nil {
		return false, err
	}
	if last != "" {
		for _, tip := range []string{base, other} {
			if has, err := s.hasWorkOf(ctx, tip, last); has || err != nil {
				return tip == other, err
			}
		}
		// Only a forge has said that it landed.
		return other == s.trunk.Remote.ID, nil
	}
	if !rebase {
		return false, nil
	}
	if newer, err := repo.Contains(other, base); !newer {
		return false, err
	}
	held, err := repo.MergeBase(ctx, s.checkout.Head, other)
	if err != nil || held == "" {
		return false, err
	}
	baseHasAll, err := repo.Contains(base, held)
	return !baseHasAll, err
}

// newlyLanded is the last known commit of the nearest parent that has landed since the last update, if one has.
func (s *stack) newlyLanded() (string, error) {
	i := slices.IndexFunc(s.chain, func(link parent.Link) bool { return link.State == parent.Landed })
	if i < 0 || s.recorded[i].Landed {
		return "", nil
	}
	return lastKnown(s.project.Repo(), s.chain[i])
}

func lastKnown(repo git.Client, link parent.Link) (string, error) {
	if link.Tip != "" {
		return link.Tip, nil
	}
	commits, err := present(repo, link.Commits)
	if len(commits) == 0 {
		return "", err
	}
	return commits[0], err
}

// isBase reports whether to take the commit in is to follow the stack. One that the user has named may do as well.
func (s *stack) isBase(ctx context.Context, commit string, named bool) (bool, error) {
	switch {
	case !named:
		return true, nil
	case s.follows >= 0:
		return commit == s.chain[s.follows].Tip, nil
	case !slices.Contains(s.trunk.Tips(), commit):
		return false, nil
	}
	last, err := s.newlyLanded()
	if last == "" {
		return err == nil, err
	}
	return s.hasWorkOf(ctx, commit, last)
}

// findAbsorbed looks harder at the parents that have lost their branch. One may have gone on before it was
// squashed, or have been merged into its own parent. It then counts as landed, there.
func (s *stack) findAbsorbed(ctx context.Context, refs map[string]git.Ref) error {
	homes := s.trunk.Tips()
	base := s.chain.Base()
	if base != nil {
		homes = []string{base.Tip}
	}
	for i := range s.chain {
		link := &s.chain[i]
		if link == base {
			break
		}
		if link.State != parent.Gone {
			continue
		}
		versions, err := s.lastVersions(*link, refs)
		if err != nil {
			return err
		}
		for _, version := range versions {
			for _, home := range homes {
				if has, err := s.hasWorkOf(ctx, home, version); err != nil {
					return err
				} else if has {
					link.State, link.Tip = parent.Landed, version
				}
			}
		}
		if link.State == parent.Landed && base == nil {
			for above := range s.chain[i:] {
				s.chain[i+above].State = parent.Landed
			}
		}
	}
	return nil
}

// lastVersions are the last known commit of a parent without a branch, and its remote branch if that goes further.
func (s *stack) lastVersions(link parent.Link, refs map[string]git.Ref) ([]string, error) {
	repo := s.project.Repo()
	last, err := lastKnown(repo, link)
	if last == "" {
		return nil, err
	}
	remotes, err := s.project.Remotes()
	published, _ := s.trunk.PublishedCopy(link.Branch, refs, remotes)
	if err != nil || published.ID == "" || published.ID == last {
		return []string{last}, err
	}
	if further, err := repo.Contains(published.ID, last); !further {
		return []string{last}, err
	}
	return []string{last, published.ID}, nil
}

// mostTrials is how many commits are tried for one that holds a parent's work among other changes.
const mostTrials = 20

// hasWorkOf reports whether tip's history has a commit's work, be it as a part of a larger change.
func (s *stack) hasWorkOf(ctx context.Context, tip, commit string) (bool, error) {
	if has, err := s.hasLanded(ctx, commit, trunk.Trunk{Local: git.Ref{ID: tip}}); has || err != nil {
		return has, err
	}
	repo := s.project.Repo().Fetching()
	fork, err := repo.MergeBase(ctx, tip, commit)
	if fork == "" {
		return false, err
	}
	changes, err := repo.TreeChanges("", fork, commit, "--")
	if len(changes) == 0 {
		return false, err
	}
	listed, err := repo.Read("--literal-pathspecs", "rev-list", "--reverse", "--first-parent", "--no-commit-header",
		"--format=%H %T", tip, "^"+commit, "--", changes[0].Path)
	if err != nil {
		return false, err
	}
	var pairs []git.Pair
	var trees []string
	for line := range strings.Lines(listed) {
		if id, tree, _ := strings.Cut(strings.TrimSpace(line), " "); len(pairs) < mostTrials {
			pairs, trees = append(pairs, git.Pair{Ours: id, Theirs: commit}), append(trees, tree)
		}
	}
	if len(pairs) == 0 {
		return false, nil
	}
	for i, trial := range repo.TryMerges(s.project.CommonDir, pairs) {
		if trial.Err != nil || trial.Clean && trial.Tree == trees[i] {
			return trial.Err == nil, trial.Err
		}
	}
	return false, nil
}

// planOnto moves the task's own commits to a new base. It always rebases: a merge that took back
// the work of a parent that may yet land would take it off the trunk too, when the task lands.
func (u Updater) planOnto(ctx context.Context, p *Plan) error {
	s := p.stack
	from, commit, err := u.Source.Resolve(ctx, p.request.Onto, p.trunk, p.refs)
	if err != nil {
		return err
	}
	if s.next, err = u.Source.Parent(from, p.trunk, p.refs); err != nil {
		return err
	}
	if s.next == nil && !slices.Contains(p.trunk.Tips(), commit) {
		return result.Errorf(result.InvalidValue, "%s is neither a task nor the trunk", from).
			Hint("To take in any other commit, merge it.",
				text.Command("git", "discern", "update", p.Result.ID, "--from="+from))
	}
	for link := s.next; link != nil; link = link.Parent {
		if link.ID == p.Result.ID {
			return result.Errorf(result.InvalidValue, "%s cannot be built on itself, nor on a task that is built on it",
				p.Result.ID).Hint("See how the tasks are stacked.", "git discern status --all")
		}
	}
	s.move = p.addMove(&p.Result.Incoming, from, commit)
	s.move.rebases, s.move.mayBeForeign, s.move.superseded = true, true, p.trunk.Tips()
	for _, link := range s.chain {
		versions, err := s.versionsOf(link, p.refs)
		if err != nil {
			return err
		}
		s.move.superseded = append(s.move.superseded, versions...)
	}
	return nil
}

// noteParents tells of a parent that is gone, and of one that keeps the task from the trunk's new commits.
func (u Updater) noteParents(ctx context.Context, p *Plan) error {
	s, repo := p.stack, u.Project.Repo()
	update := func(words ...string) string {
		return text.Command(append([]string{"git", "discern", "update"}, words...)...)
	}
	unlanded, err := s.chain.Unlanded(ctx, repo, s.checkout.Head, s.trunk)
	if err != nil {
		return err
	}
	if len(unlanded) > 0 && unlanded[0].State == parent.Gone {
		p.notes = append(p.notes, result.Hint{ID: "update-parent-gone",
			Text: "Its parent " + unlanded[0].ID + " is gone, and " + p.Result.From + " has no copy of that work, " +
				"so this task keeps it. If it has landed in another form, or is not wanted, leave it out.",
			Command: update(p.Result.ID, "--onto="+p.Result.From)})
	}
	if s.follows < 0 || p.trunk.Base.ID == "" || p.request.inOrder {
		return nil
	}
	lacking, err := repo.Commits(p.trunk.Base.ID, "^"+p.Result.Commit, "^"+s.checkout.Head)
	if len(lacking) == 0 {
		return err
	}
	checkouts, err := u.Project.Checkouts()
	link, name := s.chain[s.follows], git.ShortName(p.trunk.Base.Name)
	hint := result.Hint{ID: "update-parent",
		Text: "Its parent " + link.ID + " lacks " + text.Count(len(lacking), "commit") + " of " + name}
	if project.Holder(checkouts, link.Branch) != nil {
		hint.Text += ". Update that, and then this task."
		hint.Command = update(link.ID) + " && " + update(append([]string{p.Result.ID}, p.request.flags()...)...)
	} else {
		hint.Text += ", and has no worktree to update. This task can take them by itself."
		hint.Command = update(p.Result.ID, "--from="+name)
	}
	p.notes = append(p.notes, hint)
	return err
}
