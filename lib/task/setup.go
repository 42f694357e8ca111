package task

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/text"
)

// The states of a one-time step.
const (
	NotStarted = "not_started"
	Running    = "running"
	Completed  = "completed"
)

// Step is a one-time setup command in the journal.
type Step struct {
	ID         string `json:"id"`
	Command    string `json:"command"`
	Occurrence int    `json:"occurrence"`
	State      string `json:"state"`
	// Failed is set on a running step that was seen to end in an error. Without
	// it, nobody knows how far the step got.
	Failed bool `json:"failed,omitempty"`
}

// Journal records the one-time steps of a worktree.
type Journal struct {
	Version int    `json:"version"`
	Steps   []Step `json:"steps"`
}

const journalFormat record.Format[Journal] = 1

// JournalPath is where a worktree's journal is stored.
func JournalPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "worktree-setup-steps.json")
}

// ReadJournal lists the configured steps with what the worktree recorded of each.
func ReadJournal(checkout project.Checkout, commands []string) (*Journal, error) {
	stored, err := journalFormat.Read(JournalPath(checkout))
	journal := &Journal{Version: journalFormat.Version(), Steps: []Step{}}
	seen := map[string]int{}
	for _, command := range commands {
		seen[command]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%d\x00%s", seen[command], command))
		step := Step{ID: fmt.Sprintf("step-%x", sum[:12]), Command: command, Occurrence: seen[command],
			State: NotStarted}
		if stored != nil {
			if i := slices.IndexFunc(stored.Steps, func(s Step) bool { return s.ID == step.ID }); i >= 0 {
				step = stored.Steps[i]
			}
		}
		journal.Steps = append(journal.Steps, step)
	}
	return journal, err
}

// Write stores the journal with the worktree.
func (j *Journal) Write(checkout project.Checkout) error {
	return journalFormat.Write(JournalPath(checkout), *j)
}

// Unfinished is the step that was begun and not completed, if there is one.
func (j *Journal) Unfinished() *Step {
	if i := slices.IndexFunc(j.Steps, func(step Step) bool { return step.State == Running }); i >= 0 {
		return &j.Steps[i]
	}
	return nil
}

func markerPath(checkout project.Checkout) string {
	return filepath.Join(checkout.StateDir(), "worktree-ready")
}

// IsReady reports whether setup has finished, which also makes the worktree ours to prune.
func IsReady(checkout project.Checkout) bool {
	_, err := os.Lstat(markerPath(checkout))
	return err == nil
}

// MarkReady is the last act of setup.
func MarkReady(checkout project.Checkout) error {
	if err := os.MkdirAll(checkout.StateDir(), 0o777); err != nil {
		return err
	}
	return os.WriteFile(markerPath(checkout), nil, 0o666)
}

// MarkNotReady makes the next setup run the one-time steps that it has not run yet.
func MarkNotReady(checkout project.Checkout) error { return os.RemoveAll(markerPath(checkout)) }

// NeedsCheckout reports whether git has yet to put the files into a worktree.
func NeedsCheckout(checkout project.Checkout) bool {
	_, err := os.Lstat(filepath.Join(checkout.GitDir, "index"))
	return errors.Is(err, fs.ErrNotExist) && checkout.Head != ""
}

// Setup is how far a worktree's setup got.
type Setup struct {
	State   string         `json:"state"`
	Marker  string         `json:"marker"`
	Journal *JournalStatus `json:"journal,omitempty"`
	Repair  *Repair        `json:"repair,omitempty"`
}

// JournalStatus is a journal as results show it.
type JournalStatus struct {
	Status string `json:"status"`
	Path   string `json:"path"`
	Reason string `json:"reason,omitempty"`
	Steps  []Step `json:"steps"`
}

// Repair is the way to finish a setup. Its kind is "retry", or "manual" if someone must look first.
type Repair struct {
	Kind    string `json:"kind"`
	Command string `json:"command"`
	Reason  string `json:"reason"`
}

// SetupOf inspects a linked worktree, which id names. It returns nil for one that
// plain git made in a project that has nothing to set up. For an untrusted task,
// the steps are those of TrustedConfig, whatever c says.
func SetupOf(checkout project.Checkout, id string, c *config.Config, metadata Metadata) *Setup {
	if IsReady(checkout) {
		return &Setup{State: "ready", Marker: "present"}
	}
	w := c.Worktree
	configured := len(w.Steps)+len(w.Ensure)+len(c.Repository.Ensure)+len(w.InheritEnv) > 0 || w.ExportPort ||
		len(w.Installs)+len(w.Env) > 0 || slices.ContainsFunc(w.Resources, config.Resource.Managed)
	if !configured && metadata.CreatedFrom == nil && !NeedsCheckout(checkout) {
		return nil
	}
	command := text.Command("git", "discern", "worktree", "setup", id)
	setup := &Setup{State: "incomplete", Marker: "missing",
		Repair: &Repair{"retry", command, "its setup has not finished"}}
	if metadata.Untrusted {
		var err error
		if w.Steps, err = trustedSteps(checkout); err != nil {
			setup.Repair = &Repair{"manual", command + " --dry-run", "the trunk's setup steps cannot be read"}
		}
	}
	if len(w.Steps) == 0 {
		return setup
	}
	journal, err := ReadJournal(checkout, w.Steps)
	setup.Journal = &JournalStatus{Status: "recorded", Path: JournalPath(checkout), Steps: journal.Steps}
	if _, err := os.Lstat(setup.Journal.Path); err != nil {
		setup.Journal.Status = "missing"
	}
	switch step := journal.Unfinished(); {
	case err != nil:
		setup.Journal.Status, setup.Journal.Reason = "unavailable", err.Error()
		setup.Repair = &Repair{"manual", command + " --dry-run", "its setup journal cannot be read"}
	case step != nil && step.Failed:
		setup.Repair.Reason = fmt.Sprintf("the setup step %q failed", step.Command)
	case step != nil:
		setup.Repair = &Repair{"manual", command + " --retry-step " + step.ID,
			fmt.Sprintf("the setup step %q was interrupted", step.Command)}
	}
	return setup
}
