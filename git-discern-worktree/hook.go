package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

const (
	hookMark = "# git discern"
	// Git passes a null commit only when it makes a checkout, so a switch of branch starts no process.
	// A failed setup is reported, and does not fail the git command: the worktree is there.
	hookLine = `case $1 in *[!0]*) ;; *) git discern worktree hook run || : ;; esac ` + hookMark + "\n"
	// setAside ends the name of an earlier hook into which no line can be put.
	setAside = ".before-discern"
	ownHook  = "#!/bin/sh\n" + hookLine
	wrapper  = ownHook + `test ! -x "$0` + setAside + `" || exec "$0` + setAside + `" "$@"` + "\n"
)

func (c commands) declareHook() {
	hook := c.Command("hook", "Have plain git worktree add set its worktrees up: install, or uninstall.")
	c.effect(hook.Command("install", "Add the post-checkout hook, keeping any that is there."), installHook)
	c.effect(hook.Command("uninstall", "Take it out again."), uninstallHook)
	c.query(hook.Command("run", "What the hook calls.").Hidden(), runHook)
}

type hookData struct {
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
}

func (r *run) readHook() (path, content string, err error) {
	if path, err = r.project.HooksDir(); err != nil {
		return "", "", err
	}
	path = filepath.Join(path, "post-checkout")
	content, err = readIfThere(path)
	return path, content, err
}

func (r *run) ownsHookFolder(path string) bool { return project.Within(r.project.CommonDir, path) }

var shellScript = regexp.MustCompile(`^#!.*\b(ba|da|k|z)?sh\b.*\n`)

func installHook(r *run) (verb.Report, error) {
	path, content, err := r.readHook()
	done := func() verb.Report { return say(hookData{path, true}, "git worktree add now sets its worktrees up.") }
	if err != nil || strings.Contains(content, hookLine) {
		return done(), err
	}
	if !r.ownsHookFolder(path) {
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "the hooks are in %s, which is another tool's or is shared", filepath.Dir(path)).
			Hint("Add this line to the post-checkout hook that is kept there.", strings.TrimSpace(hookLine))
	}
	write := func(note, content string) verb.Action {
		return verb.Action{Kind: "git", Label: "hook", Note: note + " " + path, Do: func() error { return writeHook(path, content) }}
	}
	var actions []verb.Action
	switch info, err := os.Lstat(path); {
	case err != nil && !exists(path+setAside):
		actions = append(actions, write("write", ownHook))
	case err != nil:
		actions = append(actions, write("write", wrapper))
	case info.Mode().IsRegular() && info.Mode()&0o100 != 0 && shellScript.MatchString(content):
		// It stays in place, since many hooks go by their own name and folder. Our line goes first, before any exit.
		first := shellScript.FindString(content)
		actions = append(actions, write("add a line to", first+hookLine+content[len(first):]))
	case exists(path + setAside):
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "%s is in the way", path+setAside).Hint("Move it, or merge it into the hook.", "")
	default:
		keep := verb.Action{Kind: "git", Label: "keep", Note: "the present hook as " + path + setAside, Do: func() error { return os.Rename(path, path+setAside) }}
		actions = append(actions, keep, write("write", wrapper))
	}
	return r.perform("Install the hook", actions, done)
}

func writeHook(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(content), 0o777, renameio.WithTempDir(filepath.Dir(path)))
}

func uninstallHook(r *run) (verb.Report, error) {
	path, content, err := r.readHook()
	if err != nil || !strings.Contains(content, hookLine) {
		return say(hookData{path, false}, "The hook is not installed."), err
	}
	if !r.ownsHookFolder(path) {
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "%s is another tool's or is shared", path).
			Hint("Take out the line that ends in "+hookMark+".", "")
	}
	action := verb.Action{Kind: "git", Label: "hook", Note: "take our part out of " + path, Do: func() error {
		switch {
		case content == wrapper && exists(path+setAside):
			return os.Rename(path+setAside, path)
		case content == wrapper || content == ownHook:
			return os.Remove(path)
		}
		return writeHook(path, strings.Replace(content, hookLine, "", 1))
	}}
	return r.perform("Uninstall the hook", []verb.Action{action}, func() verb.Report { return say(hookData{path, false}, "The hook is uninstalled.") })
}

// runHook sets up the worktree that git has just made. Its branch may be a
// stranger's, so nothing that the branch declares is read.
func runHook(call *verb.Call) (verb.Report, error) {
	quiet := verb.Report{Render: func(*page.Page) {}}
	gitDir, err := git.Line(git.Client{}.Read("rev-parse", "--absolute-git-dir"))
	if err != nil || filepath.Base(filepath.Dir(gitDir)) != "worktrees" {
		return quiet, err
	}
	checkout := project.Checkout{GitDir: gitDir}
	// Start writes the metadata before it runs the hook.
	if metadata, err := task.ReadMetadata(checkout); err != nil || metadata.CreatedFrom != nil || task.IsReady(checkout) {
		return quiet, nil
	}
	r, err := begin(call, filepath.Dir(filepath.Dir(gitDir)))
	if err != nil {
		return quiet, err
	}
	defer r.releaseLocks()
	here, err := os.Getwd()
	if err == nil {
		checkout, err = task.Find(r.project, here)
	}
	if err != nil || checkout.Main {
		return quiet, err
	}
	t, _, err := trunk.Read(r.project)
	if err != nil {
		return quiet, err
	}
	s := &setup{run: r, checkout: checkout, unasked: true, includes: func() (string, error) { return r.trustedIncludes(t) }}
	if s.config, err = r.trustedConfig(t); err != nil {
		return quiet, err
	}
	if s.identity, err = r.project.IdentityOf(checkout, s.config); err != nil {
		return quiet, err
	}
	if err := r.occupy(checkout.Name()); err != nil {
		return quiet, err
	}
	return s.converge(nil)
}
