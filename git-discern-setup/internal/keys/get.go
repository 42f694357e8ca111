// Package keys reads and sets single keys of discern.toml, as a command line names them.
package keys

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/state"
	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// The slugs that only these commands have.
const (
	slugUnknownKey result.Slug = "unknown_key"
	slugNoValue    result.Slug = "no_value"
)

// Reading is the value of one key.
type Reading struct {
	Key string `json:"key"`
	// Value is a string, a number, a bool or a list of strings.
	Value  any  `json:"value"`
	InFile bool `json:"in_file"`
}

// Get gives the value that the verbs go by: the environment's, the file's, or else the default.
func Get(p *project.Project, key string) (Reading, error) {
	var content []byte
	if p.Config.Path != "" {
		var err error
		if content, err = os.ReadFile(p.Config.Path); err != nil {
			return Reading{}, err
		}
	}
	setting, err := find(string(content), key)
	if err != nil {
		return Reading{}, err
	}
	value, err := completed(p, key, setting.Value)
	if list, isList := value.([]string); isList && list == nil {
		value = []string{}
	}
	switch {
	case err != nil || value != nil:
		return Reading{key, value, setting.InFile}, err
	case len(setting.Keys) > 0:
		return Reading{}, result.Errorf(slugNoValue, "%s is a table, with %s", key, text.List(setting.Keys, 12)).
			Hint("Name one of its keys.", state.SetupCommand("config", "get", key+"."+setting.Keys[0]))
	case setting.InFile && setting.Keys == nil:
		return Reading{}, result.Errorf(slugNoValue, "%s is in %s, but has no effect here", key, config.FileName).
			Hint("Doctor lists such keys.", "git discern doctor")
	}
	return Reading{}, result.Errorf(slugNoValue, "%s is not set, and has no default", key).
		Hint("See how to set it.", state.SetupCommand("config", "set", "-h"))
}

// completed is for the keys whose value depends on the repository or the environment, and not on the file alone.
func completed(p *project.Project, key string, value any) (any, error) {
	switch c := p.Config; key {
	case "project.name":
		return cmp.Or(c.Project.Name, c.Project.Slug), nil
	case "project.slug":
		return c.Project.Slug, nil
	case "repository.branch_prefix":
		return c.Repository.BranchPrefix, nil
	case "repository.trunk":
		return p.RequireTrunk()
	case "worktree.root":
		return p.TasksFolder(c)
	}
	return value, nil
}

// find refuses a key that is mistyped. No name in a config has a dot, so a key needs no quotes.
func find(content, key string) (config.Setting, error) {
	path := strings.Split(key, ".")
	if slices.Contains(path, "") {
		return config.Setting{}, result.Errorf(result.InvalidArguments, "%q is not a key, such as gate.timeout", key)
	}
	setting, err := config.Get(content, path...)
	if setting.Nearest != "" {
		return setting, result.Errorf(slugUnknownKey, "%s is not a key of %s", key, config.FileName).
			Hint("The nearest one is "+setting.Nearest+".", "")
	}
	return setting, err
}
