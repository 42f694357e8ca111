package advice

import (
	"strings"
	"testing"

	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
)

type fact func(*snapshot.Snapshot, *snapshot.Checkout)

// newFleet is a project with a gate and every verb, seen from its main checkout.
func newFleet() *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		Config: config.Default(), Fleet: true, FromMain: true,
		Installed: snapshot.Installed{Worktree: true, Gate: true, Accept: true},
	}
	s.Config.Jobs = []config.Job{{Name: "test"}}
	s.Trunk.Name, s.Trunk.Base = "main", git.Ref{Name: "refs/heads/main", ID: "tip"}
	main := addTask(s, "main", empty)
	main.Main, main.Current, s.Focus, s.Trunk.Holder = true, true, main, main
	return s
}

// addTask adds a clean task with one commit, which changes the file f.
func addTask(s *snapshot.Snapshot, id string, facts ...fact) *snapshot.Checkout {
	c := &snapshot.Checkout{
		Worktree: git.Worktree{Path: "/" + id, Head: "abc", Branch: id}, GitDir: id, TaskBranch: id,
		Push:     trunk.PushTarget{Remote: "fork", Branch: id},
		Folder:   snapshot.Folder{State: snapshot.Directory},
		Settings: snapshot.Settings{Config: s.Config},
		History:  history.Measurement{Counted: true, Ahead: 1, Own: 1, Files: git.Diff{Changed: []string{"f"}}},
		Proof:    proof.Inspection{Status: proof.Missing},
	}
	c.Settings.Identity.ID, c.Settings.Identity.Branch = id, "agent/"+id
	for _, apply := range facts {
		apply(s, c)
	}
	s.Checkouts = append(s.Checkouts, c)
	return c
}

func empty(_ *snapshot.Snapshot, c *snapshot.Checkout)  { c.History.Own = 0 }
func behind(_ *snapshot.Snapshot, c *snapshot.Checkout) { c.History.Behind = 1 }
func gone(_ *snapshot.Snapshot, c *snapshot.Checkout)   { c.Folder.State = snapshot.Missing }

func proven(_ *snapshot.Snapshot, c *snapshot.Checkout) {
	c.Proof = proof.Inspection{Status: proof.Honored, Record: &proof.Record{}}
}

func red(_ *snapshot.Snapshot, c *snapshot.Checkout) {
	c.GateFailure = &proof.Failure{Failed: []string{"test"}, Handle: "R1"}
}

func conflicting(_ *snapshot.Snapshot, c *snapshot.Checkout) {
	c.History.Behind, c.TrialMerge = 1, &history.TrialMerge{Conflicts: []string{"f"}}
}

func granted(_ *snapshot.Snapshot, c *snapshot.Checkout) {
	c.Landing.Authority = &landing.Authority{Source: landing.EffortGrant}
}

// movedOn follows submitted.
func movedOn(s *snapshot.Snapshot, c *snapshot.Checkout) {
	c.Landing.Queued.Head, c.Landing.Queued.Reason = "old", "Its branch has moved on."
	s.Landings.Queue[len(s.Landings.Queue)-1] = *c.Landing.Queued
}

func submitted(s *snapshot.Snapshot, c *snapshot.Checkout) {
	entry := landing.Entry{Effort: c.ID(), Head: c.Head}
	entry.Checkout.GitDir = c.GitDir
	c.Landing.Queued, s.Landings.Queue = &entry, append(s.Landings.Queue, entry)
}

// dirty has the remedy that observe gives the focus. Another checkout has none.
func dirty(remedyID string) fact {
	return func(_ *snapshot.Snapshot, c *snapshot.Checkout) {
		c.Changes.Files = []git.Change{{Path: "f"}}
		if remedyID != "" {
			c.Changes.Remedy = result.Hint{ID: remedyID, Text: "Do so.", Command: "remedy"}
		}
	}
}

