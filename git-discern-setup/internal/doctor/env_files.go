package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/envfile"
	"git-discern/lib/text"
)

func (e examination) envFiles() (problems checks) {
	root := e.Here.Path
	if root == "" {
		return nil
	}
	// A folder named .env is somebody's Python environment.
	files := slices.DeleteFunc(slices.Clone(e.Config.Worktree.EnvFiles), func(file string) bool {
		return exists(filepath.Join(root, file, "pyvenv.cfg"))
	})
	if _, err := envfile.Read(root, files); err != nil {
		problems = fromError(Fail, err)
	}
	for _, reason := range envfile.Skipped(root, files) {
		problems.add(Warn, reason+", so it defines nothing",
			"Make it a readable file, or take it out of [worktree].env_files.", "")
	}
	var ignored []string
	for _, file := range files {
		if isIgnored, _ := e.Git.Ignores(file); isIgnored {
			ignored = append(ignored, file)
		}
	}
	for i, file := range files {
		if !slices.Contains(ignored, file) {
			problems = append(problems, e.unignoredEnvFile(file, i == 0, ignored)...)
		}
	}
	problems = append(problems, e.inheritance()...)
	ignored = slices.DeleteFunc(ignored, func(file string) bool { return !exists(filepath.Join(root, file)) })
	if len(ignored) == 0 {
		return problems.orHealthy("none here")
	}
	return problems.orHealthy("ignored by git: %s", strings.Join(ignored, ", "))
}

// unignoredEnvFile looks at a file that git would commit. Setup never writes to such a
// file, and uses an ignored one of the same folder instead.
func (e examination) unignoredEnvFile(file string, isFirst bool, ignored []string) checks {
	sameFolder := func(other string) bool { return filepath.Dir(other) == filepath.Dir(file) }
	hasStandIn := slices.ContainsFunc(ignored, sameFolder)
	w := e.Config.Worktree
	setupNeedsIt := isFirst && !hasStandIn && (len(w.InheritEnv)+len(w.Env) > 0 || w.ExportPort)
	if !exists(filepath.Join(e.Here.Path, file)) && !setupNeedsIt {
		return nil
	}
	switch tracked, err := e.Git.Read("ls-files", "--", ":(literal)"+file); {
	case err != nil:
		return fromError(Warn, err)
	case tracked == "":
		return problem(Warn, file+" is not ignored, so its values can be committed", "Ignore it.",
			e.IgnoreCommand(file))
	case hasStandIn:
		return nil
	}
	return problem(Warn, file+" is tracked, and its folder has no ignored env file for a secret or a task's port",
		"List an ignored file, such as .env.local, in [worktree].env_files. Or stop tracking this one, "+
			"and keep a copy: that commit deletes it in other checkouts.", "")
}

func (e examination) inheritance() checks {
	w := e.Config.Worktree
	source, err := envfile.Read(e.Home(), w.EnvFiles)
	hasValue := func(key string) bool { return strings.TrimSpace(source[key].Value) != "" }
	blank := slices.DeleteFunc(slices.Clone(w.InheritEnv), hasValue)
	if err != nil || len(blank) == 0 {
		return nil
	}
	return problem(Warn, "the main checkout's env files have no value for "+text.List(blank, 6),
		"Set them there, or take them out of inherit_env.", "")
}
