package main

import (
	"cmp"
	"errors"
	"slices"

	"git-discern/lib/adoption"
	"git-discern/lib/git"
)

// switchTo goes by where HEAD ends up, since a failing post-checkout hook fails a switch that worked.
func (r *run) switchTo(branch string, options ...string) error {
	_, err := r.project.Git.Write(slices.Concat([]string{"switch", "--quiet", "--no-guess", "--no-overwrite-ignore"}, options, []string{branch})...)
	if now, _ := git.Line(r.project.Git.Read("symbolic-ref", "--quiet", "HEAD")); err != nil && now == git.Heads+branch {
		r.Warn(err.Error())
		return nil
	}
	return err
}

// deleteBranch deletes the setup's branch only if it is still at head, and no checkout has it.
func (r *run) deleteBranch(head string) error {
	if refs, err := r.project.Git.Refs(git.Heads + adoption.Branch); err != nil || refs[git.Heads+adoption.Branch].ID != head {
		return cmp.Or(err, errors.New(adoption.Branch+" has moved, and stays"))
	}
	_, err := r.project.Git.Write("branch", "--quiet", "-D", adoption.Branch)
	return err
}
