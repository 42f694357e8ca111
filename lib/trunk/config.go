package trunk

import (
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Tip is the ref whose committed files set the rules, or the zero Ref. A CI
// checkout often has only the remote trunk.
func (t Trunk) Tip() git.Ref {
	for _, ref := range []git.Ref{t.Base, t.Local, t.Remote} {
		if ref.ID != "" {
			return ref
		}
	}
	return git.Ref{}
}

// Config is the discern.toml of Tip, or nil if there is none.
func (t Trunk) Config(repo git.Client) (*config.Config, error) {
	tip := t.Tip()
	if tip.ID == "" {
		return nil, nil
	}
	return ConfigAt(repo, tip.ID, git.ShortName(tip.Name))
}

// ConfigAt is a commit's discern.toml, or nil if it has none. Errors call the commit by name.
func ConfigAt(repo git.Client, commit, name string) (*config.Config, error) {
	name += ":" + config.FileName
	content, found, err := repo.File(commit, config.FileName)
	if err != nil {
		return nil, err
	}
	if found {
		return config.Parse(name, content)
	}
	// Rules that cannot be read must not pass for no rules.
	listed, err := repo.Read("ls-tree", "--full-tree", commit, "--", config.FileName)
	if listed != "" {
		return nil, result.Errorf(result.ReadFailed, "%s is not fetched, or is not a file of the repository", name).
			Hint("In a partial clone, showing it fetches it.", text.Command("git", "show", commit+":"+config.FileName))
	}
	return nil, err
}
