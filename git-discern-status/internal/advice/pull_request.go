package advice

import (
	"slices"
	"strconv"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/parent"
	"git-discern/lib/pullrequest"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// publish is for a task that is fit for a pull request, and of whose commit no forge has spoken.
func publish(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	pr, unpushed := c.Records.PullRequest, c.Unpushed()
	pushed := unpushed != nil && *unpushed == 0 && c.Divergence == ""
	// Without a gate there is no Proof to have, and without the gate verb no way to get one.
	canPublish := s.Installed.PR && (c.Proven() || !c.HasGate())
	commits, _ := c.Drift()
	switch {
	case pr != nil && pr.State == pullrequest.Merged && pushed:
		return mergedOtherwise(s, c)
	case pushed && pr != nil:
		return newHint("pull-request", syncCommand(s),
			"%s is pushed, but what is known of %s is about another commit.", subject(c), pullRequestName(pr))
	case pushed:
		return newHint("pull-request", syncCommand(s),
			"%s is pushed. Open its pull request, or wait for it to be merged.", subject(c))
	case c.Divergence != "" && (c.Divergence != snapshot.Rewritten || !canPublish):
		return compareWithRemote(c)
	case !canPublish:
		return newHint("push", gitIn(c, c.Push.PushArgs(c.Branch)...),
			"%s has %s for a pull request.", subject(c), text.Count(commits, "commit"))
	case c.AwaitsParent:
		return awaitParent(s, c)
	case pr != nil && pr.State == pullrequest.Open:
		return newHint("publish", publishCommand(c), "%s has changed since %s was updated.",
			subject(c), pullRequestName(pr))
	}
	return newHint("publish", publishCommand(c),
		"%s has %s for a pull request.", subject(c), text.Count(commits, "commit"))
}

// compareWithRemote is for a task and a remote branch of which only a person can tell which should give way.
func compareWithRemote(c *snapshot.Checkout) result.Hint {
	return newHint("diverged", gitIn(c, "log", "--oneline", "--left-right", "HEAD..."+c.Published.Name),
		"%s and %s have diverged. See what each has, then pull, or push with --force-with-lease.",
		subject(c), git.ShortName(c.Published.Name))
}

// awaitParent sends the user to the parent, whose own next action leads to its pull request.
func awaitParent(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	base := c.Parents().Base()
	command := gitCommand("discern", "status", base.ID)
	if s.Holder(base.Branch) == nil {
		command = ifInstalled(s.Installed.Worktree, gitCommand("discern", "start", "--from", base.ID))
	}
	return newHint("parent-unpublished", command,
		"%s is built on %s, which must be published first.", subject(c), base.ID)
}

// awaitReview is for a task whose pull request is at the commit that is checked out, and has met no objection.
func awaitReview(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	pr := c.Records.PullRequest
	isLandedBase := func(link parent.Link) bool { return link.State == parent.Landed && link.Branch == pr.Base }
	standing := "waits to be merged"
	switch {
	case slices.ContainsFunc(c.Parents(), isLandedBase) && s.Installed.PR && (c.Proven() || !c.HasGate()):
		return newHint("publish", publishCommand(c),
			"The pull request of %s still asks to be merged into %s, which has landed.", c.Name(), pr.Base)
	case pr.Draft:
		standing = "is a draft"
	case pr.Checks == pullrequest.ChecksRunning:
		standing = "waits for its checks"
	case pr.Review == pullrequest.ReviewRequired:
		standing = "waits for a review"
	case pr.Review == pullrequest.Approved:
		standing = "is approved, and can be merged"
	}
	return newHint("pull-request", syncCommand(s), "%s is in %s, which %s (as of %s).%s",
		subject(c), pullRequestName(pr), standing, text.Ago(pr.CheckedAt, s.Now), link(pr))
}

// answerForge is for a task whose pull request has failed its checks or its review, or has ended without landing it.
func answerForge(s *snapshot.Snapshot, row *assess.Row) result.Hint {
	c := row.Checkout
	pr := c.Records.PullRequest
	age := text.Ago(pr.CheckedAt, s.Now)
	switch {
	case row.State == assess.PRFailed:
		return newHint("pr-checks-failed", "", "%s failed the checks of %s (as of %s). See why, and commit a fix.%s",
			subject(c), pullRequestName(pr), age, link(pr))
	case row.State == assess.PRChanges:
		return newHint("changes-requested", "",
			"%s was asked for changes in %s (as of %s). Commit them, or ask for another review.%s",
			subject(c), pullRequestName(pr), age, link(pr))
	case pr.State == pullrequest.Merged:
		return mergedOtherwise(s, c)
	}
	return newHint("pr-closed", parkCommand(s, c),
		"%s is in %s, which was closed unmerged. Parking the task keeps its branch.", subject(c), pullRequestName(pr))
}

// mergedOtherwise does not take the forge's word that the task has landed, since a removal does not either.
func mergedOtherwise(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	pr := c.Records.PullRequest
	if c.History.Behind == 0 && (pr.Base == "" || pr.Base == s.Trunk.Name) {
		return newHint("pr-merged", gitCommand("fetch", s.Trunk.RemoteName),
			"%s is in %s, which was merged, but %s does not show that yet.",
			subject(c), pullRequestName(pr), s.Trunk.BaseName())
	}
	return newHint("pr-merged", parkCommand(s, c),
		"%s is in %s, which was merged, but %s lacks its changes as they are here: they were edited, reverted or "+
			"merged elsewhere. Parking the task keeps its branch.", subject(c), pullRequestName(pr), s.Trunk.BaseName())
}

// followReviewed is for a task that holds someone else's pull request.
func followReviewed(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	pr, diff := c.Records.PullRequest, ifInstalled(s.Installed.Worktree, gitIn(c, "discern", "diff"))
	if c.Source() == nil {
		return newHint("review", diff, "%s holds a stranger's code. Read it before you allow it to run with "+
			"git discern worktree setup --trust.", subject(c))
	}
	if pr.Commit != pr.Source.Commit {
		command := gitCommand("discern", "pr", "checkout", strconv.Itoa(pr.Number))
		return newHint("pr-checkout", ifInstalled(s.Installed.PR, command),
			"%s lacks the newest commits of %s.", subject(c), pullRequestName(pr))
	}
	return newHint("review", diff, "%s holds %s, for you to review.", subject(c), pullRequestName(pr))
}

func pullRequestName(pr *pullrequest.Record) string {
	return "pull request #" + strconv.Itoa(pr.Number)
}

// link ends a hint. No full stop follows it, which a terminal would take for a part of the address.
func link(pr *pullrequest.Record) string {
	if pr.URL == "" {
		return ""
	}
	return " " + pr.URL
}

func syncCommand(s *snapshot.Snapshot) string { return ifInstalled(s.Installed.PR, "git discern sync") }

func publishCommand(c *snapshot.Checkout) string {
	args := []string{"discern", "pr", "publish"}
	if !c.Current {
		args = append(args, c.ID())
	}
	if !c.Proven() {
		// Only a project without checks is advised to publish such a task.
		args = append(args, "--unproven")
	}
	return gitCommand(args...)
}

func parkCommand(s *snapshot.Snapshot, c *snapshot.Checkout) string {
	return ifInstalled(s.Installed.Worktree && !c.Locked && !c.Main, gitCommand("discern", "worktree", "park", c.ID()))
}