func TestNextActionInATask(t *testing.T) {
	var (
		pullRequest = func(s *snapshot.Snapshot, _ *snapshot.Checkout) {
			s.Config.Repository.Landing = config.LandPullRequest
		}
		alone    = func(s *snapshot.Snapshot, _ *snapshot.Checkout) { s.Installed = snapshot.Installed{} }
		logsGone = func(_ *snapshot.Snapshot, c *snapshot.Checkout) { c.GateFailure.Handle = "" }
		killed   = func(_ *snapshot.Snapshot, c *snapshot.Checkout) { c.Records.HalfUpdated = true }
		squashed = func(_ *snapshot.Snapshot, c *snapshot.Checkout) { c.History.Copy = "def" }
		locked   = func(_ *snapshot.Snapshot, c *snapshot.Checkout) { c.Locked = true }
		detached = func(s *snapshot.Snapshot, c *snapshot.Checkout) {
			c.Branch, s.Refs = "", map[string]git.Ref{"refs/heads/agent/x": {ID: "taken"}}
		}
	)
	for _, c := range []struct {
		facts       []fact
		id, command string
	}{
		{[]fact{empty}, "no-work", ""},
		{[]fact{dirty("commit"), behind}, "commit", "remedy"},
		{[]fact{dirty("ignore-generated")}, "ignore-generated", "remedy"},
		{[]fact{dirty("commit"), killed}, "update-interrupted", "git discern update"},
		{[]fact{detached}, "detached", "git switch --create agent/x-2"},
		{[]fact{behind}, "update", "git discern update"},
		{[]fact{conflicting}, "resolve-trunk-conflict", "git merge --ff refs/heads/main"},
		{nil, "done", "git discern done"},
		{[]fact{red, behind}, "gate-red", "git discern progress R1"},
		{[]fact{red, logsGone}, "gate-red", "git discern done --rerun"},
		{[]fact{proven, behind}, "accept", "git discern accept queue"},
		{[]fact{proven, granted}, "accept", "git discern accept"},
		{[]fact{proven, submitted}, "awaiting-owner", "git discern accept x"},
		{[]fact{proven, granted, submitted, conflicting}, "resolve-trunk-conflict", "git merge --ff refs/heads/main"},
		{[]fact{proven, pullRequest}, "push", "git push --set-upstream fork HEAD"},
		{[]fact{proven, pullRequest, behind}, "update", "git discern update"},
		{[]fact{squashed, red, behind}, "landed", "git discern worktree drop x"},
		{[]fact{squashed, dirty("commit")}, "commit", "remedy"},
		{[]fact{squashed, locked}, "landed", "git worktree unlock /x"},
		{[]fact{alone}, "review", "git log --patch refs/heads/main..refs/heads/x"},
	} {
		s := newFleet()
		s.Focus.Current, s.Fleet, s.FromMain = false, false, false
		s.Focus = addTask(s, "x", c.facts...)
		s.Focus.Current = true
		if got := For(s, assess.Assess(s)).Next; got.ID != c.id || got.Command != c.command {
			t.Errorf("got %+v, want %s: %s", got, c.id, c.command)
		}
	}
}

func TestNextActionInTheMainCheckout(t *testing.T) {
	mainDirty := func(s *snapshot.Snapshot, _ *snapshot.Checkout) { dirty("commit")(s, s.Focus) }
	for _, c := range []struct {
		a, b        []fact
		id, command string
		// never is in no hint's command.
		never string
	}{
		{[]fact{empty}, []fact{dirty("")}, "start-task", "git discern start", "commit"},
		{[]fact{empty}, nil, "done", "git -C /b discern done", "accept"},
		{nil, []fact{proven}, "land-unsubmitted", "git discern accept b", "queue"},
		{[]fact{proven}, []fact{proven, submitted}, "land-review", "git discern accept b", "queue"},
		{[]fact{proven, submitted}, []fact{red}, "gate-red", "git -C /b discern progress R1", "start"},
		{
			[]fact{proven, submitted, conflicting}, []fact{proven, submitted},
			"resolve-trunk-conflict", "git -C /a merge --ff refs/heads/main", "accept a",
		},
		{[]fact{gone}, []fact{proven}, "land-unsubmitted", "git discern accept b", "start"},
		{[]fact{empty}, []fact{submitted, movedOn}, "done", "git -C /b discern done", "accept b"},
		{[]fact{empty}, []fact{proven, submitted, movedOn}, "accept", "git -C /b discern accept queue", "accept b"},
		{[]fact{gone}, []fact{empty}, "worktree-lost", "", "start"},
		{[]fact{proven, submitted, mainDirty}, []fact{empty}, "trunk-checkout-dirty", "git status", "accept"},
	} {
		s := newFleet()
		addTask(s, "a", c.a...)
		addTask(s, "b", c.b...)
		advised := For(s, assess.Assess(s))
		if got := advised.Next; got.ID != c.id || got.Command != c.command {
			t.Errorf("got %+v, want %s: %s", got, c.id, c.command)
		}
		for _, hint := range advised.Hints() {
			if strings.Contains(hint.Command, c.never) {
				t.Errorf("beside %s there is %+v", c.id, hint)
			}
		}
	}
}
