package history

import (
	"errors"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// merge makes the commit that `git merge --no-ff` would.
func (a *addition) merge() error {
	// As in git, what this hook stages does not get into the commit.
	if _, err := a.checkFiles(preMergeCommit, author{}); err != nil {
		return err
	}
	message := a.task.Message
	if message == "" {
		message = mergeMessage(a.task, a.options.Trunk.Name, a.settings)
	}
	message, err := a.editMessage(message, author{})
	if err != nil {
		return err
	}
	a.result.Commit, err = a.commit(a.result.Tree, message, author{}, a.base, a.task.Commit)
	return err
}

// squash makes the commit that `git merge --squash` and `git commit` would, in the name of the task's author.
func (a *addition) squash() error {
	commits := a.commitsToSquash()
	by := author{name: commits[0].author.name, email: commits[0].author.email}
	staged, err := a.checkFiles(preCommit, by)
	if err != nil {
		return err
	}
	if staged != a.result.Tree {
		a.result.Tree, a.result.SameFiles = staged, false
		if a.result.Changes, err = a.repo.TreeChanges("", a.start, staged, "--"); err != nil {
			return err
		}
	}
	var message string
	for i, draft := range squashMessages(a.task, commits) {
		if i > 0 {
			a.options.Progress("a hook refused the title of " + a.task.ID + "; trying its first commit's subject")
		}
		message, err = a.editMessage(draft, by)
		if _, refused := errors.AsType[*Refusal](err); !refused {
			break
		}
	}
	if err != nil {
		return err
	}
	a.result.Commit, err = a.commit(a.result.Tree, message, by, a.base)
	return err
}

// commitsToSquash lists the task's work, or its last merge if it consists of merges alone.
func (a *addition) commitsToSquash() []*commit {
	if commits := a.own.work(a.task.Commit, map[string]bool{}); len(commits) > 0 {
		return commits
	}
	return []*commit{a.own[a.task.Commit]}
}

// keepsMessage reports whether a squash would only repeat the message of the task's last commit.
func (a *addition) keepsMessage() bool {
	return squashMessages(a.task, a.commitsToSquash())[0] == a.own[a.task.Commit].message
}

// commit makes a commit for the trunk. The zero author is the user.
func (a *addition) commit(tree, message string, by author, parents ...string) (string, error) {
	client := a.repo
	// Signing keys and identities may be set for the trunk's checkout alone.
	if home := a.hooks.home; home != nil {
		client.Dir, client.GitDir = home.Path, ""
	}
	client.Env = slices.Concat(client.Env, by.environment())
	id, err := commitTree(client, tree, message, parents, a.settings.signFlag)
	if err != nil && a.ctx.Err() == nil && a.settings.signFlag != "" {
		return "", result.Errorf(result.ApplyFailed, "git cannot make a signed commit for %s: %w", a.task.ID, err).
			Hint("Unlock the signing key, or mend its settings. The task stays queued.",
				text.Command("git", "config", "--show-origin", "--get-regexp", `^(user|gpg)\.|gpgsign`))
	}
	return id, err
}

func commitTree(client git.Client, tree, message string, parents []string, signFlag string) (string, error) {
	client.Settings = slices.Concat(client.Settings, []string{"i18n.commitEncoding=UTF-8"})
	args := []string{"commit-tree", "-F", "-"}
	if signFlag != "" {
		args = append(args, signFlag)
	}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return git.Line(client.WriteFrom(message, append(args, tree)...))
}

// verifySignature checks what `git merge` does under merge.verifySignatures: the task's last commit.
func (a *addition) verifySignature() error {
	if !a.settings.verifySignatures {
		return nil
	}
	client := clientOf(a.options.Project, a.hooks.home).WithContext(a.ctx)
	if !a.settings.hasTrustLevel {
		// A merge asks for this much by default, and verify-commit for no trust at all.
		client.Settings = []string{"gpg.minTrustLevel=marginal"}
	}
	_, err := client.Read("verify-commit", a.task.Commit)
	if !git.AnsweredNo(err) {
		return err
	}
	return a.refuse(
		"ends in "+git.ShortID(a.task.Commit)+", which has no trusted signature, and merge.verifySignatures is set",
		saidBy(err), "Sign it with a key that git trusts.",
		a.resubmitAfter("commit", "--amend", "--no-edit", "--allow-empty", "--gpg-sign"))
}

// saidBy is what a git or a hook that failed had printed.
func saidBy(err error) string {
	if failure, ok := errors.AsType[*git.Error](err); ok && strings.HasPrefix(failure.Message, "git: exit status ") {
		return ""
	}
	return err.Error()
}
