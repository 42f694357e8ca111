package git

import (
	"slices"
	"testing"
)

func TestIndexEntries(t *testing.T) {
	got := slices.Collect(Index("H 100644 a1 0\ta b\tc\nd\x00s 120000 b2 0\tlink\x00M 160000 c3 2\tmodule\x00").Entries())
	want := []IndexEntry{
		{Entry{"100644", "a1"}, "0", "a b\tc\nd", "H"},
		{Entry{Symlink, "b2"}, "0", "link", "s"},
		{Entry{Gitlink, "c3"}, "2", "module", "M"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
