// Package resources creates and destroys what a worktree has outside its folder, such as a database.
// A ledger that outlasts the worktree records each one, with the command that destroys it.
package resources

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Manager looks after the resources of one project.
type Manager struct {
	Project  *project.Project
	Shell    commands.Shell
	Reporter plan.Reporter
}

// ownerEnd ends the owner's name in the name of a ledger file.
const ownerEnd = "__"

// OwnedBy lists one worktree's entries. Only a damaged entry of its own is an error.
func OwnedBy(p *project.Project, owner string) (own []*task.Resource, _ error) {
	for _, file := range ledgerFiles(p) {
		if !strings.HasPrefix(filepath.Base(file), owner+ownerEnd) {
			continue
		}
		entry, err := task.LedgerFormat.Read(file)
		if err != nil {
			return nil, result.Errorf(result.ReadFailed, "cannot read the record of a resource of %s: %w", owner, err).
				Hint("Destroy that resource by hand if it exists, then delete the record.", text.Command("rm", file))
		}
		if entry != nil && entry.Owner == owner {
			entry.File = file
			own = append(own, entry)
		}
	}
	return own, nil
}

func ledgerFiles(p *project.Project) (paths []string) {
	entries, _ := os.ReadDir(task.LedgerDir(p))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			paths = append(paths, filepath.Join(task.LedgerDir(p), entry.Name()))
		}
	}
	return paths
}

// isListed reports whether git still has a worktree of that name.
func isListed(p *project.Project, gitName string) bool {
	return files.Exists(filepath.Join(p.CommonDir, "worktrees", gitName))
}

// retry tries again after a quarter of a second, and then after twice as long each time.
func (m Manager) retry(ctx context.Context, retries int, try func(context.Context) error) error {
	for pause := 250 * time.Millisecond; ; pause, retries = 2*pause, retries-1 {
		err := try(ctx)
		if err == nil || retries == 0 || ctx.Err() != nil {
			return err
		}
		m.Reporter.Progress("  failed; trying again in " + pause.String())
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}
