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
	if metadata.Started {
		return true, nil
	}
	output, err := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}.Read("log", "--walk-reflogs",
		"--ignore-missing", "--no-show-signature", "--encoding=none", "-z", "--format=%gs%n%B", "HEAD", "--")
	reflog := git.Records(output)
	if len(reflog) == 0 {
		return metadata.CreatedFrom != nil && metadata.CreatedFrom.Commit != checkout.Head, err
	}
	return slices.ContainsFunc(reflog, madeItsCommit), err
}

// madeItsCommit judges a reflog's subject, followed by the message of the commit that it led to.
// Git's own words in the subject vary with its version, the language and GIT_REFLOG_ACTION. But
// whatever makes a commit ends the subject with that commit's first line, and nothing else does.
func madeItsCommit(entry string) bool {
	subject, message, _ := strings.Cut(entry, "\n")
	firstLine, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	// A reflog keeps one space for each run of them.
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return firstLine != "" && strings.HasSuffix(squeeze(subject), ": "+squeeze(firstLine))
}
