package resources

import (
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// rivalsOf lists the entries of other worktrees that may stand for the same thing as entry.
func rivalsOf(p *project.Project, entry *task.Resource) (rivals []*task.Resource) {
	for _, file := range ledgerFiles(p) {
		other, err := task.LedgerFormat.Read(file)
		if err != nil {
			other = guessResource(p.Config.Project.Slug, file)
		}
		if other != nil && other.Owner != entry.Owner && sharesName(entry, other) {
			rivals = append(rivals, other)
		}
	}
	return rivals
}

// guessResource is what the name of a damaged file tells, so that its resource is still spared.
func guessResource(slug, file string) *task.Resource {
	owner, rest, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".json"), ownerEnd)
	name, _, _ := strings.Cut(rest, ownerEnd)
	id := identity.OfTask(slug, "", identity.IDFromGit(slug, owner))
	return &task.Resource{Owner: owner, Name: name, Handle: id.Resource(name), Prunable: true}
}

// sharesName compares the handles and the database names, as far as PostgreSQL reads them.
// Which of them a command uses cannot be told, since a script may take either from its environment.
func sharesName(a, b *task.Resource) bool {
	names := func(entry *task.Resource) []string {
		base := strings.TrimSuffix(entry.Handle, "-"+identity.Sanitize(entry.Name))
		return []string{cutName(entry.Handle), cutName(base)}
	}
	return slices.ContainsFunc(names(a), func(name string) bool { return slices.Contains(names(b), name) })
}

func cutName(name string) string { return name[:min(len(name), naming.LongestDatabaseName)] }

// otherHolder names a worktree that would lose its resource if entry were destroyed, or is "".
// One that has gone counts only if its resource is to be kept.
func otherHolder(p *project.Project, entry *task.Resource) string {
	for _, rival := range rivalsOf(p, entry) {
		if !rival.Prunable || isListed(p, rival.Owner) {
			return rival.Owner
		}
	}
	return ""
}

// requireOwnName refuses to create a resource under a name that is in use. The create command
// would fail, and to undo that would destroy what is there.
func requireOwnName(p *project.Project, id identity.Identity, entry *task.Resource) *result.Error {
	const conflict = "the resource %s would have the same name, in its first %d bytes, as that of %s"
	if trunk, _ := p.Trunk(); trunk != "" && identity.OfMain(id.Slug, trunk).ID == id.ID {
		return result.Errorf(result.Conflict, conflict, entry.Handle, naming.LongestDatabaseName, "the main checkout")
	}
	rivals := rivalsOf(p, entry)
	if len(rivals) == 0 {
		return nil
	}
	failure := result.Errorf(result.Conflict, conflict, entry.Handle, naming.LongestDatabaseName,
		"the worktree "+rivals[0].Owner)
	if rivals[0].Prunable && !isListed(p, rivals[0].Owner) {
		failure.Hint("That worktree is gone. Destroy what it left.", cmdline.Worktree("prune", "--yes"))
	}
	return failure
}

// requireFreeName refuses a name that is in use, and says how to get another.
func (m Manager) requireFreeName(place commands.Place, entry *task.Resource) error {
	failure := requireOwnName(m.Project, place.Identity, entry)
	if failure == nil {
		return nil
	}
	if !place.Checkout.Linked() {
		return failure.Hint("Commit a shorter slug under [project] in "+config.FileName+", so that ids have room.", "")
	}
	line := identity.IDVariable + "=" + naming.ShapeFor("task", place.Config, false).Draw()
	for _, file := range slices.Backward(place.Config.Worktree.EnvFiles) {
		if ignored, _ := (git.Client{Dir: place.Checkout.Path}).Ignores(file); ignored {
			add := text.Command("printf", `\n%s\n`, line) + " >>" +
				text.Quote(filepath.Join(place.Checkout.Path, file))
			return failure.Hint("Give this worktree another id.",
				add+" && "+cmdline.Worktree("setup", place.Checkout.Path))
		}
	}
	return failure.Hint("Give this worktree another id: put "+line+" into an env file of it that git ignores.", "")
}
