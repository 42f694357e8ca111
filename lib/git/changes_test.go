package git

import (
	"slices"
	"testing"
)

func TestParseChanges(t *testing.T) {
	got, err := parseChanges("# stash 1\x00" +
		"1 D. N... 100644 000000 000000 aa 00 kept on disk\x00" +
		"1 A. N... 000000 100644 100644 00 aa new\nline\x00" +
		"u UU N... 100644 100644 100644 100644 aa bb cc both\x00" +
		"? kept on disk\x00? ? odd\x00")
	want := []Change{{Path: "kept on disk"}, {Path: "new\nline", New: true}, {Path: "both", Conflicted: true}, {Path: "? odd", Untracked: true, New: true}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, malformed := range []string{"1 M. short\x00", "z what\x00"} {
		if _, err := parseChanges(malformed); err == nil {
			t.Errorf("%q passed for a status", malformed)
		}
	}
}
