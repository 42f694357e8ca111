package task

import (
	"git-discern/lib/project"
)

// HookEnviron is the environment for git's hooks in the checkout at root: that of its other commands.
// Ours may be another task's, whose database a post-merge hook would then migrate.
func HookEnviron(p *project.Project, root string) []string {
	anonymous := func() []string { return p.Isolate(project.Environ(), root).Variables }
	opened, err := project.Open(root)
	if err != nil {
		return anonymous()
	}
	c, _, err := Config(opened, opened.Here)
	if err != nil {
		return anonymous()
	}
	id, err := opened.IdentityOf(opened.Here, c)
	if err != nil {
		return anonymous()
	}
	return opened.CommandEnviron(opened.Here, c, id).Variables
}
