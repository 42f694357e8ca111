package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"git-discern/lib/config"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

func (w *workspace) readyToPin() (baseline, error) {
	if err := w.requireCommit(); err != nil {
		return baseline{}, err
	}
	start, err := w.readBaseline()
	if err != nil {
		return start, err
	}
	info, err := os.Lstat(filepath.Join(w.Here.Path, config.FileName))
	if err != nil || !info.Mode().IsRegular() || !strings.Contains(start.index.manifest, "\t"+config.FileName+"\x00") {
		return start, result.Errorf(result.PreconditionFailed, "a pin edits discern.toml, which is not a committed, regular file of this checkout").
			Hint("Commit the file here, or change the limit by hand.", "")
	}
	return start, nil
}

// pin tightens the limits and commits them. On the trunk it leaves them
// uncommitted, since we move the trunk only to a commit that passed the gate.
func (b baseline) pin(measured []logbook.Reading) (pins []logbook.Pin, commit string, _ error) {
	for _, reading := range measured {
		if reading.PinEligible {
			pins = append(pins, logbook.Pin{Standard: reading.Name, From: reading.Limit, To: *reading.PinTarget, Measured: *reading.Value})
		}
	}
	if moved, err := b.drift(); moved != nil {
		return nil, "", moved.failure(b.Here.Head, "")
	} else if err != nil || len(pins) == 0 {
		return nil, "", err
	}
	path := b.Config.Path
	original, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	content, body := string(original), ""
	for _, pin := range pins {
		if content, err = config.Set(content, text.Number(pin.To), "standards", pin.Standard, "limit"); err != nil {
			return nil, "", result.Errorf(result.ApplyFailed, "%v", err).Hint("Set it to "+text.Number(pin.To)+" by hand.", "")
		}
		body += fmt.Sprintf("%s: %s to %s, measured at %s\n", pin.Standard, text.Number(pin.From), text.Number(pin.To), text.Number(pin.Measured))
	}
	if content == string(original) {
		return nil, "", nil
	}
	write := func(content []byte) error { return renameio.WriteFile(path, content, 0o666) }
	if err := write([]byte(content)); err != nil {
		return nil, "", result.Errorf(result.WriteDenied, "%v", err)
	}
	if b.Here.Branch != "" && b.Here.Branch == b.trunk.Name {
		return pins, "", nil
	}
	if _, err := b.Git.Write("commit", "--quiet", "-m", pinSubject(pins), "-m", body, "--", config.FileName); err != nil {
		return nil, "", result.Errorf(result.ApplyFailed, "git did not commit the pin, so it is undone: %v", errors.Join(err, write(original)))
	}
	commit, err = b.Git.Head()
	return pins, commit, err
}

func pinSubject(pins []logbook.Pin) string {
	if len(pins) == 1 {
		return "Pin " + pins[0].Standard + " at " + text.Number(pins[0].To)
	}
	return "Pin " + text.Count(len(pins), "standard")
}
