package create

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/source"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// choosePlace gives the draft its id, its folder, and a branch if it has none.
// It needs the registry lock, or two runs could pick one port.
func (c Creator) choosePlace(request Request, d *Draft, refs map[string]git.Ref) error {
	root, err := c.Project.TasksFolder(d.settings.Config)
	if err != nil {
		return err
	}
	if d.resumes != nil && c.Remover.CanReturnTo(filepath.Join(root, d.resumes.ID)) {
		c.place(d, filepath.Join(root, d.resumes.ID))
		return nil
	}
	prefix := d.settings.Config.Repository.BranchPrefix
	name := cmp.Or(request.Name, request.Title, strings.TrimPrefix(d.Checkout.Branch, prefix))
	stem := naming.Stem(name)
	if stem == "" && name != "" && d.resumes == nil && !d.isTemporary() {
		d.NameNote = "the name has no ASCII letter or digit, so the id is a codename"
	}
	shape := naming.ShapeFor(cmp.Or(stem, naming.Codename()), d.settings.Config, d.isTemporary())
	id, err := c.drawID(shape, root, d.settings.Config, refs)
	if err != nil {
		return err
	}
	c.place(d, filepath.Join(root, id))
	if d.Checkout.Branch != "" || d.isTemporary() {
		return nil
	}
	d.Checkout.Branch, d.MakesBranch = d.identity.Branch, true
	return request.requireRoomForPrefix(d.Checkout.Branch, refs)
}

// drawID finds an id whose folder and branch are free, and if it can, one whose ports are free too.
func (c Creator) drawID(shape naming.Shape, root string, cfg *config.Config, refs map[string]git.Ref) (string, error) {
	taken, err := c.takenPorts(cfg)
	if err != nil {
		return "", err
	}
	slug, prefix := cfg.Project.Slug, cfg.Repository.BranchPrefix
	isFree := func(id string) bool {
		return naming.IsFree(c.Project, filepath.Join(root, id)) && refs[git.Heads+prefix+id].ID == "" &&
			identity.IDFromGit(slug, id) == id
	}
	names := naming.PortNames(cfg)
	hasFreePorts := func(id string) bool {
		return naming.AreFree(naming.Ports(identity.OfTask(slug, prefix, id), names), taken)
	}
	if id := shape.DrawFree(isFree, hasFreePorts); id != "" {
		return id, nil
	}
	return "", result.Errorf(result.PreconditionFailed, "the slug %s leaves room for no more ids", slug).
		Hint("Commit a shorter slug under [project] in "+config.FileName+", or remove the tasks that have landed.",
			cmdline.Worktree("prune", "--yes"))
}

// takenPorts are those of the checkouts, and of the parked tasks, which come back with theirs.
func (c Creator) takenPorts(cfg *config.Config) (map[int]bool, error) {
	checkouts, err := c.Project.Checkouts()
	if err != nil {
		return nil, err
	}
	taken, names := map[int]bool{}, naming.PortNames(cfg)
	take := func(id identity.Identity) {
		for _, port := range naming.Ports(id, names) {
			taken[port] = true
		}
	}
	for _, checkout := range checkouts {
		if id, err := c.Project.IdentityOf(checkout, cfg); err == nil {
			take(id)
		}
	}
	parked, _ := task.ListParked(c.Project, func(string) bool { return true })
	for _, other := range parked {
		take(identity.OfTask(cfg.Project.Slug, cfg.Repository.BranchPrefix, other.ID))
	}
	return taken, nil
}

func (r *Request) requireRoomForPrefix(branch string, refs map[string]git.Ref) error {
	blocker := source.BranchInTheWay(branch, refs)
	if blocker == "" {
		return nil
	}
	const variable = "DISCERN_WORKTREE_BRANCH_PREFIX"
	prefix := strings.ReplaceAll(path.Dir(branch), "/", "-") + "-"
	advice := fmt.Sprintf("Commit another repository.branch_prefix, such as %q. Or use it for this task alone.", prefix)
	return result.Errorf(result.PreconditionFailed, "the branch %s is in the way of %s", blocker, branch).
		Hint(advice, variable+"="+text.Quote(prefix)+" "+r.command())
}
