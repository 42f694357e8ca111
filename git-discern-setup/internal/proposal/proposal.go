// Package proposal writes the discern.toml that a repository's own files suggest.
package proposal

import (
	"git-discern/git-discern-setup/internal/layout"
	"git-discern/git-discern-setup/internal/servers"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/stack"
)

// Proposal is what a repository shows of the config that it needs.
type Proposal struct {
	layout.Layout
	Env         Env
	slug, trunk string
	servers     []servers.Server
	caches      []string
	submodules  bool
}

// For reads the files of the project's Here, and warns of what it had to guess or leave out.
func For(p *project.Project, warn func(string)) (Proposal, error) {
	root := p.Here.Path
	files, err := stack.Tracked(root)
	if err != nil {
		return Proposal{}, err
	}
	found := Proposal{Layout: layout.Find(files), slug: p.Config.Project.Slug, submodules: files.Has(".gitmodules")}
	if found.trunk, err = p.Trunk(); err != nil {
		return Proposal{}, err
	}
	if p.TrunkIsGuess() {
		warn("no branch has a usual name for a trunk, so " + found.trunk +
			" is taken for it; if it is not, name the right one in discern.toml")
	}
	for _, each := range found.Projects {
		if each.Malformed != "" {
			warn(each.Malformed + " does not parse, so no command is taken from it")
		}
	}
	found.servers = servers.Find(files, found.Projects)
	if found.Env, err = readEnv(root, files, found.dirs(), found.servers); err != nil {
		warn("no env key is suggested: " + err.Error())
	}
	if found.caches, err = findCaches(git.Client{Dir: root}, files, found.dirs()); err != nil {
		warn("no cache is suggested: " + err.Error())
	}
	return found, nil
}

// dirs lists the root, and then the folder of each project and each member of a workspace.
func (p Proposal) dirs() []string {
	dirs, seen := []string{"."}, map[string]bool{".": true}
	for _, project := range p.Projects {
		for _, dir := range project.Dirs() {
			if !seen[dir] && stack.IsPlainPath(dir) {
				dirs, seen[dir] = append(dirs, dir), true
			}
		}
	}
	return dirs
}

// StackNames lists the kinds of project that were found, such as "Go", or "Node (npm) in web".
func (p Proposal) StackNames() []string {
	names := []string{}
	for _, found := range p.Projects {
		name := found.Name
		if found.Dir != "." {
			name += " in " + found.Dir
		}
		names = append(names, name)
	}
	return names
}
