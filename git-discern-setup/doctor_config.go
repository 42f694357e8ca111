package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (e examination) configFile() (problems []check) {
	c := e.Config
	for folder := project.Resolve("."); e.Here.Path != "" && folder != e.Here.Path && project.Within(e.Here.Path, folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, config.FileName)); err == nil {
			problems = append(problems, problem(warn, filepath.Join(folder, config.FileName)+" is not read", "Move it to the root of the checkout.", "")...)
		}
	}
	if c.Path == "" {
		if _, err := os.Lstat(filepath.Join(e.Here.Path, config.FileName)); err == nil && e.Here.Path != "" {
			return problem(fail, config.FileName+" is a folder or a broken link, so the defaults apply", "Mend it, or move it away.", "")
		}
		return unless(problems, healthy("none, so the defaults apply"))
	}
	for _, issue := range c.Unenforced {
		problems = append(problems, problem(fail, issue.In(config.FileName), "Correct or remove "+issue.Key+", which stops the gate.", "")...)
	}
	for _, issue := range c.Unknown {
		if !slices.ContainsFunc(c.Unenforced, func(other config.Issue) bool { return other.Key == issue.Key }) {
			problems = append(problems, problem(warn, issue.In(config.FileName), "Correct or remove "+issue.Key+".", "")...)
		}
	}
	root := filepath.Dir(c.Path)
	if tracked, err := (git.Client{Dir: root}).Read("ls-files", "--", config.FileName); err != nil {
		problems = append(problems, unreadable(warn, err)...)
	} else if tracked == "" {
		problems = append(problems, problem(warn, config.FileName+" is not committed", "Commit it: standards, checkpoints and grants are read from the trunk.",
			text.Command("git", "-C", root, "add", config.FileName))...)
	}
	return unless(problems, healthy("%s", c.Path))
}

func (e examination) ignoredKeys() []check {
	if len(e.Config.Ignored) == 0 {
		return nil
	}
	return healthy("accepted, but without effect here: %s", strings.Join(e.Config.Ignored, ", "))
}

func (e examination) phase() []check {
	r := run{project: e.Project}
	switch err := r.observe(); {
	case err != nil:
		return unreadable(warn, err)
	case r.progress.Phase == adoption.InProgress:
		return inState(r.progress.Phase, problem(warn, "setup is under way", r.progress.Next.Text, r.progress.Next.Command))
	case e.Config.Meta.Unproven:
		return inState(r.progress.Phase, problem(warn, "setup was completed without proof", r.progress.Next.Text, r.progress.Next.Command))
	}
	return inState(r.progress.Phase, healthy("%s", strings.ReplaceAll(r.progress.Phase, "_", " ")))
}

func (e examination) jobs() []check {
	if len(e.Config.Jobs) > 0 {
		return healthy("%s", coverageOf(e.Config))
	}
	if e.Config.Path == "" {
		return problem(warn, "no job is configured, so the gate has nothing to run", "Have setup find them.", ours("begin"))
	}
	return problem(warn, "no job is configured", `Under [jobs] in discern.toml, add one such as test = "COMMAND".`, "")
}

func (e examination) envFiles() (problems []check) {
	root, w := e.Here.Path, e.Config.Worktree
	if root == "" {
		return nil
	}
	// A folder named .env is somebody's Python environment.
	w.EnvFiles = slices.DeleteFunc(slices.Clone(w.EnvFiles), func(file string) bool {
		_, err := os.Stat(filepath.Join(root, file, "pyvenv.cfg"))
		return err == nil
	})
	if _, err := envfile.Read(root, w.EnvFiles); err != nil {
		problems = unreadable(fail, err)
	}
	for _, reason := range envfile.Skipped(root, w.EnvFiles) {
		problems = append(problems, problem(warn, reason+", so it defines nothing", "Make it a readable file, or take it out of [worktree].env_files.", "")...)
	}
	var ignored []string
	for i, file := range w.EnvFiles {
		_, absent := os.Lstat(filepath.Join(root, file))
		// Setup makes the first file in a worktree that has none.
		if absent != nil && (i > 0 || len(w.InheritEnv) == 0 && !w.ExportPort) {
			continue
		}
		tracked, err := e.Git.Read("ls-files", "--", pathspec(file))
		isIgnored := false
		if err == nil && tracked == "" {
			isIgnored, err = e.Git.Ignores(file)
		}
		ignore := text.Command("printf", `\n%s\n`, "/"+file) + " >>" + text.Quote(filepath.Join(root, ".gitignore"))
		switch {
		case tracked != "":
			problems = append(problems, problem(warn, file+" is tracked, so a secret or a task's port in it can be committed",
				"List only ignored files, such as .env.local, in [worktree].env_files. Or stop tracking it, and keep a copy: that commit deletes it in other checkouts.", "")...)
		case err == nil && !isIgnored:
			problems = append(problems, problem(warn, file+" is not ignored, so its values can be committed", "Ignore it, and commit that.", ignore)...)
		case err != nil:
			problems = append(problems, unreadable(warn, err)...)
		default:
			ignored = append(ignored, file)
		}
	}
	if problems = append(problems, e.inheritance()...); len(ignored) == 0 {
		return unless(problems, healthy("none here"))
	}
	return unless(problems, healthy("ignored by git: %s", strings.Join(ignored, ", ")))
}

func (e examination) inheritance() []check {
	w := e.Config.Worktree
	source, err := envfile.Read(e.Home(), w.EnvFiles)
	blank := slices.DeleteFunc(slices.Clone(w.InheritEnv), func(key string) bool { return strings.TrimSpace(source[key].Value) != "" })
	if err != nil || len(blank) == 0 {
		return nil
	}
	return problem(warn, "the main checkout's env files have no value for "+text.List(blank, 6), "Set them there, or take them out of inherit_env.", "")
}

func (e examination) agents() []check {
	if e.Here.Path == "" {
		return nil
	}
	managed := adoption.IsManaged(e.Here.Path, e.Config)
	switch plan, err := adoption.PlanRefresh(e.Here.Path, e.Config); {
	case err != nil && managed:
		return unreadable(warn, err)
	case err != nil:
		return healthy("refresh cannot add its section: %s", verb.Explain(err).Message)
	case len(plan) == 0:
		return healthy("%s is up to date", adoption.AgentsFile)
	case managed:
		return problem(warn, "our section of "+adoption.AgentsFile+" is missing or out of date", "Write it anew, and commit that.", "git discern refresh")
	}
	return healthy("%s has no section on git discern; refresh adds one", adoption.AgentsFile)
}
