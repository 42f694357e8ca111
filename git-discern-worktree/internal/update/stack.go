package update

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// stack is what has become of a task's parents, and keeps their record in step with the update.
type stack struct {
	project  *project.Project
	checkout project.Checkout
	trunk    trunk.Trunk
	chain    parent.Chain
	// recorded has an entry for each link of chain.
	recorded []task.Parent
	// move is that of the base. It is nil if the update has no bearing on the parents.
	move *move
	// follows is the index of the link that move takes in, or -1 for the trunk.
	follows int
	// next is the record of the parent that move takes in, as it is now.
	next *task.Parent
}

func (u Updater) readStack(ctx context.Context, p *Plan) (*stack, error) {
	s := &stack{project: u.Project, checkout: p.request.Checkout, trunk: p.trunk, follows: -1}
	metadata, err := task.ReadMetadata(s.checkout)
	if err != nil {
		u.Runner.Warn("cannot tell whether " + p.Result.ID + " is built on another task: " + err.Error())
	}
	if metadata.Parent == nil {
		return s, nil
	}
	if err := s.disownRewound(ctx, p, metadata.Parent); err != nil {
		return nil, err
	}
	for link := metadata.Parent; link != nil; link = link.Parent {
		s.recorded = append(s.recorded, *link)
	}
	s.chain, err = parent.Read(u.Project, metadata.Parent, p.refs, func(commit string) (bool, error) {
		return s.hasLanded(ctx, commit, s.trunk)
	})
	return s, err
}

// nearest is the index of the first parent that is open or has landed, or -1.
func (s *stack) nearest() int {
	return slices.IndexFunc(s.chain, func(l parent.Link) bool {
		return l.State == parent.Open || l.State == parent.Landed
	})
}

func (s *stack) hasLanded(ctx context.Context, commit string, on trunk.Trunk) (bool, error) {
	missing, err := landed.Missing(ctx, s.project, commit, on)
	return missing == 0 && err == nil, err
}

// disownRewound makes the task's own those commits that its parent was reset from, with nothing in their place.
// That is how work is handed from one task to the next, so the task may be the only one that has them.
func (s *stack) disownRewound(ctx context.Context, p *Plan, recorded *task.Parent) error {
	repo, tip := s.project.Repo(), p.refs[git.Heads+recorded.Branch].ID
	if tip == "" || recorded.Landed || len(recorded.Commits) == 0 || recorded.Commits[0] == tip {
		return nil
	}
	taken, err := present(repo, recorded.Commits[:1])
	if err != nil || len(taken) == 0 {
		return err
	}
	// Whatever the parent has beyond the trunk and these would be a new version of its work.
	beyond := slices.Concat([]string{"-1", tip, "--not"}, taken, s.trunk.Tips())
	if added, err := repo.Commits(beyond...); len(added) > 0 {
		return err
	}
	reflog, err := readReflog(repo, recorded.Branch)
	if err != nil {
		return err
	}
	before := taken[0]
	if len(reflog) > 1 && reflog[0].isReset() {
		before = reflog[1].commit
	} else if behind, err := repo.Contains(before, tip); !behind {
		return err
	}
	if isLanded, err := s.hasLanded(ctx, before, s.trunk); isLanded || err != nil {
		return err
	}
	held, err := repo.MergeBase(ctx, s.checkout.Head, taken[0])
	if err != nil || held == "" {
		return err
	}
	left, err := repo.Commits(slices.Concat([]string{held, "--not", tip}, s.trunk.Tips())...)
	if err != nil || len(left) == 0 {
		return err
	}
	recorded.Commits = nil
	p.notes = append(p.notes, result.Hint{ID: "update-parent-rewound",
		Text: recorded.Branch + " was reset, and no longer has " + text.Count(len(left), "commit") +
			" that it gave this task. They are this task's own now. If you do not want them:",
		Command: s.checkout.GitCommand("rebase", "--onto", git.Heads+recorded.Branch, held)})
	return nil
}

func (e reflogEntry) isReset() bool {
	return strings.HasPrefix(e.subject, "reset:") || strings.HasPrefix(e.subject, "branch:")
}

