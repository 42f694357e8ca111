package standards

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Pinned is the limits that were tightened.
type Pinned struct {
	Pins []logbook.Pin
	// Commit holds them. It is empty on the trunk, where the edit is left uncommitted,
	// since we move the trunk only to a commit that passed the gate.
	Commit string
}

// PreparePin refuses a checkout in which a pin could not be committed. Otherwise it
// returns the baseline that must last until the measurements are in.
func PreparePin(s *checkout.State) (checkout.Baseline, error) {
	if err := s.RequireCommit(); err != nil {
		return checkout.Baseline{}, err
	}
	baseline, err := s.ReadBaseline()
	if err != nil {
		return baseline, err
	}
	info, err := os.Lstat(filepath.Join(s.Here.Path, config.FileName))
	if err != nil || !info.Mode().IsRegular() || !baseline.Index.Tracks(config.FileName) {
		return baseline, result.Errorf(result.PreconditionFailed,
			"a pin edits discern.toml, which is not a committed, regular file of this checkout").
			Hint("Commit the file here. Or see what each limit could be, and set it by hand.", "git discern standards")
	}
	return baseline, nil
}

// Pins lists the limits that the measurements allow to be tightened.
func Pins(measurements []Measurement) (pins []logbook.Pin) {
	for _, m := range measurements {
		if target, eligible := m.PinTarget(); eligible {
			pins = append(pins, logbook.Pin{Standard: m.Name, From: m.Limit, To: target, Measured: *m.Value})
		}
	}
	return pins
}

// Pin tightens the limits in discern.toml, and commits that. What the commit's hooks print goes to progress.
func Pin(s *checkout.State, baseline checkout.Baseline, pins []logbook.Pin, progress func(string)) (Pinned, error) {
	drift, err := baseline.Drift()
	if drift != nil {
		return Pinned{}, drift.Failure("")
	}
	if err != nil || len(pins) == 0 {
		return Pinned{}, err
	}
	original, err := os.ReadFile(s.Config.Path)
	if err != nil {
		return Pinned{}, err
	}
	edited, err := withLimits(string(original), pins)
	if err != nil || edited == string(original) {
		return Pinned{}, err
	}
	closeJournal, err := openJournal(s, []byte(edited))
	if err != nil {
		return Pinned{}, err
	}
	defer closeJournal()
	if err := replaceConfig(s, []byte(edited)); err != nil {
		return Pinned{}, result.Errorf(result.WriteDenied, "%w", err)
	}
	if s.Here.Branch != "" && s.Here.Branch == s.Trunk.Name {
		return Pinned{Pins: pins}, nil
	}
	repo := s.Git
	repo.Progress = progress
	_, err = repo.Write("commit", "--quiet", "-m", PinSubject(pins), "-m", pinBody(pins), "--", config.FileName)
	if err != nil {
		undoErr := replaceConfig(s, original)
		failure := result.Errorf(result.ApplyFailed,
			"git did not commit the pin, so it is undone: %w", errors.Join(err, undoErr))
		return Pinned{}, failure.Hint("Mend what git or its hook objects to, and pin again.", pinCommand(pins))
	}
	commit, err := s.Git.Head()
	return Pinned{Pins: pins, Commit: commit}, err
}

// replaceConfig writes discern.toml in one step, and so that a kill leaves no stray file for git to add.
func replaceConfig(s *checkout.State, content []byte) error {
	root := s.Here.Path
	scratch, removeScratch, err := envfile.Scratch(root)
	if err != nil {
		return err
	}
	defer removeScratch()
	inScratch := renameio.WithTempDir(filepath.Join(root, scratch))
	return renameio.WriteFile(filepath.Join(root, config.FileName), content, 0o666, inScratch)
}

func withLimits(content string, pins []logbook.Pin) (string, error) {
	for _, pin := range pins {
		edited, err := config.Set(content, text.Number(pin.To), "standards", pin.Standard, "limit")
		if err != nil {
			return "", result.Errorf(result.ApplyFailed, "%v", err).
				Hint("Set it to "+text.Number(pin.To)+" by hand.", "git grep -n limit -- :/"+config.FileName)
		}
		content = edited
	}
	return content, nil
}

// PinSubject is the subject of the commit that holds the pins.
func PinSubject(pins []logbook.Pin) string {
	if len(pins) == 1 {
		return "Pin " + pins[0].Standard + " at " + text.Number(pins[0].To)
	}
	return "Pin " + text.Count(len(pins), "standard")
}

func pinBody(pins []logbook.Pin) string {
	var body strings.Builder
	for _, pin := range pins {
		fmt.Fprintf(&body, "%s: %s to %s, measured at %s\n",
			pin.Standard, text.Number(pin.From), text.Number(pin.To), text.Number(pin.Measured))
	}
	return body.String()
}

func pinCommand(pins []logbook.Pin) string {
	words := []string{"git", "discern", "standards", "--pin", "--"}
	for _, pin := range pins {
		words = append(words, pin.Standard)
	}
	return text.Command(words...)
}
