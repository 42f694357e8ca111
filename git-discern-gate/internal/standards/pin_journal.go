package standards

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/result"
)

// A pin edits discern.toml and then commits it, and may be killed in between. Meanwhile it holds a lock whose
// file has the digest of the edited text. If that file is there and nobody holds it, the pin was killed.
func journalPath(s *checkout.State) string { return filepath.Join(s.Here.StateDir(), "pin") }

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// openJournal returns the function to call once the edit is committed or undone.
func openJournal(s *checkout.State, edited []byte) (closeJournal func(), _ error) {
	held, err := lock.Try(journalPath(s), digest(edited))
	if err != nil {
		return nil, checkout.WriteError(err)
	}
	if held == nil {
		return nil, result.Errorf(result.PreconditionFailed, "another pin is being committed in this checkout").
			Hint("Wait for it to end, and see what it committed.", "git log -1")
	}
	return func() {
		// A file that stays does no harm: it counts only while discern.toml has that very text, uncommitted.
		_ = os.Remove(journalPath(s))
		held.Release()
	}, nil
}

// UndoKilledPin puts discern.toml back as HEAD has it, if its uncommitted text is exactly what a killed
// pin wrote. It reports whether it did, in which case s is out of date.
func UndoKilledPin(s *checkout.State) (bool, error) {
	if !slices.Contains(git.Paths(s.Uncommitted), config.FileName) || lock.Held(journalPath(s)) {
		return false, nil
	}
	path := filepath.Join(s.Here.Path, config.FileName)
	if content, err := os.ReadFile(path); err != nil || digest(content) != lock.Holder(journalPath(s)) {
		return false, nil
	}
	// git restore would not replace the file in one step, and this may be killed too.
	committed, err := s.Git.Read("cat-file", "--filters", "HEAD:"+config.FileName)
	if err != nil {
		return false, err
	}
	if err := replaceConfig(s, []byte(committed)); err != nil {
		return false, err
	}
	// A commit that is killed at its very end has moved HEAD, and left the index behind.
	if _, err := s.Git.Write("reset", "--quiet", "HEAD", "--", config.FileName); err != nil {
		return false, err
	}
	return true, os.Remove(journalPath(s))
}
