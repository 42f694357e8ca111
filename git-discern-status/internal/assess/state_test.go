package assess

import (
	"errors"
	"slices"
	"testing"
	"time"

	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/proof"
	"git-discern/lib/task"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

type fact func(*snapshot.Checkout)

// checkoutWith starts from a clean task with one commit, in a project with a gate.
func checkoutWith(facts ...fact) *snapshot.Checkout {
	c := &snapshot.Checkout{
		Worktree: git.Worktree{Head: "abc", Branch: "agent/x"},
		Folder:   snapshot.Folder{State: snapshot.Directory},
		Settings: snapshot.Settings{Config: &config.Config{Jobs: []config.Job{{Name: "test"}}}},
		History:  history.Measurement{Counted: true, Ahead: 1, Own: 1},
		Proof:    proof.Inspection{Status: proof.Missing},
	}
	for _, apply := range facts {
		apply(c)
	}
	return c
}

func proven(c *snapshot.Checkout) {
	c.Proof = proof.Inspection{Status: proof.Honored, Record: &proof.Record{}}
}
func dirty(c *snapshot.Checkout)       { c.Changes.Files = []git.Change{{Path: "f"}} }
func behind(c *snapshot.Checkout)      { c.History.Behind = 1 }
func empty(c *snapshot.Checkout)       { c.History.Own = 0 }
func old(c *snapshot.Checkout)         { c.Activity.HeadMovedAt = now.Add(-snapshot.StaleAfter) }
func conflicting(c *snapshot.Checkout) { c.TrialMerge = &history.TrialMerge{} }
func missing(c *snapshot.Checkout)     { c.Folder.State = snapshot.Missing }

func ended(verb, outcome, head string) fact {
	return func(c *snapshot.Checkout) {
		last := logbook.Entry{Verb: verb, Outcome: outcome, Head: head, Extras: &logbook.Extras{}}
		c.Activity.Logged.LastAction = &last
	}
}

func running(verb string) fact {
	return func(c *snapshot.Checkout) { c.Activity.Running = &snapshot.Run{Verb: verb} }
}

func submitted(entry landing.Entry) fact {
	return func(c *snapshot.Checkout) { c.Landing.Queued = &entry }
}

func TestClassify(t *testing.T) {
	var (
		unreadable = func(c *snapshot.Checkout) { c.Changes.Err = errors.New("no") }
		notSetUp   = func(c *snapshot.Checkout) { c.Records.Setup = &task.Setup{Repair: &task.Repair{Kind: "retry"}} }
		busy       = func(c *snapshot.Checkout) { c.Records.BusyWith = "start" }
		merging    = func(c *snapshot.Checkout) { c.Stopped.Kind = "merge" }
		halfMerged = func(c *snapshot.Checkout) { c.Records.HalfUpdated = true }
		redRecord  = func(c *snapshot.Checkout) { c.GateFailure = &proof.Failure{} }
		generated  = func(c *snapshot.Checkout) { c.Changes.Generated = c.Changes.Files }
		granted    = func(c *snapshot.Checkout) { c.Landing.Authority = &landing.Authority{Source: "a grant"} }
		untried    = func(c *snapshot.Checkout) { c.TrialMerge = &history.TrialMerge{Err: errors.New("no")} }
	)
	for name, c := range map[string]struct {
		facts []fact
		want  State
	}{
		"committed work":                    {nil, NeedsChecks},
		"nothing of its own, though behind": {[]fact{empty, behind}, Empty},
		"behind":                            {[]fact{behind}, Behind},
		"edits outrank being behind":        {[]fact{behind, dirty}, Editing},
		"what setup made is no edit":        {[]fact{empty, dirty, generated}, Empty},
		"ready outranks behind":             {[]fact{proven, behind}, Ready},
		"a conflict outranks ready":         {[]fact{proven, behind, conflicting, granted}, Conflicting},
		"an untried merge is no conflict":   {[]fact{proven, behind, untried}, Ready},
		"granted":                           {[]fact{proven, granted}, Approved},
		"submitted":                         {[]fact{proven, submitted(landing.Entry{Head: "abc"})}, AwaitingOwner},
		"an older commit submitted": {
			[]fact{proven, submitted(landing.Entry{Head: "old", Reason: "x"})}, Ready,
		},
		"submitted, and set back": {
			[]fact{proven, submitted(landing.Entry{Head: "abc", Reason: "x"})}, LandFailed,
		},
		"submitted and granted": {
			[]fact{proven, submitted(landing.Entry{Head: "abc", AuthoritySource: landing.EffortGrant})}, Queued,
		},
		"a red gate":                    {[]fact{ended("done", logbook.Failed, "abc")}, ChecksFailed},
		"a red gate without a logbook":  {[]fact{redRecord}, ChecksFailed},
		"a red gate on an older commit": {[]fact{ended("done", logbook.Failed, "old")}, NeedsChecks},
		"a failed update":               {[]fact{ended("update", logbook.Failed, "abc")}, Failed},
		"a refusal":                     {[]fact{ended("done", logbook.Refused, "abc")}, Refused},
		"a refusal of consent":          {[]fact{proven, ended("accept", logbook.Refused, "abc")}, Ready},
		"a run outranks a failure":      {[]fact{redRecord, running("test")}, Checking},
		"stale":                         {[]fact{old, dirty}, Stale},
		"stale and proven":              {[]fact{old, proven}, StaleProven},
		"old, but empty":                {[]fact{old, empty}, Empty},
		"a stopped merge":               {[]fact{merging, dirty}, Stopped},
		"a killed update's merge":       {[]fact{merging, dirty, halfMerged}, Interrupted},
		"missing":                       {[]fact{missing, unreadable, proven}, Broken},
		"unreadable":                    {[]fact{unreadable}, Unreadable},
		"not set up":                    {[]fact{notSetUp, dirty}, SetupRetry},
		"being set up":                  {[]fact{notSetUp, busy, unreadable}, Running},
	} {
		if got := Classify(checkoutWith(c.facts...), now, true); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	if got := Classify(checkoutWith(proven, behind), now, false); got != Behind {
		t.Errorf("proven and behind, without accept to merge it: got %s", got)
	}
}

func TestSampleKeepsLiveWorkAndTheUsersOwnRow(t *testing.T) {
	own := checkoutWith(empty, func(c *snapshot.Checkout) { c.Current = true })
	s := &snapshot.Snapshot{Now: now, Config: config.Default(), Fleet: true, Focus: own}
	s.Checkouts = []*snapshot.Checkout{
		own, checkoutWith(behind), checkoutWith(old), checkoutWith(old), checkoutWith(dirty), checkoutWith(missing),
	}
	for size, want := range map[int][]State{
		6: {Broken, Stale, Stale, Editing, Behind, Empty},
		4: {Broken, Stale, Editing, Empty},
		3: {Broken, Editing, Empty},
	} {
		var got []State
		for _, row := range Assess(s).Sample(size) {
			got = append(got, row.State)
		}
		if !slices.Equal(got, want) {
			t.Errorf("a sample of %d is %v, want %v", size, got, want)
		}
	}
}

func TestRivals(t *testing.T) {
	for name, c := range map[string]struct {
		commits     [][]int
		uncommitted int
		want        []int
	}{
		"unrelated tasks":        {[][]int{nil, nil}, -1, []int{0, 1}},
		"a stack":                {[][]int{{3}, {1, 2, 3}, {2, 3}}, -1, []int{1}},
		"the same commits":       {[][]int{{1}, {1}, nil}, -1, []int{0, 2}},
		"a fork":                 {[][]int{{3}, {1, 3}, {2, 3}}, -1, []int{1, 2}},
		"an edit below a stack":  {[][]int{{2}, {1, 2}}, 0, []int{0, 1}},
		"an edit on top of both": {[][]int{{1}, {1}}, 1, []int{1}},
	} {
		var edits []edit
		for place := range c.commits {
			edits = append(edits, edit{place, place == c.uncommitted})
		}
		if got := rivals(edits, func(place int) []int { return c.commits[place] }); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
