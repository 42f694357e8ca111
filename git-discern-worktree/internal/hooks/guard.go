package hooks

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// snapshot is the shared hooks as they were before anything ran in a worktree. It is kept with
// the worktree's records, so that whoever clears up after a kill has it too.
type snapshot struct {
	SchemaVersion int     `json:"schema_version"`
	Temporary     bool    `json:"temporary,omitempty"`
	Entries       []entry `json:"entries"`
}

const snapshotFormat record.Format[snapshot] = 1

func snapshotPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "hooks.json")
}

// Remember records the shared hooks for Release, unless that was done before for this worktree.
// Guard does so too; a temporary worktree needs it even if it has no setup, since its gate may install hooks.
func Remember(p *project.Project, checkout project.Checkout) error {
	entries, err := readShared(p)
	if err != nil {
		return err
	}
	return remember(checkout, entries)
}

func remember(checkout project.Checkout, entries []entry) error {
	if isReachable(snapshotPath(checkout)) {
		return nil
	}
	taken := snapshot{snapshotFormat.Version(), task.IsTemporary(checkout), entries}
	return snapshotFormat.Write(snapshotPath(checkout), taken)
}

// Guard keeps one of the project's commands from leaving the shared hooks pointing at its worktree.
type Guard struct {
	project  *project.Project
	checkout project.Checkout
	before   []entry
	// err is why the hooks could not be recorded. The command runs all the same.
	err error
}

// NewGuard records the shared hooks. Call it before the command, and Tidy after it.
func NewGuard(p *project.Project, checkout project.Checkout) Guard {
	g := Guard{project: p, checkout: checkout}
	if checkout.Main {
		return g
	}
	g.before, g.err = readShared(p)
	if g.err == nil {
		g.err = remember(checkout, g.before)
	}
	return g
}

// Tidy undoes what the command did to the shared hooks, if the worktree is temporary. A task's changes are kept,
// except that hooks that point at the task are pointed at the main checkout, if that has the same files.
func (g Guard) Tidy(warn func(string)) {
	if g.checkout.Main {
		return
	}
	err := g.err
	if err == nil {
		err = tidyAfterCommand(g.project, g.checkout, g.before)
	}
	if err != nil {
		warn("cannot keep the shared hooks from pointing at " + g.checkout.Path + ": " + err.Error())
	}
}

func tidyAfterCommand(p *project.Project, checkout project.Checkout, before []entry) error {
	now, err := readShared(p)
	if err != nil {
		return err
	}
	if task.IsTemporary(checkout) {
		return restore(p, checkout.Path, before, now)
	}
	for _, e := range now {
		if !e.pointsAt(checkout.Path) || project.Within(checkout.Path, e.Name) {
			continue
		}
		if mended, ok := e.repointed(checkout.Path, p.Home()); ok && len(e.lackedIn(p.Home(), checkout.Path)) == 0 {
			err = errors.Join(err, mended.write(p))
		}
	}
	return err
}

// Release leaves no shared hook pointing at a worktree that is being removed, or warns of what is
// left to do. It must come before git's entry for the worktree goes; the folder may be gone
// already. It needs only the checkout's Path and GitDir, and may be run again after a kill.
func Release(p *project.Project, checkout project.Checkout, warn func(string)) {
	if err := release(p, checkout, warn); err != nil {
		warn("the shared hooks may still point at " + checkout.Path + ": " + err.Error() + ". Run: " + RepairCommand)
	}
}

// RepairCommand mends the hooks that point at a worktree which is gone.
const RepairCommand = "git discern worktree hook repair"

func release(p *project.Project, checkout project.Checkout, warn func(string)) error {
	now, err := readShared(p)
	if err != nil {
		return err
	}
	// Without a snapshot that can be read, the hooks can still be pointed at the main checkout.
	before, _ := snapshotFormat.Read(snapshotPath(checkout))
	if before == nil {
		before = &snapshot{}
	}
	if before.Temporary && installedIn(p, checkout.Path, before.Entries, now) {
		return restore(p, checkout.Path, before.Entries, now)
	}
	for _, e := range now {
		if !e.pointsAt(checkout.Path) || project.Within(checkout.Path, e.Name) {
			continue
		}
		mended, problem := mend(p, e, checkout.Path, before.Entries)
		if problem != "" {
			warn(problem)
		}
		if !mended.equal(e) {
			err = errors.Join(err, mended.write(p))
		}
	}
	return err
}

// installedIn tells an install that a job ran in a temporary worktree from what others did meanwhile.
func installedIn(p *project.Project, folder string, before, now []entry) bool {
	return slices.ContainsFunc(now, func(e entry) bool {
		earlier, _ := find(before, e.Name)
		// Husky sets a relative path, and makes that folder only where it runs.
		strandsMain := e.Name == hooksPathKey && filepath.IsLocal(e.text()) && !isReachable(filepath.Join(p.Home(),
			e.text()))
		return e.pointsAt(folder) || strandsMain && !e.equal(earlier)
	})
}

// mend chooses what replaces an entry that points at a folder which is going. The problem, if
// any, says what the user has left to do.
func mend(p *project.Project, e entry, folder string, before []entry) (mended entry, problem string) {
	home := p.Home()
	mended, safe := e.repointed(folder, home)
	lacked := e.lackedIn(home, folder)
	if safe && len(lacked) == 0 {
		return mended, ""
	}
	if earlier, ok := find(before, e.Name); ok && !earlier.pointsAt(folder) && len(goneCheckouts(p, earlier)) == 0 {
		return earlier, ""
	}
	advice := " Install the project's hooks again in " + home + ", or do without this one: " + e.disableCommand(p)
	if !safe {
		return e, e.label() + " still points at " + folder + "." + advice
	}
	return mended, e.label() + " pointed at " + folder + ", and now needs " + home + lacked[0] +
		", which is not there." + advice
}

func (e entry) disableCommand(p *project.Project) string {
	if e.Kind == setting {
		return text.Command("git", "-C", p.Home(), "config", "--unset-all", e.Name)
	}
	return text.Command("mv", e.Name, e.Name+".off")
}

// restore puts the entries back as they were. Outside the git directory, where people edit hooks
// by hand, it touches only what points at the folder.
func restore(p *project.Project, folder string, before, now []entry) (err error) {
	isRepositorys := func(e entry) bool { return e.Kind == setting || project.Within(p.CommonDir, e.Name) }
	for _, e := range now {
		earlier, existed := find(before, e.Name)
		if existed && e.equal(earlier) || project.Within(folder, e.Name) || !isRepositorys(e) && !e.pointsAt(folder) {
			continue
		}
		if err := keepCopy(p, e); err != nil {
			return err
		}
		if existed {
			err = errors.Join(err, earlier.write(p))
		} else {
			err = errors.Join(err, e.remove(p))
		}
	}
	for _, earlier := range before {
		if _, remains := find(now, earlier.Name); !remains && isRepositorys(earlier) {
			err = errors.Join(err, earlier.write(p))
		}
	}
	return err
}

// keepCopy saves a script that is about to be undone, in case a person wrote it while the command ran.
func keepCopy(p *project.Project, e entry) error {
	if e.Kind != script {
		return nil
	}
	folder := filepath.Join(p.StateDir(), "undone-hooks")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, filepath.Base(e.Name)), e.Content, 0o600)
}
