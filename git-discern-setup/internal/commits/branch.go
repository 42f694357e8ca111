package commits

import (
	"errors"
	"slices"

	"git-discern/lib/git"
)

// Switch goes by where HEAD ends up, since a failing post-checkout hook fails a switch that worked.
func (w Writer) Switch(branch string, options ...string) error {
	command := []string{"switch", "--quiet", "--no-guess", "--no-overwrite-ignore"}
	_, err := w.Git.Write(slices.Concat(command, options, []string{branch})...)
	if err == nil {
		return nil
	}
	if now, _ := git.Line(w.Git.Read("symbolic-ref", "--quiet", "HEAD")); now != git.Heads+branch {
		return err
	}
	w.Warn(err.Error())
	return nil
}

// DeleteBranch deletes a branch only if it is still at head, and no checkout has it.
func (w Writer) DeleteBranch(branch, head string) error {
	refs, err := w.Git.Refs(git.Heads + branch)
	if err != nil {
		return err
	}
	if refs[git.Heads+branch].ID != head {
		return errors.New(branch + " has moved, and stays")
	}
	_, err = w.Git.Write("branch", "--quiet", "-D", branch)
	return err
}
