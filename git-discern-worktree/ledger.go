package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// ownerEnd ends the owner's name in the name of a ledger file.
const ownerEnd = "__"

// resourcesOf lists one worktree's entries. Only a damaged entry of its own is an error.
func resourcesOf(p *project.Project, owner string) (own []*task.Resource, _ error) {
	for _, file := range ledgerFiles(p) {
		if !strings.HasPrefix(filepath.Base(file), owner+ownerEnd) {
			continue
		}
		entry, err := record.Read[task.Resource](file)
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

func ledgerFiles(p *project.Project) (files []string) {
	entries, _ := os.ReadDir(task.LedgerDir(p))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			files = append(files, filepath.Join(task.LedgerDir(p), entry.Name()))
		}
	}
	return files
}

// rivalsOf lists the entries of other worktrees that may stand for the same thing as entry.
func rivalsOf(p *project.Project, entry *task.Resource) (rivals []*task.Resource) {
	for _, file := range ledgerFiles(p) {
		other, err := record.Read[task.Resource](file)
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

func cutName(name string) string { return name[:min(len(name), longestDatabaseName)] }

// otherHolder names a worktree that would lose its resource if entry were destroyed, or is "".
// One that has gone counts only if its resource is to be kept.
func otherHolder(p *project.Project, entry *task.Resource) string {
	for _, rival := range rivalsOf(p, entry) {
		if !rival.Prunable || hasEntry(p, rival.Owner) {
			return rival.Owner
		}
	}
	return ""
}

func hasEntry(p *project.Project, gitName string) bool {
	return exists(filepath.Join(p.CommonDir, "worktrees", gitName))
}

// requireOwnName refuses to create a resource under a name that is in use. The create command
// would fail, and to undo that would destroy what is there.
func requireOwnName(p *project.Project, id identity.Identity, entry *task.Resource) *result.Error {
	const conflict = "the resource %s would have the same name, in its first %d bytes, as that of %s"
	if trunk, _ := p.Trunk(); trunk != "" && identity.OfMain(id.Slug, trunk).ID == id.ID {
		return result.Errorf(result.Conflict, conflict, entry.Handle, longestDatabaseName, "the main checkout")
	}
	rivals := rivalsOf(p, entry)
	if len(rivals) == 0 {
		return nil
	}
	failure := result.Errorf(result.Conflict, conflict, entry.Handle, longestDatabaseName,
		"the worktree "+rivals[0].Owner)
	if rivals[0].Prunable && !hasEntry(p, rivals[0].Owner) {
		failure.Hint("That worktree is gone. Destroy what it left.", ours("prune", "--yes"))
	}
	return failure
}
