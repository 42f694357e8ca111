package main

import (
	"path/filepath"

	"git-discern/lib/config"
	"git-discern/lib/trunk"
)

// trustedConfig is the trunk's, or else the main checkout's if no branch put it there.
func (r *run) trustedConfig(t trunk.Trunk) (*config.Config, error) {
	c, err := t.Config(r.repo)
	if c == nil && err == nil {
		var content string
		if content, err = r.untrackedInMain(config.FileName); err == nil {
			c, err = config.Parse(config.FileName, content)
		}
	}
	if err != nil {
		return nil, err
	}
	return r.project.Complete(c)
}

// trustedIncludes reads .worktreeinclude by the same rule.
func (r *run) trustedIncludes(t trunk.Trunk) (string, error) {
	if tip := t.Tip(); tip.ID != "" {
		if content, found, err := r.repo.File(tip.ID, includeFile); found || err != nil {
			return content, err
		}
	}
	return r.untrackedInMain(includeFile)
}

func (r *run) untrackedInMain(name string) (string, error) {
	main, err := r.project.Main()
	if main == nil {
		return "", err
	}
	if tracked, err := clientOf(*main).Read("ls-files", "--", name); tracked != "" || err != nil {
		return "", err
	}
	return readIfThere(filepath.Join(main.Path, name))
}
