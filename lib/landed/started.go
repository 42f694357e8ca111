package landed

import (
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
)

// HasStarted tells a task whose work has landed from one that has done none. To
// git both are merged, and the second may also have followed the trunk.
func HasStarted(checkout project.Checkout, metadata task.Metadata) (bool, error) {
	if !NeedsReflog(checkout, metadata) {
		return metadata.Started, nil
	}
	reflogs, err := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}.Reflogs("HEAD")
	return StartedBy(reflogs["HEAD"], checkout, metadata), err
}

// NeedsReflog is false where the metadata alone tells whether a task has started.
func NeedsReflog(checkout project.Checkout, metadata task.Metadata) bool {
	return !metadata.Started && (metadata.CreatedFrom == nil || metadata.CreatedFrom.Commit != checkout.Head)
}

// StartedBy is HasStarted for a caller that has read the reflog, if that is needed.
func StartedBy(reflog []git.Move, checkout project.Checkout, metadata task.Metadata) bool {
	switch {
	case !NeedsReflog(checkout, metadata):
		return metadata.Started
	case len(reflog) == 0:
		return metadata.CreatedFrom != nil
	}
	return slices.ContainsFunc(reflog, madeItsCommit)
}

// madeItsCommit judges by the message of the commit that a move led to. Git's own words in the move's
// subject vary with its version, the language and GIT_REFLOG_ACTION. But whatever makes a commit ends
// the subject with that commit's first line, and nothing else does.
func madeItsCommit(move git.Move) bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(move.Message), "\n")
	// A reflog keeps one space for each run of them.
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return firstLine != "" && strings.HasSuffix(squeeze(move.Subject), ": "+squeeze(firstLine))
}
