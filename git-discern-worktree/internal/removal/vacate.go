package removal

import (
	"context"
	"path/filepath"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/git-discern-worktree/internal/recovery"
	"git-discern/lib/identity"
)

// Clear moves what has come back at a removed worktree's path into the recovery folder, whole.
func (r *Remover) Clear(ctx context.Context, path string) (*recovery.Record, error) {
	id := identity.IDFromGit(r.Project.Config.Project.Slug, filepath.Base(path))
	saved := recovery.New(r.Project, id+"-leftover", recovery.ByPrune, path)
	saved.Files = []string{"."}
	return saved, r.begin(ctx, saved, nil)
}

// CanReturnTo reports whether a removed task's path is free, or will be after VacateSteps.
func (r *Remover) CanReturnTo(path string) bool {
	return naming.IsFree(r.Project, path) || r.isLeftover(path)
}

// isLeftover reports a plain folder, such as a program makes again when it goes on writing after a removal.
func (r *Remover) isLeftover(path string) bool {
	if !files.IsFolder(path) || files.Exists(naming.GitDir(r.Project, path)) {
		return false
	}
	return !inventory.HoldsRepository(path) && ObstacleToClear(path) == nil
}

// VacateSteps free the path of a task that comes back, if a leftover stands there.
func (r *Remover) VacateSteps(path string) []plan.Step {
	if !r.isLeftover(path) {
		return nil
	}
	note := path + ", which came back; saves it"
	return []plan.Step{{Kind: "git", Label: "clear", Note: note, Effect: vacate{r, path}}}
}

type vacate struct {
	remover *Remover
	path    string
}

func (v vacate) Apply(ctx context.Context) error {
	r := v.remover
	saved, err := r.Clear(ctx, v.path)
	if err == nil {
		r.Runner.Warn("something had made " + v.path + " again; what it held is kept for 30 days in " +
			saved.Folder(r.Project, "files"))
	}
	return err
}
