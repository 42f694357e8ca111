package parent

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

// Inherited are commits whose history is the parents' work, and so not the task's own. Git may have deleted
// some. A parent that is gone is not among them, since only the task can land its work now.
func (c Chain) Inherited() (commits []string) {
	for _, link := range c {
		if link.State != Gone {
			commits = append(commits, link.known()...)
		}
	}
	return commits
}

func (l Link) known() []string {
	if l.Tip == "" {
		return l.Commits
	}
	return append([]string{l.Tip}, l.Commits...)
}

// Forks are where the task's own work begins: the newest commits of head that a parent or the trunk gave it.
// There are several if it merged both separately, and none if history does not tell.
func (c Chain) Forks(ctx context.Context, repo git.Client, head string, t trunk.Trunk) ([]string, error) {
	inherited, err := allExisting(repo, c.Inherited())
	others := slices.Concat(inherited, t.Tips())
	if err != nil || len(others) == 0 {
		return nil, err
	}
	return repo.MergeBases(ctx, head, others...)
}

// Unlanded are the parents whose work would reach the trunk along with head, nearest first.
func (c Chain) Unlanded(ctx context.Context, repo git.Client, head string, t trunk.Trunk) (Chain, error) {
	var unlanded Chain
	for _, link := range c {
		if !link.IsUnlanded() {
			continue
		}
		known, err := allExisting(repo, link.known())
		if err != nil {
			return nil, err
		}
		if len(known) == 0 {
			continue
		}
		held, err := repo.MergeBases(ctx, head, known...)
		if err != nil {
			return nil, err
		}
		offTrunk, err := repo.Commits(slices.Concat([]string{"-1"}, held, []string{"--not"}, t.Tips())...)
		if err != nil {
			return nil, err
		}
		if len(offTrunk) > 0 {
			unlanded = append(unlanded, link)
		}
	}
	return unlanded, nil
}

// allExisting leaves out the commits that git does not have, and keeps the order of the others.
func allExisting(repo git.Client, commits []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	output, err := repo.ReadFrom(strings.Join(commits, "\n")+"\n",
		"cat-file", "--batch-check=%(objecttype) %(objectname)")
	var found []string
	for line := range strings.Lines(output) {
		if id, ok := strings.CutPrefix(strings.TrimSpace(line), "commit "); ok {
			found = append(found, id)
		}
	}
	return found, err
}

// existing is the first of the commits that git has, or "".
func existing(repo git.Client, commits ...string) (string, error) {
	found, err := allExisting(repo, commits)
	if len(found) == 0 {
		return "", err
	}
	return found[0], err
}
