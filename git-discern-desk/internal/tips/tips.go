// Package tips chooses the one tip that an opening of the desk shows.
package tips

import (
	"path/filepath"
	"slices"
	"time"

	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/lib/record"
	"git-discern/lib/verb"
)

// Tip teaches one verb.
type Tip struct {
	// ID is that verb's name in the logbook, with hyphens for spaces. Patterns tells from it whether the tip was taken.
	ID   string
	Text string
	// applies is nil for a tip that suits any fleet.
	applies func(*fleet.Fleet) bool
}

func some(wanted func(*fleet.Task) bool) func(*fleet.Fleet) bool {
	return func(f *fleet.Fleet) bool { return slices.ContainsFunc(f.Worktrees(), wanted) }
}

func installed(name string) func(*fleet.Fleet) bool {
	return func(*fleet.Fleet) bool { return verb.Installed(name) }
}

var all = []Tip{
	{"accept", "L lands the whole queue on one run of the gate.",
		func(f *fleet.Fleet) bool { return len(f.Queue) > 1 }},
	{"accept-grant", "g lets a task land whatever it proves next, without a review.",
		func(f *fleet.Fleet) bool {
			isGranted := some(func(t *fleet.Task) bool { return t.Authority.Source != "" })
			return !f.ByPullRequest && len(f.Worktrees()) > 1 && !isGranted(f)
		}},
	{"sync", "S asks the forge about every pull request, and finds what has merged.",
		func(f *fleet.Fleet) bool { return f.ByPullRequest }},
	{"update", "u brings the trunk into a task, so that conflicts come early and small.",
		some(func(t *fleet.Task) bool { return t.State == "behind" })},
	{"worktree-park", "p parks a task: its folder goes, and its branch and title stay.",
		func(f *fleet.Fleet) bool { return len(f.Worktrees()) >= 5 }},
	{"standards", "git discern standards shows each number beside its limit.",
		func(f *fleet.Fleet) bool { return f.HasStandards }},
	{"start", "f starts a task on top of this one, without waiting for it to land.",
		some(func(t *fleet.Task) bool { return t.Ahead != "0" })},
	{"dev", "d serves a task's app on a port of its own.", some((*fleet.Task).HasFolder)},
	{"improvement", "git discern improvement names the best next step for this setup.", installed("setup")},
	{"worktree-restore", "R brings a dropped task back, with its edits, for 30 days.", nil},
	{"await", "git discern await lets one agent wait for another's task.", installed("await")},
	{"patterns", "git discern patterns says where the time goes, from the logbook.", installed("patterns")},
}

type state struct {
	Version int `json:"schema_version"`
	// Baseline is the release under which the first tip was shown.
	Baseline string           `json:"baseline_version"`
	Tips     map[string]shown `json:"tips"`
}

type shown struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last_shown"`
}

const format record.Format[state] = 1

// Next chooses a tip, and notes under stateDir that it was shown.
func Next(stateDir string, f *fleet.Fleet, now time.Time) Tip {
	path := filepath.Join(stateDir, "desk", "tips.json")
	// Nothing rests on the record. One that is damaged begins again, and one that cannot be written repeats a tip.
	stored, _ := format.Read(path)
	if stored == nil || stored.Tips == nil {
		stored = &state{Version: format.Version(), Baseline: verb.Version, Tips: map[string]shown{}}
	}
	tip := choose(f, stored.Tips)
	stored.Tips[tip.ID] = shown{stored.Tips[tip.ID].Count + 1, now.UTC()}
	_ = format.Write(path, *stored)
	return tip
}

// choose takes the tip that was shown longest ago. Of those never shown it takes the first, and
// those that answer to the state of the fleet are written first.
func choose(f *fleet.Fleet, history map[string]shown) Tip {
	fitting := slices.DeleteFunc(slices.Clone(all), func(tip Tip) bool { return tip.applies != nil && !tip.applies(f) })
	return slices.MinFunc(fitting, func(a, b Tip) int { return history[a.ID].Last.Compare(history[b.ID].Last) })
}
