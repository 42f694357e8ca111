package update

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-discern/lib/divergence"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// remoteDiverged is the id of the hint for remote commits that cannot be merged.
const remoteDiverged = "update-remote-diverged"

// readRefs fetches first, if asked: the remote of the base, and that of the task's own branch.
func (u Updater) readRefs(ctx context.Context, request Request) (trunk.Trunk, map[string]git.Ref, error) {
	if request.Fetch && request.From == "" && request.Onto == "" {
		return u.Source.FetchFor(ctx, request.Checkout.Branch)
	}
	return u.Source.Trunk(ctx, request.Fetch, cmp.Or(request.From, request.Onto))
}

// planRemote adds a move if the task's own remote branch has commits that the task has never had.
func (u Updater) planRemote(p *Plan) error {
	checkout, repo := p.request.Checkout, u.Project.Repo().Fetching()
	if p.request.From != "" || checkout.Branch == "" || checkout.Branch == p.trunk.Name {
		return nil
	}
	remotes, err := u.Project.Remotes()
	if err != nil {
		return err
	}
	remote, _ := p.trunk.PublishedCopy(checkout.Branch, p.refs, remotes)
	name, tip := git.ShortName(remote.Name), remote.ID
	if tip == "" || tip == checkout.Head {
		return nil
	}
	sides, err := divergence.Read(repo, u.Project.CommonDir, p.trunk, checkout.Branch, checkout.Head, tip)
	if err != nil || len(sides.Unseen) == 0 {
		return err
	}
	if sides.Rewritten {
		// A merge would bring back what the task has amended or rebased away.
		p.notes = append(p.notes, divergedHints(checkout, name, tip, sides)...)
		return nil
	}
	p.Result.Remote = &Incoming{}
	m := p.addMove(p.Result.Remote, name, tip)
	m.mayBeForeign = true
	return m.rebaseIfCopied(repo, sides)
}

// divergedHints offer the ways to take in new commits that were made on history which the task has since rewritten.
func divergedHints(checkout project.Checkout, name, tip string, sides divergence.Divergence) []result.Hint {
	problem := name + " has " + text.Count(len(sides.Unseen), "new commit") +
		" on top of history that this task has since rewritten, so it was not merged. "
	merge := result.Hint{ID: remoteDiverged, Text: "Or merge it by hand, old history and all.",
		Command: checkout.GitCommand("merge", "--ff", "--no-edit", "--no-overwrite-ignore", tip)}
	if sides.UnseenMerge {
		merge.Text = problem + "A merge there has changes of its own, and cannot be copied. Merge by hand."
		return []result.Hint{merge}
	}
	pick := checkout.GitCommand(append([]string{"cherry-pick", "-x"}, sides.Unseen...)...)
	return []result.Hint{{ID: remoteDiverged, Text: problem + "Copy what is new.", Command: pick}, merge}
}

// rebaseIfCopied follows a remote branch that someone has rebased, as a forge does on request, if that has a
// copy of each of the task's own commits. A merge would leave the task with all of them twice.
func (m *move) rebaseIfCopied(repo git.Client, sides divergence.Divergence) error {
	if len(sides.Ours) == 0 {
		return nil
	}
	inherited, err := present(repo, m.plan.stack.chain.Inherited())
	if err != nil {
		return err
	}
	own, err := repo.Commits(slices.Concat([]string{m.plan.request.Checkout.Head, "--not", m.Commit}, inherited)...)
	if len(own) > 0 && !slices.ContainsFunc(own, func(id string) bool { return !sides.Copied[id] }) {
		m.rebases, m.superseded = true, inherited
	}
	return err
}

type reflogEntry struct{ commit, subject string }

// readReflog lists the tips that a local branch has had, newest first.
func readReflog(repo git.Client, branch string) (entries []reflogEntry, _ error) {
	output, err := repo.Read("log", "--walk-reflogs", "--no-show-signature", "--encoding=none", "-z",
		"--format=%H %gs", git.Heads+branch, "--")
	for _, record := range git.Records(output) {
		commit, subject, _ := strings.Cut(record, " ")
		entries = append(entries, reflogEntry{commit, subject})
	}
	return entries, err
}
