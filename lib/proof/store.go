package proof

import (
	"errors"
	"os"

	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// The formats of the three records.
const (
	proofVersion   = 1
	failureVersion = 1
	answersVersion = 1
)

func write(path string, value any) error { return explain(path, record.Write(path, value)) }

func remove(path string) error { return explain(path, record.Remove(path)) }

// explain says how to go on if what lies at path is the trouble. A run of the gate makes each of these records anew.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, record.ErrNewer) {
		return result.Errorf(result.PreconditionFailed, "%w", err).
			Hint("Upgrade git discern. Or delete that record, and run the gate again.", text.Command("rm", path))
	}
	if info, statErr := os.Lstat(path); statErr == nil && info.IsDir() {
		return result.Errorf(result.WriteDenied, "a folder is in the place of one of the gate's records: %w", err).
			Hint("Delete it, and run the gate again.", text.Command("rm", "-r", path))
	}
	return err
}
