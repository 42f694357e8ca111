package trunkmove

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-accept/internal/repository"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// findHolder returns the checkout whose files must move with the trunk, or nil if there is none.
func findHolder(p *project.Project, trunk string) (*project.Checkout, error) {
	checkouts, err := p.Checkouts()
	holders := slices.DeleteFunc(checkouts, func(c project.Checkout) bool { return !c.Holds(trunk) })
	if err != nil || len(holders) == 0 {
		return nil, err
	}
	holder := holders[0]
	switch kind := holder.Stopped().Kind; {
	case len(holders) > 1:
		return nil, result.Errorf(result.PreconditionFailed, "%s is checked out in both %s and %s",
			trunk, holder.Path, holders[1].Path).
			Hint("Let one of them leave the branch.", holders[1].GitCommand("switch", "--detach"))
	case !holder.Linked():
		failure := result.Errorf(result.PreconditionFailed,
			"the checkout that holds %s cannot be found, and would be left behind", trunk)
		if holder.GitDir == p.CommonDir {
			return nil, failure.Hint("Run accept --target in that checkout.", "git worktree list")
		}
		failure.Hints = []result.Hint{p.LinkAdvice(holder)}
		return nil, failure
	case kind != "":
		return nil, result.Errorf(result.PreconditionFailed, "%s is in the middle of a git %s", holder.Path, kind).
			Hint("Finish or abort that first.", holder.GitCommand("status"))
	}
	return &holder, nil
}

// Room is what the trunk's checkout has uncommitted. The zero value is for a trunk that is checked out nowhere.
type Room struct {
	project *project.Project
	holder  project.Checkout
	local   []git.Change
}

// ReadRoom lets what would refuse a landing at its end do so before the gate. It fails if nothing could land.
func ReadRoom(s *repository.State) (Room, error) {
	holder, err := findHolder(s.Project, s.Trunk.Name)
	if holder == nil {
		return Room{}, err
	}
	return readRoom(s.Project, *holder)
}

func readRoom(p *project.Project, holder project.Checkout) (Room, error) {
	local, err := git.Client{Dir: holder.Path}.Changes()
	conflicted := slices.DeleteFunc(slices.Clone(local), func(c git.Change) bool { return !c.Conflicted })
	if len(conflicted) > 0 {
		err = result.Errorf(result.DirtyWorktree, "nothing can land, since %s has unresolved conflicts: %s",
			holder.Path, text.List(git.Paths(conflicted), 10)).
			Hint("Resolve them. The task stays queued.", holder.GitCommand("status"))
	}
	return Room{p, holder, local}, err
}

// Require refuses changes that would overwrite anything uncommitted, be it edited, untracked or ignored.
func (r Room) Require(changes []git.TreeChange) error {
	if r.project == nil {
		return nil
	}
	var rewritten []string
	for _, change := range changes {
		// The files of a submodule stay as they are, wherever its commit goes.
		if change.Old.Mode != git.Gitlink {
			rewritten = append(rewritten, change.Path)
		}
	}
	tracked := slices.DeleteFunc(slices.Clone(r.local), func(c git.Change) bool { return c.Untracked })
	edited := git.Shared(git.Paths(tracked), rewritten)
	all := append(git.Shared(git.Paths(r.local), rewritten), git.InTheWay(r.holder.Path, changes)...)
	slices.Sort(all)
	all = slices.Compact(all)
	if len(all) == 0 {
		return nil
	}
	failure := result.Errorf(result.DirtyWorktree, "the landing would overwrite what is uncommitted in %s: %s",
		r.holder.Path, text.List(all, 10))
	if len(edited) > 0 {
		failure.Hint("Finish or undo your edits to "+text.List(edited, 6)+". The task stays queued.",
			r.holder.GitCommand("status"))
	}
	untracked := slices.DeleteFunc(all, func(path string) bool { return slices.Contains(edited, path) })
	if len(untracked) > 0 {
		failure.Hint("Git has no copy of your "+text.List(untracked, 6)+". Move that aside. The task stays queued.",
			moveAsideCommand(r.project, r.holder.Path, untracked))
	}
	return failure
}

// moveAsideCommand moves paths into a new folder of the git directory. Under another name in the checkout,
// an ignored secret would no longer be ignored.
func moveAsideCommand(p *project.Project, root string, paths []string) string {
	var folder string
	for n := 1; folder == "" || exists(folder); n++ {
		folder = filepath.Join(p.StateDir(), "set-aside", strconv.Itoa(n))
	}
	mkdir := []string{"mkdir", "-p"}
	var moves []string
	for _, path := range paths {
		to := filepath.Join(folder, path)
		if !slices.Contains(mkdir, filepath.Dir(to)) {
			mkdir = append(mkdir, filepath.Dir(to))
		}
		moves = append(moves, text.Command("mv", filepath.Join(root, path), to))
	}
	return text.Command(mkdir...) + " && " + strings.Join(moves, " && ")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
