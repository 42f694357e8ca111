package update

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-discern/lib/git"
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
	if remote.ID == "" || remote.ID == checkout.Head {
		return nil
	}
	sides, err := readDivergence(repo, checkout.Head, remote.ID)
	if err != nil || len(sides.theirs) == 0 {
		return err
	}
	unseen, err := neverHad(repo, checkout.Branch, sides.theirs, checkout.Head)
	if err != nil {
		return err
	}
	fresh := slices.DeleteFunc(slices.Clone(unseen), func(id string) bool { return sides.copied[id] })
	name := git.ShortName(remote.Name)
	switch rewritten := len(unseen) < len(sides.theirs); {
	case len(fresh) == 0:
	case !rewritten:
		p.Result.Remote = &Incoming{}
		m := p.addMove(p.Result.Remote, name, remote.ID)
		m.mayBeForeign = true
		return m.rebaseIfCopied(repo, sides)
	default:
		// A merge would bring back what the task has amended or rebased away.
		picks, err := repo.ReadFrom(strings.Join(fresh, "\n")+"\n^"+strings.Join(p.trunk.Tips(), "\n^")+"\n",
			"rev-list", "--reverse", "--topo-order", "--no-merges", "--stdin")
		if err != nil {
			return err
		}
		if picks := git.Shared(strings.Fields(picks), fresh); len(picks) > 0 {
			p.notes = append(p.notes, result.Hint{ID: remoteDiverged,
				Text: name + " has " + text.Count(len(picks), "new commit") +
					" on top of history that this task has since rewritten, so it was not merged. Copy what is new.",
				Command: checkout.GitCommand(append([]string{"cherry-pick"}, picks...)...)})
		}
	}
	return nil
}

// rebaseIfCopied follows a remote branch that someone has rebased, as a forge does on request, if that has a
// copy of each of the task's own commits. A merge would leave the task with all of them twice.
func (m *move) rebaseIfCopied(repo git.Client, sides divergence) error {
	if len(sides.ours) == 0 {
		return nil
	}
	inherited, err := present(repo, m.plan.stack.chain.Inherited())
	if err != nil {
		return err
	}
	own, err := repo.Commits(slices.Concat([]string{m.plan.request.Checkout.Head, "--not", m.Commit}, inherited)...)
	if len(own) > 0 && !slices.ContainsFunc(own, func(id string) bool { return !sides.copied[id] }) {
		m.rebases, m.superseded = true, inherited
	}
	return err
}

// divergence is the commits that only a branch has, and those that only its remote branch has.
type divergence struct {
	ours, theirs []string
	// copied are those that the other side has under another id.
	copied map[string]bool
}

func readDivergence(repo git.Client, head, remote string) (divergence, error) {
	d := divergence{copied: map[string]bool{}}
	for _, side := range []struct {
		flag string
		ids  *[]string
	}{{"--right-only", &d.theirs}, {"--left-only", &d.ours}} {
		marked, err := repo.Commits("--cherry-mark", side.flag, head+"..."+remote)
		if err != nil || len(marked) == 0 {
			return d, err
		}
		for _, line := range marked {
			mark, id := line[0], line[1:]
			*side.ids, d.copied[id] = append(*side.ids, id), mark == '='
		}
	}
	return d, nil
}

// neverHad keeps those of the commits that no earlier tip of the branch reaches.
func neverHad(repo git.Client, branch string, commits []string, head string) ([]string, error) {
	earlier, err := readReflog(repo, branch)
	if err != nil {
		return nil, err
	}
	query := append(slices.Clone(commits), "^"+head)
	for _, entry := range earlier {
		query = append(query, "^"+entry.commit)
	}
	unseen, err := repo.ReadFrom(strings.Join(query, "\n")+"\n", "rev-list", "--stdin")
	return strings.Fields(unseen), err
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
