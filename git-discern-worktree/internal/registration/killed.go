package registration

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/locks"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// RecoverKilled finishes or rolls back each registration whose process has died.
// One that cannot be recovered is a warning, and stops no other task.
func RecoverKilled(ctx context.Context, p *project.Project, held *locks.Set, warn func(string)) error {
	if len(task.HalfStarted(p)) == 0 {
		return nil
	}
	registry, err := held.Registry(ctx)
	if err != nil {
		return err
	}
	defer registry.Release()
	// The list is read again, since another run may have done the work while this one waited.
	for _, name := range task.HalfStarted(p) {
		if err := recoverOne(ctx, p, name, warn); err != nil {
			warn(fmt.Sprintf("cannot clear the interrupted start of %s: %v", name, err))
		}
	}
	return nil
}

func recoverOne(ctx context.Context, p *project.Project, gitName string, warn func(string)) error {
	// Paths to delete are made from the name.
	if gitName == "" || strings.HasPrefix(gitName, ".") || strings.Contains(gitName, "/") {
		return errors.New("its record is damaged")
	}
	g, err := format.Read(recordPath(p, gitName))
	if g == nil {
		return err
	}
	if metadata, _ := task.ReadMetadata(g.checkout(p)); metadata.CreatedFrom != nil {
		return format.Remove(recordPath(p, gitName))
	}
	if g.isComplete(p) {
		return g.finish(p)
	}
	if err := g.rollBack(ctx, p); err != nil {
		return err
	}
	_ = os.Remove(task.BusyLock(p, gitName))
	warn("the start of " + gitName + " was interrupted before it had a worktree, and is now undone")
	if files.Exists(g.Path) {
		warn(g.Path + " stays, since someone has written there")
	}
	return nil
}
