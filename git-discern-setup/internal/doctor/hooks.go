package doctor

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"git-discern/lib/project"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// hookWithOurLine is the path of the hook in a folder that has `worktree hook install`'s line, or empty.
func hookWithOurLine(folder string) string {
	for _, name := range []string{"post-checkout", "post-index-change"} {
		path := filepath.Join(folder, name)
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "git discern worktree hook run") {
			return path
		}
	}
	return ""
}

// ownHook tells whether plain git worktree add runs setup.
func (e examination) ownHook() checks {
	folder, err := e.HooksDir()
	if err != nil {
		return fromError(Warn, err)
	}
	path, usual := hookWithOurLine(folder), filepath.Join(e.CommonDir, "hooks")
	switch {
	case path == "" && hookWithOurLine(usual) != "":
		return problem(Warn, "the hook is in "+usual+", but core.hooksPath sends git to "+folder,
			"This prints the line to add there.", "git discern worktree hook install")
	case path == "":
		return healthy("not installed, so plain git worktree add runs no setup")
	// Hook managers keep their scripts elsewhere, and run them in their own way.
	case project.Within(e.CommonDir, path) && unix.Access(path, unix.X_OK) != nil:
		return problem(Warn, "git skips "+path+", which is not executable",
			"Make it executable.", text.Command("chmod", "+x", path))
	case !verb.Installed("worktree"):
		return problem(Warn, "the hook calls git-discern-worktree, which is not installed",
			"Install it, or take our line out of "+path+".", "")
	}
	return healthy("plain git worktree add runs setup")
}

// sharedHooks passes on what `worktree hook check` finds: hooks that are broken, and checkouts that run none.
func (e examination) sharedHooks() (problems checks) {
	if !verb.Installed("worktree") {
		return nil
	}
	data, err := e.askWorktreeVerb("hook", "check")
	if err != nil {
		return fromError(Warn, err)
	}
	for _, found := range data.Get("problems").Array() {
		problems = append(problems, Check{
			Status: Warn, State: found.Get("kind").Str, Detail: found.Get("detail").Str,
			Fix: found.Get("fix").Str, Command: found.Get("command").Str,
		})
	}
	return problems
}
