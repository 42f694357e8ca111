// Package divergence compares a local branch with its remote branch. Update and publish both go by it, so that
// what a push may not replace is exactly what an update brings in, or says how to copy.
package divergence

import (
	"regexp"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

// Divergence is what only one of the two has.
type Divergence struct {
	// Ours and Theirs are the commits that only the local branch has, and only the remote one.
	Ours, Theirs []string
	// Copied are those whose change the other side has under another id.
	Copied map[string]bool
	// Rewritten is true if the local branch once had some of Theirs, and has amended, rebased or dropped them.
	Rewritten bool
	// Unseen are those of Theirs that a push must not replace, oldest first. That they
	// have been fetched does not count, since sync and editors fetch without anyone looking.
	Unseen []string
	// UnseenMerge is true if Rewritten is, and one of Unseen is a merge with changes of its own.
	UnseenMerge bool
}

// Read compares a branch, which is at head, with the commit of its remote branch.
func Read(repo git.Client, commonDir string, t trunk.Trunk, branch, head, remote string) (Divergence, error) {
	d := Divergence{Copied: map[string]bool{}}
	var err error
	if d.Theirs, err = d.readSide(repo, "--right-only", head, remote); err != nil || len(d.Theirs) == 0 {
		return d, err
	}
	if d.Ours, err = d.readSide(repo, "--left-only", head, remote); err != nil {
		return d, err
	}
	former, err := repo.Commits("--walk-reflogs", git.Heads+branch)
	if err != nil {
		return d, err
	}
	known := slices.Concat(former, []string{head})
	if d.Unseen, err = commitsBeyond(repo, remote, known); err != nil {
		return d, err
	}
	if d.Rewritten = len(d.Unseen) < len(d.Theirs); !d.Rewritten || len(d.Unseen) == 0 {
		return d, nil
	}
	// No merge can bring these in without the old history, so only those count that hold work which the task lacks.
	if d.Unseen, err = commitsBeyond(repo, remote, slices.Concat(known, t.Tips())); err != nil {
		return d, err
	}
	if err := d.leaveOutCopies(repo, head, remote); err != nil {
		return d, err
	}
	err = d.leaveOutAutomaticMerges(repo, commonDir)
	return d, err
}

func (d *Divergence) readSide(repo git.Client, side, head, remote string) (ids []string, _ error) {
	marked, err := repo.Commits("--cherry-mark", side, head+"..."+remote)
	for _, line := range marked {
		mark, id := line[0], line[1:]
		ids, d.Copied[id] = append(ids, id), mark == '='
	}
	return ids, err
}

// commitsBeyond lists the history of tip that none of the known commits has, oldest first.
func commitsBeyond(repo git.Client, tip string, known []string) ([]string, error) {
	revisions := strings.Join(append([]string{tip}, known...), "\n^") + "\n"
	output, err := repo.ReadFrom(revisions, "rev-list", "--reverse", "--topo-order", "--stdin")
	return strings.Fields(output), err
}

// pickedFrom is the line that `git cherry-pick -x` writes. It tells a copy whose conflicts were resolved.
var pickedFrom = regexp.MustCompile(`\(cherry picked from commit ([0-9a-f]+)\)`)

func (d *Divergence) leaveOutCopies(repo git.Client, head, remote string) error {
	messages, err := repo.Read("rev-list", "--encoding=UTF-8", "--format=%B", head, "^"+remote, "--")
	for _, match := range pickedFrom.FindAllStringSubmatch(messages, -1) {
		d.Copied[match[1]] = true
	}
	d.Unseen = slices.DeleteFunc(d.Unseen, func(id string) bool { return d.Copied[id] })
	return err
}

// leaveOutAutomaticMerges drops the merges that git would make again by itself, as a forge's "Update branch" does.
func (d *Divergence) leaveOutAutomaticMerges(repo git.Client, commonDir string) error {
	if len(d.Unseen) == 0 {
		return nil
	}
	merges, err := repo.ReadFrom(strings.Join(d.Unseen, "\n")+"\n",
		"rev-list", "--no-walk", "--merges", "--no-commit-header", "--format=%H %T %P", "--stdin")
	if err != nil {
		return err
	}
	for line := range strings.Lines(merges) {
		fields := strings.Fields(line)
		id, tree, parents := fields[0], fields[1], fields[2:]
		again := repo.TryMerges(commonDir, []git.Pair{{Ours: parents[0], Theirs: parents[1]}})[0]
		if len(parents) > 2 || again.Err != nil || !again.Clean || again.Tree != tree {
			d.UnseenMerge = true
			continue
		}
		d.Unseen = slices.DeleteFunc(d.Unseen, func(other string) bool { return other == id })
	}
	return nil
}
