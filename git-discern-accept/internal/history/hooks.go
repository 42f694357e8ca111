package history

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

const (
	preMergeCommit   = "pre-merge-commit"
	preCommit        = "pre-commit"
	prepareCommitMsg = "prepare-commit-msg"
	commitMsg        = "commit-msg"
	postMerge        = "post-merge"
	postCommit       = "post-commit"
)

// hooks runs git's hooks for commits that are made with plumbing.
type hooks struct {
	options  Options
	settings settings
	// home is where a person would run `git merge`. It is nil in a bare repository with no checkout of the trunk.
	home *project.Checkout
	// folder holds the hooks of home. It is empty until one is looked for.
	folder string
	// worktree is the temporary one in which hooks check files, and untrusted says that it has no secrets.
	worktree  string
	untrusted bool
}

// findHome returns the checkout that holds the trunk, or else the main one.
func findHome(p *project.Project, trunkName string) (*project.Checkout, error) {
	checkouts, err := p.Checkouts()
	if holder := project.Holder(checkouts, trunkName); holder != nil && holder.Linked() {
		return holder, nil
	}
	if len(checkouts) > 0 && checkouts[0].Main && checkouts[0].Linked() {
		return &checkouts[0], nil
	}
	return nil, err
}

func clientOf(p *project.Project, checkout *project.Checkout) git.Client {
	if checkout == nil {
		return p.Repo()
	}
	return git.Client{Dir: checkout.Path}
}

func hooksFolder(client git.Client) (string, error) {
	return git.Line(client.Read("rev-parse", "--path-format=absolute", "--git-path", "hooks"))
}

// installed picks the hooks that would do anything.
func (h *hooks) installed(names ...string) (found []string, err error) {
	if h.folder == "" {
		if h.folder, err = hooksFolder(clientOf(h.options.Project, h.home)); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		skipped := h.settings.noVerify && name != prepareCommitMsg
		if !skipped && (slices.Contains(h.settings.hookEvents, name) || hasHook(h.folder, name)) {
			found = append(found, name)
		}
	}
	return found, nil
}

func hasHook(folder, name string) bool {
	// Husky installs a stub for every hook, which runs the script of that name in the folder above, if there is one.
	if _, err := os.Stat(filepath.Join(folder, "h")); err == nil && filepath.Base(folder) == "_" {
		if _, err := os.Stat(filepath.Join(filepath.Dir(folder), name)); err != nil {
			return false
		}
	}
	info, err := os.Stat(filepath.Join(folder, name))
	return err == nil && info.Mode()&0o111 != 0
}

func runHook(client git.Client, progress func(string), name string, args ...string) error {
	client.Progress = progress
	// This is how git tells a hook that no editor will open.
	client.Env = slices.Concat(client.Env, []string{"GIT_EDITOR=:"})
	_, err := client.Write(append([]string{"hook", "run", "--ignore-missing", name, "--"}, args...)...)
	return err
}

// checkFiles runs a hook with HEAD at the base and the result staged, and returns the tree that is staged after it.
// Such hooks read, rewrite and stash files, so they get a worktree that is nobody's.
func (a *addition) checkFiles(name string, by author) (staged string, _ error) {
	if found, err := a.hooks.installed(name); len(found) == 0 {
		return a.result.Tree, err
	}
	path, err := a.hooks.worktreeFor(a.ctx, a.task)
	if err != nil {
		return "", err
	}
	client := git.Client{Dir: path}.WithContext(a.ctx)
	if _, err := client.Write("read-tree", "--reset", "-u", "--no-recurse-submodules", a.result.Tree); err != nil {
		return "", err
	}
	if _, err := client.Write("update-ref", "--no-deref", "HEAD", a.base); err != nil {
		return "", err
	}
	folder, err := hooksFolder(client)
	if err != nil {
		return "", err
	}
	hookClient := client
	hookClient.BaseEnv, hookClient.Env = task.HookEnviron(a.options.Project, path), by.environment()
	if !hasHook(folder, name) {
		// A relative core.hooksPath may lead to files that only the trunk's checkout has.
		hookClient.Settings = []string{"core.hooksPath=" + a.hooks.folder}
	}
	if err := runHook(hookClient, a.options.Progress, name); a.ctx.Err() != nil {
		return "", context.Cause(a.ctx)
	} else if err != nil {
		refusal := a.refuse("was refused by the "+name+" hook", saidBy(err),
			"Mend that in the task and commit. Then prove and submit it again.", a.resubmission())
		refusal.Failure.Hint("The hook ran in a new worktree. If it lacked a tool, add that to [worktree.setup].", "")
		return "", refusal
	}
	return git.Line(client.Write("write-tree"))
}

// worktreeFor keeps one worktree for all tasks. Once it has held someone else's files, every later base has them.
func (h *hooks) worktreeFor(ctx context.Context, t Task) (string, error) {
	if t.Untrusted && !h.untrusted {
		h.worktree, h.untrusted = "", true
	}
	if _, err := os.Stat(h.worktree); err == nil {
		return h.worktree, nil
	}
	path, err := h.options.Worktree(ctx, !h.untrusted)
	h.worktree = path
	return path, err
}

