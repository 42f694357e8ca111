package advice

import (
	"cmp"
	"strconv"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/logbook"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// ForRow is the next action of one checkout. Its Text is never empty, though its Command may be.
func ForRow(s *snapshot.Snapshot, row *assess.Row) result.Hint {
	c := row.Checkout
	switch {
	case row.State.Group() == assess.Working && row.State != assess.Editing:
		return await(s, c)
	case c.Landing.Interrupted:
		return finishLanding(s)
	case c.Records.HalfRemoved:
		return finishRemoval(s, []string{c.ID()})
	case c.Records.HalfStarted:
		return undoStart(s, []string{c.Name()})
	case c.Folder.Gone():
		return lookForFolder(s, c)
	case row.State.Is(assess.Broken, assess.Unreadable) || c.NeedsSetup():
		return repair(s, c)
	case c.Records.HalfUpdated:
		return newHint("update-interrupted", ifInstalled(s.Installed.Worktree, gitIn(c, "discern", "update")),
			"The update of %s was interrupted, and may have left half a merge. Run it again before any commit.",
			c.Name())
	case row.State == assess.Stopped:
		return resumeGit(c)
	case row.State == assess.Landed:
		return clearLanded(s, c)
	case row.State.Is(assess.PRFailed, assess.PRChanges, assess.PRClosed):
		return answerForge(s, row)
	case row.State == assess.ChecksFailed && !editedSinceFailure(c):
		return showFailure(s, c)
	case c.Main && !row.State.CanLand():
		return forMain(s)
	}
	return advance(s, c)
}

// subject begins a sentence about a checkout.
func subject(c *snapshot.Checkout) string {
	switch {
	case !c.Current:
		return c.Name()
	case c.Main:
		return "This checkout"
	}
	return "This task"
}

func await(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	if run := c.Activity.GateRun; c.GateRunning() {
		where := "in " + c.Name()
		if c.Current {
			where = "here"
		}
		return newHint("operation-running",
			ifInstalled(s.Installed.Gate, gitCommand("discern", "progress", run.Handle)),
			"git discern %s is under way %s: %s.", run.Verb, where, run.Latest)
	}
	switch run := c.Activity.Running; {
	case c.Records.BusyWith != "":
		return newHint("running", "", "%s is being set up. Wait for that.", subject(c))
	case run == nil || run.Verb == "accept":
		return newHint("being-landed", "", "%s is being landed.", subject(c))
	default:
		return newHint("running", "", "%s is busy with git discern %s. Wait for that.", subject(c), run.Verb)
	}
}

// resumeGit is for a checkout with conflicts, or in which a git command has stopped halfway.
func resumeGit(c *snapshot.Checkout) result.Hint {
	const id = "operation-in-progress"
	conflicts := text.Count(c.Unmerged(), "conflict")
	switch kind := c.Stopped.Kind; {
	case kind == "":
		return newHint(id, gitIn(c, "status"), "%s has %s to resolve.", subject(c), conflicts)
	case c.Unmerged() > 0:
		return newHint(id, gitIn(c, "status"),
			"%s has %s to resolve before its git %s can go on.", subject(c), conflicts, kind)
	case kind == "bisect":
		return newHint(id, gitIn(c, "bisect", "reset"), "%s is in a git bisect. End it when you are done.", subject(c))
	case kind != "merge" && kind != "rebase" && !c.Dirty() || kind == "rebase" && c.Dirty():
		// --continue fails on a pick that has become empty, and on edits that are not staged. Git knows the way on.
		return newHint(id, gitIn(c, "status"), "%s is in the middle of a git %s. See how to go on.", subject(c), kind)
	default:
		return newHint(id, gitIn(c, kind, "--continue"), "%s is in the middle of a git %s.", subject(c), kind)
	}
}

// editedSinceFailure reports uncommitted work that the failed checks have not seen.
func editedSinceFailure(c *snapshot.Checkout) bool {
	setback := assess.Setback(c)
	if !c.Dirty() || setback == nil {
		return c.Dirty()
	}
	return setback.Clean != logbook.No || c.Changes.EditedAt.After(setback.At)
}

func showFailure(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	what, handle := "the gate", ""
	again := []string{"discern", "done", "--rerun"}
	if failure := c.GateFailure; failure != nil && !c.Dirty() {
		what, handle = s.Request.List(failure.Failed), failure.Handle
	} else if setback := assess.Setback(c); setback != nil {
		what, again = "git discern "+setback.Verb, []string{"discern", setback.Verb}
		if run := c.Activity.GateRun; run != nil && run.Verb == setback.Verb && run.State == operation.Failed {
			handle = run.Handle
		}
	}
	command := gitIn(c, "discern", "progress", handle)
	if handle == "" {
		command = gitIn(c, again...)
	}
	return newHint("gate-red", ifInstalled(s.Installed.Gate, command),
		"%s failed %s. See why, and commit a fix.", subject(c), what)
}

func forMain(s *snapshot.Snapshot) result.Hint {
	if hint := provideTrunk(s); hint.Text != "" {
		return hint
	}
	return startTask(s)
}

func startTask(s *snapshot.Snapshot) result.Hint {
	if s.Config.WorktreesOff {
		return newHint("work-here", ifInstalled(s.Installed.Gate && s.Config.HasChecks(), "git discern done"),
			"This project works without worktrees. Commit your change here, and then run its checks.")
	}
	command := "git discern start"
	if free := s.FreeWorktree; !s.Installed.Worktree {
		command = gitCommand("worktree", "add", "--no-track", "-b", free.Branch, free.Path, s.Trunk.Base.Name)
	}
	return newHint("start-task", command, "Give each new task a worktree of its own.")
}

// advance takes a sound task one step along: a branch, a commit, the trunk's changes, the gate, and landing.
func advance(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	h := &c.History
	_, behind := c.Drift()
	// Accept merges a proven task with the trunk itself.
	mustCatchUp := behind > 0 && (!c.Proven() || !h.HasWork() || !s.CanAccept())
	base := c.Parents().Base()
	conflicts := c.ConflictsWithTrunk() || endedInConflict(c)
	if base != nil {
		// Until it lands, it is for the parent to bring the trunk in.
		conflicts = c.ConflictsWithTrunk() && c.Proven() && s.CanAccept()
	}
	switch {
	case c.Branch == "" && (c.HasEdits() || h.Own > 0) && c.Settings.Err == nil:
		return attachHead(s, c)
	case c.Dirty():
		return commit(c)
	case !h.Counted:
		return newHint("drift-unknown", "", "%s cannot be compared with the trunk.", subject(c))
	case c.UnderReview():
		return followReviewed(s, c)
	case c.NeedsUpdate() && c.Submission() == nil || mustCatchUp && base != nil:
		return updateFromOthers(s, c)
	case h.Behind > 0 && conflicts:
		return mergeByHand(s, c)
	case mustCatchUp:
		return newHint("update", catchUpCommand(s, c), "Bring in the %s that %s has gained%s.",
			text.Count(h.Behind, "commit"), s.Trunk.BaseName(), forOther(c))
	case !h.HasWork():
		return newHint("no-work", "", "%s has no work that the trunk lacks. Make a change, and commit it.", subject(c))
	case !c.HasOwnWork() && !c.Proven() && base != nil:
		return newHint("no-work", "", "%s has no work of its own on top of %s.", subject(c), base.ID)
	case c.CurrentPullRequest() != nil && s.LandsByPullRequest():
		return awaitReview(s, c)
	case !c.Proven() && c.Settings.Config != nil && checks.Refusal(c.Settings.Config) != nil:
		return mendConfig(c.Settings.Config)
	case awaitsAnswers(c):
		return newHint("checkpoints-open", gitIn(c, "discern", "checkpoints"),
			"%s has a checkpoint to answer before the gate runs.", subject(c))
	case !c.Proven() && c.HasGate() && s.Installed.Gate && c.Records.Metadata.Untrusted:
		return newHint("done", gitIn(c, "discern", "done"),
			"%s has work without Proof. Some of it is not trusted, so read that before the gate runs it.", subject(c))
	case !c.Proven() && c.HasGate() && s.Installed.Gate:
		return newHint("done", gitIn(c, "discern", "done"), "%s has work without Proof. Run the gate.", subject(c))
	case s.LandsByPullRequest():
		return publish(s, c)
	case c.Proven() && s.CanAccept():
		return land(s, c)
	}
	return newHint("review", gitCommand("log", "--patch", s.Trunk.Base.Name+".."+git.Heads+c.Branch),
		"%s has %s to review before landing.", subject(c), text.Count(h.Own, "commit"))
}

// forOther ends an order that concerns a checkout in which the user does not stand.
func forOther(c *snapshot.Checkout) string {
	if c.Current {
		return ""
	}
	return ", for " + c.Name()
}

func attachHead(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	wanted := c.Settings.Identity.Branch
	branch := wanted
	for n := 2; s.HasBranch(branch); n++ {
		branch = wanted + "-" + strconv.Itoa(n)
	}
	return newHint("detached", gitIn(c, "switch", "--create", branch), "HEAD is detached. Put this work on a branch%s.",
		forOther(c))
}

func commit(c *snapshot.Checkout) result.Hint {
	files := text.Count(len(c.Changes.Files), "changed file")
	switch remedy := c.Changes.Remedy; remedy.ID {
	case "":
		// Only whoever works there knows whether it is ready.
		return newHint("uncommitted", gitIn(c, "status"), "%s has %s, not yet committed.", subject(c), files)
	case "commit":
		return newHint("commit", remedy.Command, "Commit the %s when the work is ready.", files)
	default:
		return remedy
	}
}

// endedInConflict goes by how the last update or landing ended, which tells where no merge was tried.
func endedInConflict(c *snapshot.Checkout) bool {
	setback := assess.Setback(c)
	return setback != nil && setback.Error == string(result.Conflict)
}

// mergeByHand names git's own merge, since update takes a conflict back and leaves nothing to resolve.
func mergeByHand(s *snapshot.Snapshot, c *snapshot.Checkout) result.Hint {
	where := ""
	if c.ConflictsWithTrunk() {
		where = " in " + s.Request.List(c.TrialMerge.Conflicts)
	}
	base := cmp.Or(s.Trunk.BaseOperand, s.Trunk.Base.Name)
	return newHint("resolve-trunk-conflict", gitIn(c, "merge", "--ff", base),
		"%s conflicts with %s%s. Merge by hand, resolve the conflicts and commit.",
		subject(c), s.Trunk.BaseName(), where)
}

func catchUpCommand(s *snapshot.Snapshot, c *snapshot.Checkout) string {
	if !s.Installed.Worktree {
		return gitIn(c, "merge", "--ff", "--no-overwrite-ignore", s.Trunk.Base.Name)
	}
	return gitIn(c, "discern", "update")
}

func awaitsAnswers(c *snapshot.Checkout) bool {
	setback := assess.Setback(c)
	return setback != nil && setback.Verb == "done" && setback.Error == string(result.AwaitingDeclaration)
}
