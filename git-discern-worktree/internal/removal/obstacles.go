package removal

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

func refuse(format string, args ...any) *result.Error {
	return result.Errorf(result.PreconditionFailed, format, args...)
}

// moveAway is the command that frees a path and deletes nothing.
func moveAway(path, besides string) string {
	target := besides + ".kept"
	for n := 2; files.Exists(target); n++ {
		target = besides + ".kept" + strconv.Itoa(n)
	}
	return text.Command("mv", path, target)
}

// InTheWay is the refusal for a path that something else has taken.
func InTheWay(path string) *result.Error {
	return refuse("%s is in the way", path).Hint("Move it away.", moveAway(path, path))
}

// Obstacle is what forbids the removal even by force. It is found before anything is touched.
func (r *Remover) Obstacle(t *Target) *result.Error {
	checkout := t.Checkout
	if checkout.Locked {
		return refuse("%s", strings.TrimSuffix(t.ID+" is locked: "+checkout.LockReason, ": ")).
			Hint("If the lock has served its purpose, lift it.",
				text.Command("git", "worktree", "unlock", checkout.Path))
	}
	if failure := r.wrongFolder(t.ID, checkout); failure != nil {
		return failure
	}
	nested := slices.Clone(t.Inventory.Nested)
	for _, other := range r.Checkouts {
		below, inside := strings.CutPrefix(other.Path, checkout.Path+"/")
		if inside && !slices.Contains(nested, below) {
			nested = append(nested, below)
		}
	}
	if failure := r.holdsOthers(t, nested); failure != nil {
		return failure
	}
	if failure := r.readOnly(t.ID, checkout); failure != nil {
		return failure
	}
	return barriersError(t.ID, checkout.Path, t.Inventory.Barriers)
}

// ObstacleToDiscard is Obstacle for a worktree that is deleted with all that it holds.
func (r *Remover) ObstacleToDiscard(checkout project.Checkout) *result.Error {
	if !task.HalfAdded(checkout) {
		if failure := r.wrongFolder(checkout.Name(), checkout); failure != nil {
			return failure
		}
	}
	barriers := inventory.FindBarriers(checkout.Path)
	// Nothing has to be read, and the user's own folders can be opened.
	barriers.Closed = nil
	return barriersError(checkout.Name(), checkout.Path, barriers)
}

// ObstacleToClear is Obstacle for a path that is no worktree, such as one that a container has made again.
func ObstacleToClear(path string) *result.Error {
	return barriersError("it", path, inventory.FindBarriers(path))
}

// wrongFolder refuses a folder that is another repository's, and a worktree whose link only needs mending.
func (r *Remover) wrongFolder(id string, checkout project.Checkout) *result.Error {
	if checkout.Linked() {
		listed := checkout
		listed.Path = listedPath(checkout.GitDir)
		if listed.Path != checkout.Path && listed.Linked() {
			return refuse("%s is only a copy of the worktree %s", checkout.Path, listed.Path).
				Hint("To remove the task, go to the worktree itself.", text.Command("cd", listed.Path))
		}
		return nil
	}
	if files.Exists(checkout.Path) && !files.IsFolder(checkout.Path) {
		return refuse("%s is not a folder", checkout.Path).Hint("Move it away.", moveAway(checkout.Path, checkout.Path))
	}
	advice := r.Project.LinkAdvice(checkout)
	// A folder with no .git at all is nobody else's, and is saved whole.
	if advice.ID == "worktree-missing" || advice.ID == "worktree-unlinked" && !inventory.IsPopulated(checkout.Path) {
		return nil
	}
	failure := refuse("%s is not linked to this repository at %s", id, checkout.Path)
	failure.Hints = append(failure.Hints, advice)
	if advice.ID == "worktree-foreign" {
		failure.Hint("Or let only this repository forget it.", text.Command("rm", "-r", checkout.GitDir))
	}
	return failure
}

func (r *Remover) holdsOthers(t *Target, nested []string) *result.Error {
	if len(nested) == 0 {
		return nil
	}
	failure := refuse("%s holds another repository or worktree: %s", t.ID, text.List(nested, 6))
	first := filepath.Join(t.Checkout.Path, nested[0])
	outside := t.Checkout.Path + "-" + filepath.Base(first)
	if i := slices.IndexFunc(r.Checkouts, func(c project.Checkout) bool { return c.Path == first }); i >= 0 {
		if !files.Exists(first) {
			advice := r.Project.LinkAdvice(r.Checkouts[i])
			return failure.Hint(advice.Text, advice.Command)
		}
		return failure.Hint("Move it out.", text.Command("git", "worktree", "move", first, outside))
	}
	return failure.Hint("Move it out, or delete it yourself.", moveAway(first, outside))
}

