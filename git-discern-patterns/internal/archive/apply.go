package archive

import (
	"errors"
	"os"
	"path/filepath"

	"git-discern/lib/lock"
	"git-discern/lib/result"
)

// Outcome is what a seal or reset did.
type Outcome struct {
	// Events counts those that the active logbook held.
	Events int
	// Archives names the new ones.
	Archives []string
	// KeptFolders were not removed, because they hold files that are not part of the logbook.
	KeptFolders []string
}

// Apply carries out a plan that a person has confirmed. It refuses if anything but a look was logged since
// the plan was made. After an error, the outcome still says what had been done by then.
func (p *Plan) Apply() (Outcome, error) {
	// The lock is taken after the question, so that a question left unanswered holds up nobody.
	held, err := lock.Try(filepath.Join(p.stateDir, "logbook.lock"), p.Operation.String())
	if err != nil {
		return Outcome{}, result.Errorf(result.WriteDenied, "%w", err)
	}
	if held == nil {
		return Outcome{}, result.Errorf(result.PreconditionFailed, "another seal or reset is at work").
			Hint("Let it end, then try again.", p.Operation.Command())
	}
	defer held.Release()

	current, err := NewPlan(p.Operation, p.stateDir)
	if err != nil {
		return Outcome{}, err
	}
	if current.fingerprint != p.fingerprint {
		return Outcome{}, p.changedError()
	}
	folders := current.Recovers
	if !current.empty() {
		folder, err := detach(p.stateDir, p.Operation)
		if err != nil {
			const message = "the logbook could not be moved, and is as it was: %w"
			return Outcome{}, result.Errorf(result.ApplyFailed, message, err)
		}
		folders = append(folders, folder)
	}
	outcome := Outcome{Events: current.Events}
	for _, folder := range folders {
		if err := p.finish(folder, &outcome); err != nil {
			return outcome, p.unfinishedError(folder, err)
		}
	}
	return outcome, nil
}

// finish archives a detached folder if this is a seal, and then deletes it.
func (p *Plan) finish(folder string, outcome *Outcome) error {
	if p.Operation == Seal {
		path, err := publish(p.stateDir, folder, p.madeAt)
		if err != nil {
			return err
		}
		if path != "" {
			outcome.Archives = append(outcome.Archives, filepath.Base(path))
		}
	} else if err := p.requireUnchanged(folder); err != nil {
		return err
	}
	kept, err := removeDetached(folder)
	if kept {
		outcome.KeptFolders = append(outcome.KeptFolders, folder)
	}
	return err
}

// requireUnchanged puts a detached folder back if a line was logged between the last
// check and the move. A reset would otherwise delete a line that nobody had reviewed.
func (p *Plan) requireUnchanged(folder string) error {
	months, err := waitForWriters(folder)
	if err != nil {
		return err
	}
	detached, err := scanFiles(months)
	if err != nil {
		return err
	}
	if detached.fingerprint == p.fingerprint {
		return nil
	}
	// The rename fails if another run has already started a new logbook.
	if err := os.Rename(folder, p.Source); err != nil {
		return errors.New("the logbook changed at the last moment")
	}
	return p.changedError()
}

func (p *Plan) changedError() error {
	const message = "the logbook changed while you were deciding, so nothing was done"
	return result.Errorf(result.PreconditionFailed, message).Hint("Review it as it is now.", p.Operation.Command())
}

// unfinishedError adds to a failure where the history now is, unless its folder was put back.
func (p *Plan) unfinishedError(folder string, cause error) error {
	if !exists(folder) {
		return cause
	}
	const message = "the %s did not finish: %w\nthe history is in %s"
	return result.Errorf(result.ApplyFailed, message, p.Operation, cause, folder).
		Hint("Once the cause is mended, a seal archives what is there.", Seal.Command())
}
