package agents

// This file has the parts of a plan that concern the clone, and not the agents' settings.

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
)

// isTracked is also true if git cannot tell.
func (plan *Plan) isTracked(path string) bool {
	listed, err := plan.checkout().Read("ls-files", "--", ":(literal)"+path)
	return listed != "" || err != nil
}

func (plan *Plan) checkout() git.Client { return git.Client{Dir: plan.project.Here.Path} }

// grantFolder plans what the grant of the tasks' folder needs besides the settings.
func (plan *Plan) grantFolder() error {
	folder := plan.needs.folder
	if folder.Absolute == "" {
		return nil
	}
	plan.memory.Folder = folder
	// Start hides a folder inside the checkout only if it has made that folder itself.
	if _, err := os.Lstat(folder.Absolute); err != nil && !project.Within(plan.project.Here.Path, folder.Absolute) {
		plan.NewFolder = folder.Absolute
	}
	if plan.Exclude == "" {
		return nil
	}
	ignored, err := plan.checkout().Ignores(plan.Exclude)
	if ignored {
		plan.Exclude = ""
	}
	return err
}

// Run has write make the changes, and stores the clone's notes when InWritingOrder would write discern.toml.
func (plan *Plan) Run(write func() error) error {
	first, second := plan.remember, write
	if plan.removes {
		first, second = second, first
	}
	if err := first(); err != nil {
		return err
	}
	return second()
}

func (plan *Plan) remember() error {
	if reflect.DeepEqual(plan.memory, plan.oldMemory) {
		return nil
	}
	return memoryFormat.Write(memoryPath(plan.project), plan.memory)
}

// WriteExclude has git ignore the file that Exclude names, in this clone alone.
func (plan *Plan) WriteExclude() error {
	path := filepath.Join(plan.project.CommonDir, "info", "exclude")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	exclude, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	// The first newline ends a last line that has none.
	_, err = exclude.WriteString("\n" + git.Pattern(plan.Exclude) + "\n")
	return errors.Join(err, exclude.Close())
}

// Paths names the files that change.
func (plan *Plan) Paths() []string {
	paths := []string{}
	for _, change := range plan.Changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// Uncommitted names the settings files that the plan edits, and that now hold something which no commit has.
// People keep tokens in those.
func (plan *Plan) Uncommitted() ([]string, error) {
	changes, err := plan.checkout().Changes()
	var settings []string
	for _, change := range plan.Changes {
		isSettings := change.Path != config.FileName && filepath.Ext(change.Path) != ".md"
		if isSettings && change.Old != "" && !change.Deletes {
			settings = append(settings, change.Path)
		}
	}
	return git.Shared(settings, git.Paths(changes)), err
}

// ToCommit sorts the changed files, once they are written, into those that git would take and those that it ignores.
func (plan *Plan) ToCommit() (paths, ignored []string) {
	for _, change := range plan.Changes {
		switch isIgnored, _ := plan.checkout().Ignores(change.Path); {
		case change.Deletes && !plan.isTracked(change.Path), filepath.Base(change.Path) == filepath.Base(claudeLocal):
		case isIgnored:
			ignored = append(ignored, change.Path)
		default:
			paths = append(paths, change.Path)
		}
	}
	return paths, ignored
}

// InWritingOrder puts discern.toml where a run that was killed can be repeated. An addition writes it first: once
// AGENTS.md is current no later run would record the version, and once an agent's settings are there a later run
// would take them for the user's own. A removal writes it last, since it lists what is left to remove.
func (plan *Plan) InWritingOrder() []Change {
	changes := slices.Clone(plan.Changes)
	if i := slices.IndexFunc(changes, func(c Change) bool { return c.Path == config.FileName }); i > 0 {
		changes[0], changes[i] = changes[i], changes[0]
	}
	if plan.removes {
		slices.Reverse(changes)
	}
	return changes
}
