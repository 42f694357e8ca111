package observe

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/dev"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/verb"
)

// readFolders fills in Folder and Settings for every checkout, and Records and Changes for those that are shown.
func readFolders(p *project.Project, s *snapshot.Snapshot, changesOf ChangesFunc) {
	workers := runtime.GOMAXPROCS(0)
	verb.Each(len(s.Checkouts), workers, func(i int) {
		c := s.Checkouts[i]
		c.Folder = folderAt(c.Path)
		c.Settings = readSettings(p, c)
		if !s.Fleet && c != s.Focus {
			return
		}
		readRecords(p, c)
		if !c.Current {
			c.Folder.Unlinked = c.Folder.State == snapshot.Directory && !entryOf(c).Linked()
			c.Folder.HalfAdded = task.HalfAdded(entryOf(c))
		}
		var gitSettings []string
		if s.Fleet && i < len(s.Checkouts)-workers {
			// Git's own threads only add overhead, except in the last checkouts, where they use cores that fall idle.
			gitSettings = []string{"core.preloadIndex=false"}
		}
		c.Changes = changesOf(c, gitSettings)
	})
}

func folderAt(path string) snapshot.Folder {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return snapshot.Folder{State: snapshot.Unreadable, Reason: "git has no record of where the main checkout is"}
	case errors.Is(err, fs.ErrNotExist):
		return snapshot.Folder{State: snapshot.Missing}
	case err != nil:
		return snapshot.Folder{State: snapshot.Unreadable, Reason: err.Error()}
	case !info.IsDir():
		return snapshot.Folder{State: snapshot.NotDirectory, Reason: "its path is not a folder"}
	}
	return snapshot.Folder{State: snapshot.Directory}
}

func adviseRelink(p *project.Project, c *snapshot.Checkout) result.Hint {
	lost := c.Folder.State == snapshot.Missing || c.Folder.Unlinked || c.Current && c.Prunable
	// A removal moves the folder aside itself, and a repair would get in the way of finishing it.
	if !lost || c.GitDir == p.CommonDir || c.Records.HalfRemoved {
		return result.Hint{}
	}
	return p.LinkAdvice(entryOf(c))
}

func readSettings(p *project.Project, c *snapshot.Checkout) snapshot.Settings {
	settings := snapshot.Settings{Config: p.Config}
	if !c.Current {
		settings.Config, settings.Err = p.ConfigOf(entryOf(c))
	}
	if settings.Err != nil {
		return settings
	}
	settings.Identity, settings.Err = p.IdentityOf(entryOf(c), settings.Config)
	if settings.Err != nil || c.Path == "" {
		return settings
	}
	settings.Env, settings.Err = envfile.Read(c.Path, settings.Config.Worktree.EnvFiles)
	return settings
}

// readRecords fills in Records, but for the Metadata. It needs that, and the checkout's Folder and Settings.
func readRecords(p *project.Project, c *snapshot.Checkout) {
	entry, records := entryOf(c), &c.Records
	records.PullRequest, records.PullRequestErr = pullrequest.Read(entry)
	records.Servers = dev.Running(entry)
	records.HalfUpdated = task.UpdateInterrupted(p, entry)
	records.Adopted = task.IsReady(entry)
	if c.Main || c.Settings.Err != nil || c.Folder.State != snapshot.Directory {
		return
	}
	records.Setup = task.SetupOf(entry, c.Settings.Identity.ID, c.Settings.Config, records.Metadata)
	if records.Setup == nil || records.Setup.Repair == nil {
		return
	}
	if busy := task.BusyLock(p, entry.Name()); lock.Held(busy) {
		records.BusyWith = lock.Holder(busy)
	}
}

var errUnlinked = errors.New("its .git does not lead back to this repository")

// ReadChanges asks git for a checkout's uncommitted work. It makes sure that the answer is about
// this checkout, and not about a repository around it or one that has taken its place.
func ReadChanges(c *snapshot.Checkout, gitSettings []string) snapshot.Changes {
	if c.Folder.State != snapshot.Directory {
		return snapshot.Changes{Err: errors.New(cmp.Or(c.Folder.Reason, "its folder is missing"))}
	}
	if _, err := os.Lstat(filepath.Join(c.Path, ".git")); errors.Is(err, fs.ErrNotExist) {
		return snapshot.Changes{Err: errUnlinked}
	}
	// Git runs even where the link is wrong, since its own message says more than ours.
	files, err := git.Client{Dir: c.Path, Settings: gitSettings}.CachedChanges()
	if err == nil && c.Folder.Unlinked {
		return snapshot.Changes{Err: errUnlinked}
	}
	return newChanges(c.Path, files, err)
}

func newChanges(root string, files []git.Change, err error) snapshot.Changes {
	changes := snapshot.Changes{Files: files, Err: err}
	for _, file := range files {
		info, err := os.Lstat(filepath.Join(root, file.Path))
		if err == nil && info.ModTime().After(changes.EditedAt) {
			changes.EditedAt = info.ModTime()
		}
	}
	return changes
}

// explainChanges fills in what of a checkout's changes is setup's, and for the focus how to be rid of them.
func explainChanges(p *project.Project, c *snapshot.Checkout, isFocus bool) {
	if !c.Dirty() {
		return
	}
	c.Changes.Generated = task.Generated(entryOf(c), c.Changes.Files)
	if isFocus {
		c.Changes.Remedy = task.DirtyAdvice(p, entryOf(c), c.Changes.Files)
	}
}

// forgetNestedWorktrees keeps a worktree inside the main checkout from counting as a change to it.
func forgetNestedWorktrees(s *snapshot.Snapshot) {
	main := s.Main()
	if main == nil {
		return
	}
	main.Changes.Files = slices.DeleteFunc(main.Changes.Files, func(change git.Change) bool {
		folder, whole := strings.CutSuffix(change.Path, "/")
		isThere := func(c *snapshot.Checkout) bool { return c.Path == filepath.Join(main.Path, folder) }
		return whole && slices.ContainsFunc(s.Tasks(), isThere)
	})
}