// readOnly refuses if we may not write in one of the folders that a removal changes, outside the worktree.
func (r *Remover) readOnly(id string, checkout project.Checkout) *result.Error {
	folders := []string{filepath.Dir(checkout.GitDir), checkout.GitDir, r.Project.StateDir(), recovery.Dir(r.Project)}
	if files.Exists(checkout.Path) {
		folders = append(folders, filepath.Dir(checkout.Path))
	}
	for _, folder := range folders {
		if err := unix.Access(folder, unix.W_OK|unix.X_OK); err != nil && files.Exists(folder) {
			return result.Errorf(result.WriteDenied, "%s cannot be removed, since we cannot write in %s: %w", id,
				folder, err).
				Hint("See who may.", text.Command("ls", "-ld", folder))
		}
	}
	return nil
}

func barriersError(id, root string, barriers inventory.Barriers) *result.Error {
	switch {
	case len(barriers.Mounts) > 0:
		return refuse("%s has another file system mounted at %s", id, text.List(barriers.Mounts, 6)).
			Hint("Unmount it.", text.Command("sudo", "umount", filepath.Join(root, barriers.Mounts[0])))
	case len(barriers.Foreign) > 0:
		return refuse("%s holds files of another user, which we can neither save nor delete: %s", id,
			text.List(barriers.Foreign, 6)).
			Hint("Stop the container or whatever wrote them, and make them yours.",
				text.Command("sudo", "chown", "-R", strconv.Itoa(os.Geteuid()), root))
	case len(barriers.Closed) > 0:
		chmod := []string{"chmod", "-R", "u+rX"}
		for _, path := range barriers.Closed[:min(len(barriers.Closed), 20)] {
			chmod = append(chmod, filepath.Join(root, path))
		}
		return refuse("%s holds what we may not read, and so cannot save: %s", id, text.List(barriers.Closed, 6)).
			Hint("Make it readable.", text.Command(chmod...))
	}
	return nil
}

// UnsavedWork is what only force will take. The refusal has a hint only where committing would not help.
func (t *Target) UnsavedWork() *result.Error {
	v := t.Inventory
	switch kind := t.Checkout.Stopped().Kind; {
	case v.Unreadable != nil:
		return refuse("cannot tell what %s holds: %w", t.ID, v.Unreadable)
	case len(v.Changes) > 0:
		return result.Errorf(result.DirtyWorktree, "%s has uncommitted files: %s", t.ID,
			text.List(git.Paths(v.Changes), 6))
	case len(v.Unpushed) > 0:
		return result.Errorf(result.DirtyWorktree, "%s has work in a submodule that exists nowhere else: %s", t.ID,
			text.List(v.Unpushed, 6)).
			Hint("Commit and push it there, with every commit of it that this task's commits point at.",
				t.Checkout.GitCommand("submodule", "foreach", "--recursive", "git status"))
	case kind != "":
		return result.Errorf(result.DirtyWorktree, "%s is in the middle of a git %s", t.ID, kind)
	}
	return nil
}

// Refusal is UnsavedWork with the way on, and nil if the removal is forced.
func (r *Remover) Refusal(t *Target) *result.Error {
	if t.Force {
		return nil
	}
	work := t.UnsavedWork()
	switch {
	case work == nil:
		return nil
	case t.By != recovery.ByPark:
		return work.Hint("To drop it all the same, with that saved for 30 days:",
			cmdline.Worktree("drop", "--force", t.ID))
	case len(work.Hints) > 0:
	case len(t.Inventory.Changes) == 0:
		work.Hint("See where it stands.", t.Checkout.GitCommand("status"))
	default:
		advice := task.DirtyAdvice(r.Project, t.Checkout, t.Inventory.Changes)
		work.Hint(advice.Text, advice.Command)
	}
	if t.Checkout.Branch == "" {
		return work
	}
	return work.Hint("Or park it with its files as they are. They come back when it is resumed.",
		cmdline.Worktree("park", "--force", t.ID))
}
