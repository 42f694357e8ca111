package git

import (
	"context"
	"slices"
	"strings"
)

// ResolveCommit returns the id of the commit that a revision leads to, through any tags.
// The id is empty if there is no such revision, or if it leads to something else.
func (c Client) ResolveCommit(ctx context.Context, revision string) (string, error) {
	c = c.WithContext(ctx)
	// A revision such as ":/fix" takes all that follows as its pattern, so the suffix needs a call of its own.
	suffixes := []string{"^{commit}"}
	if strings.Contains(revision, ":") {
		suffixes = []string{"", "^{commit}"}
	}
	for _, suffix := range suffixes {
		id, err := Line(c.Read("rev-parse", "--verify", "--quiet", "--end-of-options", revision+suffix))
		// Git answers "^main" with "^ID", which is no commit.
		if AnsweredNo(err) || strings.HasPrefix(id, "^") {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		revision = id
	}
	return revision, nil
}

// MergeBases lists the best common ancestors of commit and a merge of all the others. The first is the
// one that `git merge-base` picks. There are none if the histories are unrelated, or a shallow clone ends too soon.
func (c Client) MergeBases(ctx context.Context, commit string, others ...string) ([]string, error) {
	args := slices.Concat([]string{"merge-base", "--all", "--end-of-options", commit}, others)
	output, err := c.WithContext(ctx).Read(args...)
	if AnsweredNo(err) {
		return nil, nil
	}
	return strings.Fields(output), err
}

// MergeBase returns a best ancestor that all the commits share, or "" if they share none.
func (c Client) MergeBase(ctx context.Context, commits ...string) (string, error) {
	args := []string{"merge-base"}
	if len(commits) != 2 {
		args = append(args, "--octopus")
	}
	base, err := Line(c.WithContext(ctx).Read(slices.Concat(args, []string{"--end-of-options"}, commits)...))
	if AnsweredNo(err) {
		return "", nil
	}
	return base, err
}

// CommitAnonymously writes a commit that is not the user's work: one that saves files, keeps other commits
// reachable, or steers a merge to a base, which git 2.39 cannot be told outright. It moves no ref, and needs
// no name or signing key.
func (c Client) CommitAnonymously(message, tree string, parents ...string) (string, error) {
	c.Env = append(slices.Clone(c.Env),
		"GIT_AUTHOR_NAME=git discern", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=git discern", "GIT_COMMITTER_EMAIL=")
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return Line(c.Write(args...))
}
