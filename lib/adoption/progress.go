// Package adoption says how far a project's setup has come, and whether the text
// that we keep in its AGENTS.md is current. It calls git only while a setup has its branch.
package adoption

import (
	"path/filepath"

	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Branch holds a setup until it lands.
const Branch = logbook.SetupBranch

// The phases of a setup.
const (
	NotStarted = "not_started"
	InProgress = "in_progress"
	Done       = "done"
)

// The IDs of the hints.
const (
	unfinished = "setup-unfinished"
	unproven   = "setup-unproven"
)

// Progress is how far setup has come, as one checkout sees it.
type Progress struct {
	Phase string
	// Next is empty if nothing is left to do.
	Next result.Hint
	// Proven is true if HEAD passed the gate, and the probe unless worktrees are off, and so can land.
	Proven bool
}

// Inspect needs to know whether Branch exists, whether the project's checkout is
// clean, where the main one is, and the trunk's remote.
func Inspect(p *project.Project, begun, clean bool, mainPath, remote string) Progress {
	c := p.Config
	next := func(phase, id, sentence string, words ...string) Progress {
		if !p.Here.Main && mainPath != "" {
			words = append([]string{"-C", mainPath}, words...)
		}
		return Progress{Phase: phase, Next: result.Hint{ID: id, Text: sentence,
			Command: text.Command(append([]string{"git"}, words...)...)}}
	}
	onBranch := p.Here.Main && p.Here.Branch == Branch
	open := c.Path == "" || c.Meta.Unfinished || c.Meta.Unproven
	switch {
	case onBranch && c.Path == "":
		return next(InProgress, unfinished, "Setup has its branch, but no discern.toml yet.", "discern", "setup",
			"begin")
	case onBranch && c.Meta.Unproven:
		return next(InProgress, unproven, "Setup was marked complete without proof, and cannot land so. Prove it.",
			"discern", "setup", "done")
	case onBranch && !isProven(p.Here, clean):
		return next(InProgress, unfinished, "To finish setup, review discern.toml, commit any edits, and prove it.",
			"discern", "setup", "done")
	case onBranch:
		ready := next(InProgress, unfinished, "Setup is proven. If the owner agrees with it, land it.", "discern",
			"setup", "accept")
		if c.Repository.Landing == config.LandPullRequest {
			ready = Progress{Phase: InProgress, Next: readReview(p, remote).adviceOnBranch()}
		}
		ready.Proven = true
		return ready
	case begun && open && !p.Here.Main:
		return next(InProgress, unfinished, "Setup is under way in the main checkout.", "discern", "setup")
	case begun && open:
		return Progress{Phase: InProgress, Next: readReview(p, remote).adviceElsewhere(p.Here.Branch)}
	case c.Meta.Unfinished:
		return next(InProgress, unfinished, "discern.toml says that setup is unfinished. Take it up again.", "discern",
			"setup", "begin")
	case c.Meta.Unproven:
		return next(Done, unproven, "Nothing has proven that this project runs in a worktree. Take setup up again.",
			"discern", "setup", "begin")
	case c.Path == "":
		return next(NotStarted, "setup-begin", "Have a discern.toml written from what the repository shows.",
			"discern", "setup", "begin")
	}
	return Progress{Phase: Done}
}

// probed is the commit on which `setup done` last passed. Proof alone would not
// do: `done` gives that without a probe.
type probed struct {
	Version int    `json:"version"`
	Head    string `json:"head"`
}

const probedFormat record.Format[probed] = 1

func probedPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "setup-probe.json")
}

// RecordProbe notes that a commit passed in a worktree.
func RecordProbe(checkout project.Checkout, head string) error {
	return probedFormat.Write(probedPath(checkout), probed{probedFormat.Version(), head})
}

// ForgetProbe is for a setup that has landed, or is to be proven anew.
func ForgetProbe(checkout project.Checkout) error { return probedFormat.Remove(probedPath(checkout)) }

// Probed reports whether `setup done` last passed on that commit.
func Probed(checkout project.Checkout, head string) bool {
	stored, _ := probedFormat.Read(probedPath(checkout))
	return stored != nil && stored.Head == head
}

func isProven(checkout project.Checkout, clean bool) bool {
	return Probed(checkout, checkout.Head) && proof.Inspect(checkout.StateDir(), checkout.Head,
		clean).Status == proof.Honored
}