// editMessage puts a message through the hooks and the clean-up that git would.
func (a *addition) editMessage(message string, by author) (string, error) {
	names, err := a.hooks.installed(prepareCommitMsg, commitMsg)
	if err != nil {
		return "", err
	}
	if len(names) > 0 {
		if message, err = a.runMessageHooks(names, message, by); err != nil {
			return "", err
		}
	}
	switch a.settings.cleanup {
	case "verbatim":
	case "strip":
		message, err = a.repo.ReadFrom(message, "stripspace", "--strip-comments")
	default:
		message, err = a.repo.ReadFrom(message, "stripspace")
	}
	if err == nil && strings.TrimSpace(message) == "" {
		return "", a.refuseMessage("would land with an empty message", "")
	}
	return message, err
}

func (a *addition) refuseMessage(problem, said string) error {
	strategy := a.strategy
	if strategy == Rebase {
		strategy = Squash
	}
	commits := a.commitsToSquash()
	return a.refuse(problem, said, "Give it another, such as its last commit's subject.",
		a.acceptCommand("--strategy="+strategy, "--message="+commits[len(commits)-1].subject))
}

// runMessageHooks runs them in the trunk's checkout, which has the tools that they call.
func (a *addition) runMessageHooks(names []string, message string, by author) (string, error) {
	folder, err := newScratchFolder(a.options.Project)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	client := clientOf(a.options.Project, a.hooks.home).WithContext(a.ctx)
	if home := a.hooks.home; home != nil {
		client.BaseEnv = task.HookEnviron(a.options.Project, home.Path)
	}
	file, source := filepath.Join(folder, "COMMIT_EDITMSG"), "squash"
	if a.task.Message != "" {
		source = "message"
	}
	if a.result.How == Merge {
		file, source = filepath.Join(folder, "MERGE_MSG"), "merge"
		if client, err = a.showMerging(client, folder); err != nil {
			return "", err
		}
	}
	client.Env = slices.Concat(client.Env, by.environment())
	if err := os.WriteFile(file, []byte(paragraphs(message)), 0o666); err != nil {
		return "", err
	}
	for _, name := range names {
		args := []string{file}
		if name == prepareCommitMsg {
			args = append(args, source)
		}
		if err := runHook(client, a.options.Progress, name, args...); a.ctx.Err() != nil {
			return "", context.Cause(a.ctx)
		} else if err != nil {
			subject, _, _ := strings.Cut(message, "\n")
			return "", a.refuseMessage("would land with a message that the "+name+" hook refuses",
				"The subject was: "+subject+"\n"+saidBy(err))
		}
	}
	edited, err := os.ReadFile(file)
	return string(edited), err
}

// showMerging returns a client for which the trunk's checkout is in the middle of the merge, since hooks exempt
// a merge by MERGE_HEAD. That file goes into a git directory of our own. In the real one, the user's next
// commit would become the merge, if it came now or after a kill.
func (a *addition) showMerging(client git.Client, folder string) (git.Client, error) {
	home := a.hooks.home
	if home == nil {
		return client, nil
	}
	trunkRef := git.Heads + a.options.Trunk.Name
	for name, line := range map[string]string{
		"commondir": a.options.Project.CommonDir, "HEAD": "ref: " + trunkRef, "MERGE_HEAD": a.task.Commit,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(line+"\n"), 0o666); err != nil {
			return client, err
		}
	}
	if settings, err := os.ReadFile(filepath.Join(home.GitDir, "config.worktree")); err == nil {
		if err := os.WriteFile(filepath.Join(folder, "config.worktree"), settings, 0o666); err != nil {
			return client, err
		}
	}
	// Where refs are kept in a reftable, git does not read the file HEAD.
	if err := os.Mkdir(filepath.Join(folder, "reftable"), 0o777); err != nil {
		return client, err
	}
	client.GitDir, client.WorkTree = folder, home.Path
	client.Env = []string{"GIT_INDEX_FILE=" + filepath.Join(home.GitDir, "index")}
	_, err := client.Write("symbolic-ref", "HEAD", trunkRef)
	return client, err
}

// newScratchFolder has one name, so that the next landing clears what a kill has left. Landings take turns.
func newScratchFolder(p *project.Project) (string, error) {
	folder := filepath.Join(p.StateDir(), "committing")
	if err := os.RemoveAll(folder); err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o777)
}

// RunPostHooks runs the hooks that follow a merge and a commit, once, in the checkout that has moved with
// the trunk. The trunk was at from, and hows has the How of each task. A failure undoes nothing.
func RunPostHooks(
	ctx context.Context, p *project.Project, holder, from string, hows []string, progress func(string),
) error {
	client := git.Client{Dir: holder, BaseEnv: task.HookEnviron(p, holder)}.WithContext(ctx)
	// Hooks compare this with HEAD to see what has come in.
	if err := client.UpdateRefs(ctx, "", git.RefUpdate{Name: "ORIG_HEAD", New: from, Force: true}); err != nil {
		return err
	}
	squashed := "0"
	if slices.Contains(hows, Squash) {
		squashed = "1"
	}
	mergeErr := runHook(client, progress, postMerge, squashed)
	if !slices.ContainsFunc(hows, Rewrites) {
		return hookFailure(postMerge, mergeErr)
	}
	commitErr := runHook(client, progress, postCommit)
	return errors.Join(hookFailure(postMerge, mergeErr), hookFailure(postCommit, commitErr))
}

func hookFailure(name string, err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.TrimSpace("the " + name + " hook failed\n" + saidBy(err)))
}
