package resources

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/shell"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Orphan is a resource whose worktree git no longer knows.
type Orphan struct {
	Handle string
	// KeptBecause is empty if Destroy may be run. Command, if any, is what a person can do about one that is kept.
	KeptBecause, Command string
	Destroy              plan.Step
}

// Orphans lists the resources of worktrees that are gone, and warns of entries that cannot be read.
func (m Manager) Orphans() (orphans []Orphan) {
	ledger, err := task.Ledger(m.Project)
	if err != nil {
		m.Reporter.Warn("cannot read the resource ledger: " + err.Error())
	}
	sortLastFirst(ledger)
	identities := sync.OnceValues(m.liveIdentities)
	isLive := func(entry *task.Resource) bool {
		live, err := identities()
		return err != nil || slices.ContainsFunc(live, func(id identity.Identity) bool {
			return id.Resource(entry.Name) == entry.Handle
		})
	}
	for _, entry := range ledger {
		orphan := Orphan{Handle: entry.Handle}
		switch {
		case isListed(m.Project, entry.Owner):
			continue
		case hasWorktreeElsewhere(entry):
			orphan.KeptBecause = "its worktree belongs to the repository that this one is a copy of"
			orphan.Command = text.Command("rm", entry.File)
		case !entry.Prunable:
			orphan.KeptBecause = "its worktree is gone, but it is declared with prunable = false"
		case otherHolder(m.Project, entry) != "" || isLive(entry):
			orphan.KeptBecause = "its worktree is gone, but another has the same handle"
		default:
			orphan.Destroy = destroyStep(entry, false, destroyOrphan{m, entry})
		}
		orphans = append(orphans, orphan)
	}
	return orphans
}

// destroyOrphan spares a resource whose worktree has come back since the plan was made.
type destroyOrphan struct {
	manager Manager
	entry   *task.Resource
}

func (d destroyOrphan) Apply(ctx context.Context) error {
	if isListed(d.manager.Project, d.entry.Owner) {
		return nil
	}
	return d.manager.destroy(ctx, d.entry, "")
}

func (m Manager) liveIdentities() (live []identity.Identity, _ error) {
	checkouts, err := m.Project.Checkouts()
	for _, checkout := range checkouts {
		c, err := m.Project.ConfigOf(checkout)
		if err != nil {
			continue
		}
		if id, err := m.Project.IdentityOf(checkout, c); err == nil {
			live = append(live, id)
		}
	}
	return live, err
}

// hasWorktreeElsewhere reports an entry that came along when the repository was copied, and whose worktree is in use.
func hasWorktreeElsewhere(entry *task.Resource) bool {
	for _, variable := range entry.Env {
		dir, found := strings.CutPrefix(variable, shell.DirVariable+"=")
		if found && files.Exists(filepath.Join(dir, ".git")) {
			gitDir, err := git.Line(git.Client{Dir: dir}.Read("rev-parse", "--absolute-git-dir"))
			return err == nil && filepath.Base(gitDir) == entry.Owner
		}
	}
	return false
}
