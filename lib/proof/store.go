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
	proofFormat   record.Format[Record]      = 1
	failureFormat record.Format[Failure]     = 1
	answersFormat record.Format[answersFile] = 1
)

func write[T any](format record.Format[T], path string, value T) error {
	return explain(path, format.Write(path, value))
}

func remove[T any](format record.Format[T], path string) error {
	return explain(path, format.Remove(path))
}

// RequireReplaceable fails if a newer release wrote the checkout's Proof, so that no new one could be stored.
func RequireReplaceable(stateDir string) error {
	if _, err := proofFormat.Read(path(stateDir)); errors.Is(err, record.ErrNewer) {
		return explain(path(stateDir), err)
	}
	return nil
}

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
