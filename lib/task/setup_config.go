package task

import (
	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/project"
)

// SetupConfig is Config for the installs and variables of the checkout in which the project was opened.
// To judge a worktree that plain git made takes several git calls, which are spared if it declares neither.
func SetupConfig(p *project.Project) (*config.Config, error) {
	declaresNone := len(p.Config.Worktree.Installs)+len(p.Config.Worktree.Env) == 0
	if p.Here.Main || declaresNone && !IsReady(p.Here) {
		return p.Config, nil
	}
	if untrusted, err := IsUntrusted(p, p.Here); err != nil || !untrusted {
		return p.Config, err
	}
	c, _, err := Config(p, p.Here)
	return c, err
}

// Variables are those of the checkout in which the project was opened: its identity, with a handle
// for each resource that it declares, and the values of [worktree.env] that it is trusted with.
func Variables(p *project.Project, id identity.Identity) ([]identity.Variable, error) {
	trusted, err := SetupConfig(p)
	if err != nil {
		return nil, err
	}
	c := *p.Config
	c.Worktree.Env = trusted.Worktree.Env
	return project.Variables(p.Here, &c, id), nil
}
