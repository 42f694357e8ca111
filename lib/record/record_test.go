package record

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

type inner struct{ Name string }

type sample struct {
	inner
	At      time.Time
	Pointer *inner
	List    []string
	Table   map[string]inner
}

func sampleOf(s string) sample {
	return sample{inner{s}, time.Unix(1, 0).UTC(), &inner{s}, []string{s}, map[string]inner{s: {s}}}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for name, s := range map[string]string{
		"plain":           "café",
		"Latin-1":         "caf\xe9/\xff",
		"a cut character": "\xf4\x8f",
		"a replacement":   "\ufffd",
		"a stand-in":      "\U0010FEE9",
		"past 16 MiB":     strings.Repeat("x", 4<<20),
	} {
		t.Run(name, func(t *testing.T) {
			path, written := filepath.Join(t.TempDir(), "record.json"), sampleOf(s)
			if err := Write(path, &written); err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(written, sampleOf(s)) {
				t.Error("writing changed the caller's value")
			}
			if read, err := Read[sample](path); err != nil || !reflect.DeepEqual(*read, sampleOf(s)) {
				t.Errorf("another value came back, with the error %v", err)
			}
		})
	}
}
