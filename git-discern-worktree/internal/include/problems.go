package include

import (
	"fmt"
	"maps"
	"slices"

	"git-discern/lib/text"
)

// problem is the warning for one kind of path, with a place for the paths.
type problem string

const (
	isVirtualenv problem = "did not copy %s: a virtualenv would run the main checkout's code; " +
		"have a command in [repository].ensure make one"
	isRepository problem = "did not copy %s: it is a repository of its own; " +
		"have a command in [worktree.setup].steps clone it"
	outOfSight problem = "did not copy %s: it is inside another repository, or behind a link; " +
		"have a command in [worktree.setup].steps copy it"
	special         problem = "did not copy %s: it is a pipe, a socket or a device"
	unignoredInMain problem = "did not copy %s: the main checkout does not ignore it; commit it, or ignore it"
	committable     problem = "did not copy %s: this branch tracks it, or has a rule with ! for it, " +
		"so git would commit it"
	blocked         problem = "did not copy %s: this branch has a link, a file or a submodule in place of its folder"
	leadsToCheckout problem = "did not copy %s: the link leads into another checkout"
	dangling        problem = "the link %s leads to nothing in this worktree; " +
		"name its target in " + FileName + ", or have setup make it"
	mentionsMain problem = "copied %s with the main checkout's path in it, " +
		"so the task may use that checkout's files; use a relative path, or have setup make the file"
)

// problems gathers paths by what is wrong with them, so that a thousand files make one warning.
type problems map[problem][]string

func (p problems) add(kind problem, path string) { p[kind] = append(p[kind], path) }

func (p problems) report(warn func(string)) {
	for _, kind := range slices.Sorted(maps.Keys(p)) {
		slices.Sort(p[kind])
		warn(fmt.Sprintf(string(kind), text.List(slices.Compact(p[kind]), 5)))
	}
}
