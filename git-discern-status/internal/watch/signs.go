package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/dev"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
)

// signsOfRepository are paths of which one changes with any ref, worktree or shared record. Git
// and we replace files by rename, which changes the time of their folder.
func signsOfRepository(p *project.Project) []string {
	paths := []string{
		p.CommonDir, filepath.Join(p.CommonDir, "reftable"), filepath.Join(p.CommonDir, "worktrees"),
		p.StateDir(), logbook.MonthFile(logbook.Dir(p.StateDir()), time.Now()),
	}
	records, _ := os.ReadDir(p.StateDir())
	for _, entry := range records {
		paths = append(paths, filepath.Join(p.StateDir(), entry.Name()))
	}
	for _, namespace := range []string{"refs/heads", "refs/remotes"} {
		root := filepath.Join(p.CommonDir, namespace)
		paths = append(paths, root)
		// A folder that cannot be listed is left to the periodic look.
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

// signsOfCheckout are paths of which one changes with its HEAD, its index, its records, or its folder's removal.
func signsOfCheckout(c *snapshot.Checkout) []string {
	checkout := project.Checkout{GitDir: c.GitDir}
	return []string{c.Path, c.GitDir, filepath.Join(c.GitDir, "reftable"), checkout.StateDir(), dev.Dir(checkout)}
}

// stamps has the time of each path, or the zero time if it is missing.
type stamps map[string]time.Time

// granularity is more than one step of the clock by which the kernel stamps files.
const granularity = 20 * time.Millisecond

func stamp(paths []string) stamps {
	found := stamps{}
	for _, path := range paths {
		found[path] = timeOf(path)
		if time.Since(found[path]).Abs() < granularity {
			// A further change could get the very same time, so this one must not count as seen.
			found[path] = time.Time{}
		}
	}
	return found
}

func (s stamps) changed() bool {
	for path, before := range s {
		if !timeOf(path).Equal(before) {
			return true
		}
	}
	return false
}

func timeOf(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
