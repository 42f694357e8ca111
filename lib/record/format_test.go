package record

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestEachFormatHasItsOwnVersion(t *testing.T) {
	type note struct {
		Version int `json:"version"`
	}
	const older, newer Format[note] = 1, 2
	path := filepath.Join(t.TempDir(), "note.json")
	if err := newer.Write(path, note{newer.Version()}); err != nil {
		t.Fatal(err)
	}
	_, readErr := older.Read(path)
	for _, err := range []error{readErr, older.Write(path, note{1}), older.Remove(path)} {
		if !errors.Is(err, ErrNewer) {
			t.Errorf("the older format got %v", err)
		}
	}
	if stored, err := newer.Read(path); err != nil || stored.Version != 2 {
		t.Errorf("the newer format read %v, %v", stored, err)
	}
}
