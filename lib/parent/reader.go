package parent

import (
	"slices"
	"sync"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// Reader reads the parents of many tasks, at a cost in git calls that does not grow with them.
type Reader struct {
	project *project.Project
	refs    map[string]git.Ref
	// renamed is the branch of the live task with an id, if there is one.
	renamed func(id string) string
	// existing is the first of the commits that git has, or "".
	existing func(commits ...string) (string, error)
}

// NewReader prepares to read the records, of which any may be nil. For each, it lists the commits that the
// LandedFunc will be asked about, so that the caller can judge them all at once. Git has every one of them.
// It calls git once if a parent has lost its branch, and else not at all.
func NewReader(
	p *project.Project, checkouts []project.Checkout, refs map[string]git.Ref, records []*task.Parent,
) (Reader, [][]string) {
	branches := sync.OnceValue(func() map[string]string { return branchesByID(p, checkouts) })
	r := Reader{project: p, refs: refs, renamed: func(id string) string { return branches()[id] }}

	// A reading in which git has no commit comes to ask for every one.
	var doubtful []string
	r.existing = func(commits ...string) (string, error) {
		doubtful = append(doubtful, commits...)
		return "", nil
	}
	r.questions(records)
	found, err := allExisting(p.Repo(), doubtful)
	r.existing = func(commits ...string) (string, error) {
		if present := git.Shared(commits, found); len(present) > 0 {
			return present[0], err
		}
		return "", err
	}
	return r, r.questions(records)
}

// questions lists, for each record, its parents' tips and the other commits that Read asks about if none has landed.
func (r Reader) questions(records []*task.Parent) [][]string {
	asked := make([][]string, len(records))
	for i, recorded := range records {
		// The reading that counts meets a failure again, and reports it.
		chain, _ := r.Read(recorded, func(commit string) (bool, error) {
			asked[i] = append(asked[i], commit)
			return false, nil
		})
		for _, link := range chain {
			if link.Tip != "" && !slices.Contains(asked[i], link.Tip) {
				asked[i] = append(asked[i], link.Tip)
			}
		}
	}
	return asked
}

func branchesByID(p *project.Project, checkouts []project.Checkout) map[string]string {
	branches := map[string]string{}
	for _, checkout := range slices.Backward(checkouts) {
		if !checkout.Main {
			branches[task.ID(p, checkout)] = checkout.Branch
		}
	}
	return branches
}
