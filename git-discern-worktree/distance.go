package main

import (
	"git-discern/git-discern-worktree/internal/distance"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (c commands) declareTrunk() {
	var path string
	command := c.query(c.Command("trunk", "Show how far a checkout and the local trunk are behind the remote trunk."),
		func(call *verb.Call) (verb.Report, error) { return trunkDistance(call, path) })
	command.Arg("path", "A path in the checkout to ask about. The default is this one.").StringVar(&path)
}

func trunkDistance(call *verb.Call, path string) (verb.Report, error) {
	call.OnlyLooks()
	p, err := call.Open(path)
	if err != nil {
		return verb.Report{}, err
	}
	if path != "" {
		if caller, err := project.Open(""); err == nil && caller.CommonDir != p.CommonDir {
			return verb.Report{}, result.Errorf(result.UnknownTarget, "%s is in another repository", path).
				Hint("Ask there.", text.Command("git", "-C", p.Git.Dir, "discern", "worktree", "trunk"))
		}
	}
	return distance.Report(p)
}