// versionsOf lists the commits by which a parent's work may have reached the task. Those of its reflog
// since the last update are among them, for the task may have been merged or rebased by hand.
func (s *stack) versionsOf(link parent.Link, refs map[string]git.Ref) ([]string, error) {
	versions := slices.Clone(link.Commits)
	if link.Tip != "" {
		versions = append(versions, link.Tip)
	}
	if link.Tip != "" && refs[git.Heads+link.Branch].ID == link.Tip {
		reflog, err := readReflog(s.project.Repo(), link.Branch)
		if err != nil {
			return nil, err
		}
		for _, entry := range reflog {
			if slices.Contains(link.Commits, entry.commit) || len(link.Commits) == 0 && entry.isReset() {
				break
			}
			// A commit that the parent only fast-forwarded to may be the task's own.
			if strings.HasPrefix(entry.subject, "commit") || strings.HasPrefix(entry.subject, "rebase") {
				versions = append(versions, entry.commit)
			}
		}
	}
	return present(s.project.Repo(), versions)
}

// present leaves out the commits that git has deleted, and keeps the order of the others.
func present(repo git.Client, commits []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	return repo.Commits(append([]string{"--no-walk=unsorted", "--ignore-missing"}, commits...)...)
}

// noteIncoming adds to the record the commits that the task is about to be given. Merged is the one that git
// merges, which is a bridge if the move replaces anything.
func (s *stack) noteIncoming(merged string) error {
	i := s.follows
	if i < 0 {
		i = slices.IndexFunc(s.chain, func(link parent.Link) bool { return link.State == parent.Landed })
	}
	if s.move == nil || i < 0 || s.move.plan.request.Onto != "" {
		return nil
	}
	commits := s.recorded[i].Commits
	if i == s.follows {
		commits = slices.Insert(slices.Clone(commits), 0, s.move.Commit)
	}
	if merged != s.move.Commit {
		commits = append(slices.Clone(commits), merged)
	}
	s.recorded[i].Commits = unique(commits)
	return s.write(s.recorded)
}

// updateRecord brings the record up to date once the task has its base. It forgets what the task no longer holds.
func (s *stack) updateRecord(ctx context.Context) error {
	if s.move == nil || len(s.chain) == 0 && s.next == nil {
		return nil
	}
	if s.move.plan.request.Onto != "" {
		return s.adoptNext()
	}
	repo := s.project.Repo()
	head, err := git.Client{Dir: s.checkout.Path}.Head()
	if err != nil {
		return err
	}
	beyond, err := repo.Commits(slices.Concat([]string{head, "--not", s.move.Commit}, s.trunk.Tips())...)
	if err != nil {
		return err
	}
	unlanded, err := s.chain.Unlanded(ctx, repo, head, s.trunk)
	if err != nil {
		return err
	}
	var kept []task.Parent
	var absorbed []string
	for i, link := range s.chain {
		entry := s.recorded[i]
		entry.Branch = link.Branch
		held := git.Shared(entry.Commits, beyond)
		switch {
		case i == s.follows:
			if s.next != nil {
				entry.Title, entry.Parent = s.next.Title, s.next.Parent
			}
			entry.Commits = unique(slices.Concat([]string{s.move.Commit}, held, absorbed))
			kept = append(kept, entry)
			for above := entry.Parent; above != nil; above = above.Parent {
				kept = append(kept, *above)
			}
			return s.write(kept)
		case link.State == parent.Landed && s.follows >= 0:
			// It was merged into the parent that the task now follows, and so is a part of that one's work.
			absorbed = append(absorbed, held...)
		case link.State == parent.Landed && len(held) > 0:
			entry.Commits, entry.Landed = held, true
			kept = append(kept, entry)
		case link.State == parent.Empty,
			slices.ContainsFunc(unlanded, func(other parent.Link) bool { return other.ID == link.ID }):
			kept = append(kept, entry)
		}
	}
	return s.write(kept)
}

func (s *stack) adoptNext() error {
	var links []task.Parent
	for link := s.next; link != nil; link = link.Parent {
		links = append(links, *link)
	}
	if s.next != nil {
		if err := parent.NoteChild(s.project, s.next.ID); err != nil {
			return err
		}
	}
	return s.write(links)
}

// write reads the metadata afresh, since the update may have changed what it says of trust.
func (s *stack) write(links []task.Parent) error {
	metadata, err := task.ReadMetadata(s.checkout)
	if err != nil {
		return err
	}
	var first *task.Parent
	for _, link := range slices.Backward(links) {
		link.Parent = first
		first = &link
	}
	if reflect.DeepEqual(first, metadata.Parent) {
		return nil
	}
	metadata.Parent = first
	return metadata.Write(s.checkout)
}

func unique(ids []string) (kept []string) {
	for _, id := range ids {
		if !slices.Contains(kept, id) {
			kept = append(kept, id)
		}
	}
	return kept
}
