package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func checkGit() []check {
	const upgrade = "Install git 2.39 or newer."
	answer, err := git.Line(git.Client{}.Read("version"))
	var major, minor int
	if err == nil {
		_, err = fmt.Sscanf(answer, "git version %d.%d", &major, &minor)
	}
	switch version := strings.TrimPrefix(answer, "git version "); {
	case err != nil:
		return problem(fail, "cannot tell git's version: "+err.Error(), upgrade, "")
	case major < 2 || major == 2 && minor < 39:
		return problem(fail, "git "+version+" is too old", upgrade, "")
	default:
		return healthy("%s", version)
	}
}

func checkVerbs() (problems []check) {
	const reinstall = "Install all verbs from one release, side by side."
	installed := []string{"setup"}
	var missing []string
	for _, name := range []string{"status", "identity", "worktree", "gate", "accept", "patterns", "serve"} {
		if !verb.Installed(name) {
			// No step of the loop needs the last two.
			if name != "patterns" && name != "serve" {
				missing = append(missing, "git-discern-"+name)
			}
			continue
		}
		switch version, err := verb.InstalledVersion(name); {
		case err != nil:
			problems = append(problems, problem(fail, "git-discern-"+name+" does not work: "+err.Error(), reinstall, "")...)
		case version != verb.Version:
			problems = append(problems, problem(warn, "git-discern-"+name+" is "+version+", and git-discern-setup is "+verb.Version, reinstall, "git discern --version")...)
		default:
			installed = append(installed, name)
		}
	}
	if len(missing) > 0 {
		problems = append(problems, problem(warn, "not installed: "+strings.Join(missing, ", "), "Put them on PATH, or beside git-discern.", "")...)
	}
	return unless(problems, healthy("%s: %s", verb.Version, strings.Join(installed, ", ")))
}

func (e examination) committer() []check {
	for _, role := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := e.Git.Read("var", role); err != nil {
			return problem(fail, "git has no name and address to commit with", "Set user.name and user.email.", "git config --global --edit")
		}
	}
	return healthy("git knows who you are")
}

// sharedHooks is what the worktree verb finds wrong with the hooks of other tools.
func (e examination) sharedHooks() (own []check) {
	if !verb.Installed("worktree") {
		return nil
	}
	answer, err := verb.Sibling{Verb: "worktree", Args: []string{"hook", "check"}, Dir: e.Git.Dir, Env: []string{e.call.SpawnedBy()}}.Run(context.Background())
	if err != nil {
		return append(own, unreadable(warn, err)...)
	}
	for _, found := range answer.Get("data.problems").Array() {
		own = append(own, inState(found.Get("kind").Str, problem(warn, found.Get("detail").Str, found.Get("fix").Str, found.Get("command").Str))...)
	}
	return own
}

func (e examination) hook() []check {
	folder, err := e.HooksDir()
	if err != nil {
		return unreadable(warn, err)
	}
	callsUs := func(path string) bool {
		content, _ := os.ReadFile(path)
		return strings.Contains(string(content), "git discern worktree hook run")
	}
	path, usual := filepath.Join(folder, "post-checkout"), filepath.Join(e.CommonDir, "hooks", "post-checkout")
	for _, each := range []*string{&path, &usual} {
		if other := filepath.Join(filepath.Dir(*each), "post-index-change"); callsUs(other) {
			*each = other
		}
	}
	const install = "git discern worktree hook install"
	switch installed := callsUs(path); {
	case !installed && callsUs(usual):
		return problem(warn, "the hook is in "+filepath.Dir(usual)+", but core.hooksPath sends git to "+folder, "This prints the line to add there.", install)
	case !installed:
		return healthy("not installed, so plain git worktree add runs no setup")
	// Hook managers keep their scripts elsewhere, and run them in their own way.
	case project.Within(e.CommonDir, path) && unix.Access(path, unix.X_OK) != nil:
		return problem(warn, "git skips "+path+", which is not executable", "Make it executable.", text.Command("chmod", "+x", path))
	case !verb.Installed("worktree"):
		return problem(warn, "the hook calls git-discern-worktree, which is not installed", "Install it, or take our line out of "+path+".", "")
	}
	return healthy("plain git worktree add runs setup")
}

// logbook never fails: no verb's outcome depends on it.
func (e examination) logbook() []check {
	switch {
	case e.Config.Path == "":
		return inState("disabled", healthy("off, as in any repository without discern.toml"))
	case !e.Config.Logs():
		return inState("disabled", problem(warn, "the logbook is off, so status and patterns know nothing of past runs", "To keep one, take record_logbook out of [project].", ""))
	}
	dir := logbook.Dir(e.StateDir())
	denied := func(path string) []check {
		return inState("write_denied", problem(warn, "nothing is recorded, since "+path+" cannot be read and written", "Make it yours, and writable.", text.Command("ls", "-ld", path)))
	}
	invalid := func(path, what string) []check {
		return inState("invalid", problem(warn, "nothing is recorded, since "+path+" is not "+what, "Move it away.", text.Command("mv", path, path+".invalid")))
	}
	// The recorder makes the folders that are missing, below the deepest one that is there.
	deepest := dir
	for _, err := os.Lstat(deepest); err != nil; _, err = os.Lstat(deepest) {
		deepest = filepath.Dir(deepest)
	}
	if info, err := os.Stat(deepest); err != nil || !info.IsDir() {
		return invalid(deepest, "a folder")
	} else if unix.Access(deepest, unix.R_OK|unix.W_OK|unix.X_OK) != nil {
		return denied(deepest)
	}
	current := logbook.MonthFile(dir, time.Now())
	if info, err := os.Lstat(current); err == nil && !info.Mode().IsRegular() {
		return invalid(current, "a regular file")
	} else if err == nil && unix.Access(current, unix.R_OK|unix.W_OK) != nil {
		return denied(current)
	}
	months, err := logbook.MonthFiles(dir)
	if err != nil {
		return denied(dir)
	}
	if len(months) == 0 {
		return inState("empty", healthy("empty so far"))
	}
	return readMonth(filepath.Join(dir, months[len(months)-1]), len(months))
}

// readMonth lets a few bad lines pass: a crash tears one, and readers skip it.
func readMonth(path string, months int) []check {
	var parser logbook.Parser
	var good, bad int
	file, err := os.Open(path)
	if err == nil {
		err = errors.Join(logbook.EachLine(file, func(line []byte) {
			if _, parsed := parser.Parse(line); parsed {
				good++
			} else {
				bad++
			}
		}), file.Close())
	}
	detail := text.Count(good, "event") + " in " + filepath.Base(path)
	if bad > 0 {
		detail += ", and " + text.Count(bad, "line") + " that readers skip"
	}
	switch {
	case err != nil:
		return inState("invalid", unreadable(warn, err))
	case bad > good:
		return inState("invalid", problem(warn, detail, "See what else writes to "+path+". The good lines still count.", ""))
	case good == 0 && months == 1:
		return inState("empty", healthy("empty so far"))
	}
	return inState("recording", healthy("%s", detail))
}
