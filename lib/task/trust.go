package task

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/trunk"
)

// TrustedConfig is the config that sets up an untrusted task: the trunk's, or else the main
// checkout's if no branch put it there. The project must not have been opened in that task,
// whose own file could name any branch as the trunk.
func TrustedConfig(p *project.Project, t trunk.Trunk) (*config.Config, error) {
	c, err := t.Config(p.Repo())
	if err != nil {
		return nil, err
	}
	if c == nil {
		content, err := untrackedInMain(p, config.FileName)
		if err != nil {
			return nil, err
		}
		if c, err = config.Parse(config.FileName, content); err != nil {
			return nil, err
		}
	}
	return p.Complete(c)
}

// TrustedFile reads another file by the rule of TrustedConfig. It is empty if there is none.
func TrustedFile(p *project.Project, t trunk.Trunk, name string) (string, error) {
	if tip := t.Tip(); tip.ID != "" {
		if content, found, err := p.Repo().File(tip.ID, name); found || err != nil {
			return content, err
		}
	}
	return untrackedInMain(p, name)
}

func untrackedInMain(p *project.Project, name string) (string, error) {
	main, err := p.Main()
	if main == nil {
		return "", err
	}
	if tracked, err := (git.Client{Dir: main.Path}).Read("ls-files", "--", name); tracked != "" || err != nil {
		return "", err
	}
	content, err := os.ReadFile(filepath.Join(main.Path, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

// trustedSteps are the one-time steps of an untrusted task.
func trustedSteps(checkout project.Checkout) ([]string, error) {
	commonDir := filepath.Dir(filepath.Dir(checkout.GitDir))
	p, err := project.Open(commonDir)
	if err != nil {
		return nil, err
	}
	t, _, err := trunk.Read(p)
	if err != nil {
		return nil, err
	}
	c, err := TrustedConfig(p, t)
	if err != nil {
		return nil, err
	}
	return c.Worktree.Steps, nil
}
