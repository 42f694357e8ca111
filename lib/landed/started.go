package landed

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/pullrequest"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// HasStarted tells a task whose work has landed from one that has done none, or has thrown its work away.
// To git all of them are merged. A task has started if its HEAD holds a commit that it made or came with,
// or a copy of the last of those. In a partial clone it may fetch what it compares.
func HasStarted(checkout project.Checkout, metadata task.Metadata) (bool, error) {
	repo := git.Client{Dir: checkout.GitDir, GitDir: checkout.GitDir}
	trail := Trail{Checkout: checkout, Metadata: metadata}
	if NeedsReflog(checkout, metadata) {
		reflogs, err := repo.Reflogs("HEAD")
		if err != nil {
			return false, err
		}
		trail.Reflog = reflogs["HEAD"]
	}
	if started, made := trail.read(); len(made) == 0 {
		return started, nil
	}
	commonDir, err := git.Line(repo.Read("rev-parse", "--path-format=absolute", "--git-common-dir"))
	if err != nil {
		return false, err
	}
	start := Starts(context.Background(), repo.Fetching(), commonDir, []Trail{trail})[0]
	return start.Started, start.Err
}

// NeedsReflog is false where the metadata alone tells whether a task has started.
func NeedsReflog(checkout project.Checkout, metadata task.Metadata) bool {
	if metadata.Started {
		return metadata.StartedWith != "" && metadata.StartedWith != checkout.Head
	}
	return metadata.CreatedFrom == nil || metadata.CreatedFrom.Commit != checkout.Head
}

// Trail is what a task has left to show that it has started.
type Trail struct {
	Checkout project.Checkout
	Metadata task.Metadata
	// Reflog is that of its HEAD. It may be left out unless NeedsReflog.
	Reflog []git.Move
}

// mostMade is how many of a task's last commits are looked for in its HEAD.
const mostMade = 50

// read gives the answer, or else the commits that the task made or came with, newest first, if history must decide.
func (t Trail) read() (started bool, made []string) {
	switch {
	case !NeedsReflog(t.Checkout, t.Metadata):
		return t.Metadata.Started, nil
	case len(t.Reflog) == 0:
		return t.Metadata.CreatedFrom != nil, nil
	}
	for _, move := range t.Reflog {
		if madeItsCommit(move) || t.Metadata.Started && move.Commit == t.Metadata.StartedWith {
			made = append(made, move.Commit)
		}
	}
	expired := t.Metadata.Started && !slices.Contains(made, t.Metadata.StartedWith)
	if expired || slices.Contains(made, t.Checkout.Head) || t.followsPullRequest() {
		return true, nil
	}
	return false, made[:min(len(made), mostMade)]
}

// followsPullRequest reports a task at the last known head of someone else's pull request, who may have rewritten it.
func (t Trail) followsPullRequest() bool {
	pr, _ := pullrequest.Read(t.Checkout)
	return pr != nil && pr.Source != nil && pr.Source.Commit == t.Checkout.Head
}

// Start is whether a task has started. Err says why that could not be ruled out.
type Start struct {
	Started bool
	Err     error
}

// Starts is HasStarted for a caller that has read the reflogs. It calls no git for a task that is at a commit
// that it made, twice for all the others, and then searches once in each HEAD that holds none of its task's commits.
func Starts(ctx context.Context, repo git.Client, commonDir string, trails []Trail) []Start {
	starts, made := make([]Start, len(trails)), make([][]string, len(trails))
	var doubtful []int
	var commits []string
	for i, trail := range trails {
		starts[i].Started, made[i] = trail.read()
		if len(made[i]) > 0 {
			doubtful, commits = append(doubtful, i), append(append(commits, trail.Checkout.Head), made[i]...)
		}
	}
	if len(doubtful) == 0 {
		return starts
	}
	g, err := ancestry.Read(ctx, repo, commits)
	if err != nil {
		for _, i := range doubtful {
			starts[i].Err = err
		}
		return starts
	}
	byHead := map[string][]int{}
	for _, i := range doubtful {
		head := trails[i].Checkout.Head
		history := g.Reach(head)
		starts[i].Started = slices.ContainsFunc(made[i], func(id string) bool { return history.Has(g.Number[id]) })
		if !starts[i].Started {
			byHead[head] = append(byHead[head], i)
		}
	}
	// A rebase or a reset after a squash leaves the task with only the copy.
	for head, tasks := range byHead {
		var last []string
		for _, i := range tasks {
			last = append(last, made[i][0])
		}
		search := Search{Git: repo, CommonDir: commonDir, Graph: g, Trunk: trunk.Trunk{Local: git.Ref{ID: head}}}
		for n, verdict := range search.Judge(ctx, last) {
			starts[tasks[n]] = Start{verdict.Copy != "", verdict.Err}
		}
	}
	return starts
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
