// Package diff works out all that a task would bring: its commits, and the patch from where it left its base.
// It changes no file or index of the repository, and leaves no object in it.
package diff

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Request asks what one task would bring.
type Request struct {
	Subject Subject
	// Base, if it has an ID, takes the place of the task's parent or trunk.
	Base git.Ref
	// Paths are pathspecs, as typed in the folder Prefix of a checkout.
	Paths  []string
	Prefix string
	// Committed leaves out what is not committed, and Stat leaves out the patch.
	Committed, Stat bool
	// Display is how a person wants to read the patch. With nil, no setting of theirs changes it.
	Display *Display
}

// Subject is a live or parked task, or the main checkout.
type Subject struct {
	ID       string
	Metadata task.Metadata
	// Checkout has only a branch and a head, if the task has no files.
	Checkout project.Checkout
}

// Result is what a task would bring.
type Result struct {
	ID     string `json:"id"`
	Branch string `json:"branch,omitempty"`
	Title  string `json:"title,omitempty"`
	Head   string `json:"head"`
	// Base names what the task is compared with, and Forks are the commits at which it left that.
	Base    string       `json:"base"`
	Forks   []string     `json:"forks"`
	Parents parent.Chain `json:"parents,omitempty"`
	Commits []Commit     `json:"commits"`
	Files   []File       `json:"files"`
	// Nested are repositories inside the worktree, whose content git does not show.
	Nested []string `json:"nested_repositories,omitempty"`
	// Patch is git's own output. For a Display with Stat, it is the stat.
	Patch string `json:"patch,omitempty"`
	// OmittedBytes is how much was cut off the end of Patch.
	OmittedBytes int `json:"omitted_bytes,omitempty"`
}

// Cut keeps those whole lines of the patch that fit into size bytes.
func (d *Result) Cut(size uint) {
	if uint(len(d.Patch)) > size {
		end := strings.LastIndexByte(d.Patch[:size], '\n') + 1
		d.Patch, d.OmittedBytes = d.Patch[:end], len(d.Patch)-end
	}
}

// Read answers the request. Refs are those that trunk.Read returns.
func Read(ctx context.Context, p *project.Project, r Request, t trunk.Trunk, refs map[string]git.Ref) (Result, error) {
	checkout := r.Subject.Checkout
	d := Result{ID: r.Subject.ID, Branch: checkout.Branch, Title: r.Subject.Metadata.Title, Head: checkout.Head}
	if d.Head == "" {
		return d, result.Errorf(result.PreconditionFailed, "%s has no commits", d.ID).
			Hint("Until it has one, git shows what is there.", checkout.GitCommand("status"))
	}
	if err := d.chooseBase(ctx, p, r, t, refs); err != nil {
		return d, err
	}
	if r.Base.ID != "" {
		t = trunk.Trunk{Local: r.Base}
	}
	client, paths := r.locate(p)
	err := client.Quarantined(p.CommonDir, func(client git.Client) error {
		// Under this variable git moves no ref, as diff.*.cachetextconv would, to objects that are about to go.
		client.Env = append(client.Env, "GIT_QUARANTINE_PATH="+p.CommonDir)
		from, err := d.findForks(ctx, client, p, r, t)
		if err != nil {
			return err
		}
		inherited := slices.Concat(d.Forks, d.Parents.Inherited(), t.Tips())
		if d.Commits, err = listCommits(client, d.Head, inherited, paths); err != nil {
			return err
		}
		if r.withoutFiles() {
			return d.compare(comparison{client, from, d.Head, paths}, r)
		}
		return d.compareFiles(comparison{client, from, "", paths}, r)
	})
	return d, err
}

func (r Request) withoutFiles() bool { return r.Committed || r.Subject.Checkout.Path == "" }

func (d *Result) chooseBase(
	ctx context.Context, p *project.Project, r Request, t trunk.Trunk, refs map[string]git.Ref,
) (err error) {
	if r.Base.ID != "" {
		d.Base = r.Base.Name
		return nil
	}
	if failure := t.Missing(p, refs); failure != nil {
		return failure
	}
	if d.Parents, err = readParents(ctx, p, r.Subject.Metadata.Parent, t, refs); err != nil {
		return err
	}
	d.Base = git.ShortName(t.Base.Name)
	if base := d.Parents.Base(); base != nil {
		d.Base = base.Branch
	}
	return nil
}

// readParents fetches nothing. Where a partial clone lacks what would tell, a parent counts as not landed,
// which changes the name of the base and not the patch.
func readParents(
	ctx context.Context, p *project.Project, recorded *task.Parent, t trunk.Trunk, refs map[string]git.Ref,
) (parent.Chain, error) {
	return parent.Read(p, recorded, refs, func(commit string) (bool, error) {
		graph, err := ancestry.Read(ctx, p.Repo(), append(t.Tips(), commit))
		if err != nil {
			return false, err
		}
		search := landed.Search{Git: p.Repo(), CommonDir: p.CommonDir, Graph: graph, Trunk: t}
		return search.Judge(ctx, []string{commit})[0].Missing == 0, nil
	})
}

// findForks fills in Forks, and returns what the patch begins at.
func (d *Result) findForks(
	ctx context.Context, client git.Client, p *project.Project, r Request, t trunk.Trunk,
) (from string, err error) {
	head := d.Head
	if !r.withoutFiles() {
		// What a merge under way brings from the base is in the files already, and is not the task's work.
		if merging := r.Subject.Checkout.MergeHeads(); len(merging) > 0 {
			parents := append([]string{head}, merging...)
			if head, err = client.CommitAnonymously("Scratch", head+"^{tree}", parents...); err != nil {
				return "", err
			}
		}
	}
	if d.Forks, err = d.Parents.Forks(ctx, client, head, t); err != nil {
		return "", err
	}
	if len(d.Forks) > 0 {
		return joinForks(client, d.Forks)
	}
	failure := result.Errorf(result.PreconditionFailed, "%s and %s have no commit in common", d.ID, d.Base)
	if p.Shallow {
		return "", failure.Hint("This clone is shallow.", "git fetch --unshallow")
	}
	return "", failure.Hint("Name another commit to compare with, by --base.", "")
}

// joinForks merges several forks, so that the patch holds the work of none of them. If two conflict, the
// patch shows how the task resolved that.
func joinForks(client git.Client, forks []string) (string, error) {
	joined := forks[0]
	for _, fork := range forks[1:] {
		merge, err := client.Merge(joined, fork)
		if err != nil {
			return "", err
		}
		if joined, err = client.CommitAnonymously("Scratch", merge.Tree, joined, fork); err != nil {
			return "", err
		}
	}
	return joined, nil
}
