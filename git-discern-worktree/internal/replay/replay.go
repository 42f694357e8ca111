// Package replay rebases commits without a worktree, so that neither a conflict nor a kill leaves one halfway.
package replay

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/git"
)

// Request asks for the commits of Head to be copied onto Onto. As with `git rebase`, merges are left out,
// and so are the commits whose change Onto has already.
type Request struct {
	Head, Onto string
	// Without are commits whose history is not copied.
	Without []string
	// First, if set, is a commit in Head's history whose own history goes before the rest.
	First string
	Sign  bool
}

// Result is the outcome of a replay. With Conflicts, Tip is as far as it got.
type Result struct {
	Tip string
	// Commits is how many lie between Onto and Tip.
	Commits int
	// DroppedMerges is true if Head's history had some.
	DroppedMerges bool
	Conflicts     []string
}

type commit struct {
	id, tree                   string
	parents                    []string
	name, email, date, message string
}

// Run writes objects, and moves no ref.
func Run(ctx context.Context, client git.Client, r Request) (Result, error) {
	client = client.WithContext(ctx)
	client.Settings = append(slices.Clone(client.Settings), "i18n.commitEncoding=UTF-8")
	commits, err := r.list(client)
	if err != nil {
		return Result{}, err
	}
	done := Result{Tip: r.Onto}
	tree, err := treeOf(client, r.Onto)
	if err != nil {
		return done, err
	}
	for _, c := range commits {
		switch {
		case len(c.parents) > 1:
			done.DroppedMerges = true
			continue
		case slices.Equal(c.parents, []string{done.Tip}):
			done.Tip, tree = c.id, c.tree
			done.Commits++
			continue
		}
		picked, conflicts, err := c.applyTo(client, tree)
		if done.Conflicts = conflicts; err != nil || len(conflicts) > 0 {
			return done, err
		}
		if picked == tree {
			meantToBeEmpty, err := c.isEmpty(client)
			if err != nil {
				return done, err
			}
			if !meantToBeEmpty {
				continue
			}
		}
		if done.Tip, err = c.copyOnto(client, done.Tip, picked, r.Sign); err != nil {
			return done, err
		}
		tree = picked
		done.Commits++
	}
	return done, nil
}

// list is oldest first.
func (r Request) list(client git.Client) ([]commit, error) {
	const fields = 7
	output, err := client.Read(slices.Concat([]string{
		"log", "-z", "--reverse", "--topo-order", "--cherry-pick", "--right-only", "--no-show-signature",
		"--encoding=UTF-8", "--date=raw", "--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%B",
		r.Onto + "..." + r.Head, "--not"}, r.Without, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	var early []string
	if r.First != "" {
		if early, err = client.Commits(r.First, "^"+r.Onto); err != nil {
			return nil, err
		}
	}
	var first, rest []commit
	for f := range slices.Chunk(git.Records(output), fields) {
		c := commit{
			id: f[0], tree: f[1], parents: strings.Fields(f[2]), name: f[3], email: f[4], date: f[5], message: f[6],
		}
		if slices.Contains(early, c.id) {
			first = append(first, c)
		} else {
			rest = append(rest, c)
		}
	}
	return append(first, rest...), nil
}

// applyTo is a cherry-pick. The scratch commit shares c's parent, which so becomes the merge base.
func (c commit) applyTo(client git.Client, tree string) (picked string, conflicts []string, _ error) {
	ours, err := client.CommitAnonymously("Scratch", tree, c.parents...)
	if err != nil {
		return "", nil, err
	}
	output, err := client.Write("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages",
		"--allow-unrelated-histories", ours, c.id)
	records := git.Records(output)
	if err != nil && (!git.AnsweredNo(err) || len(records) == 0) {
		return "", nil, err
	}
	if err != nil && len(records) == 1 {
		// A conflict over a renamed folder may belong to no one file.
		return "", []string{"commit " + git.ShortID(c.id)}, nil
	}
	return records[0], records[1:], nil
}

func (c commit) isEmpty(client git.Client) (bool, error) {
	if len(c.parents) == 0 {
		return false, nil
	}
	before, err := treeOf(client, c.parents[0])
	return before == c.tree, err
}

func (c commit) copyOnto(client git.Client, parent, tree string, sign bool) (string, error) {
	client.Env = append(slices.Clone(client.Env),
		"GIT_AUTHOR_NAME="+c.name, "GIT_AUTHOR_EMAIL="+c.email, "GIT_AUTHOR_DATE=@"+c.date)
	args := []string{"commit-tree", "-F", "-", "-p", parent, tree}
	if sign {
		args = append(args, "--gpg-sign")
	}
	return git.Line(client.WriteFrom(c.message, args...))
}

func treeOf(client git.Client, commit string) (string, error) {
	return git.Line(client.Read("rev-parse", "--verify", commit+"^{tree}"))
}
