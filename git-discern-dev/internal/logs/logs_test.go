package logs

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestKeepsOnlyTheEnd(t *testing.T) {
	var output strings.Builder
	const count = 600_000
	for i := range count {
		fmt.Fprintln(&output, "line", i)
	}
	path := Path(t.TempDir(), "web")
	Capture(path, strings.NewReader(output.String()+"no newline"))

	lines, err := Tail(path, count)
	if kept := len(strings.Join(lines, "\n")); err != nil || kept < fileSize || kept > 2*fileSize {
		t.Fatalf("kept %d bytes: %v", kept, err)
	}
	if !strings.HasSuffix(output.String()+"no newline", strings.Join(lines, "\n")) {
		t.Error("what is kept is not the end of the output")
	}
}

func TestFollowsIntoANewFile(t *testing.T) {
	path := Path(t.TempDir(), "web")
	reader := NewReader(path)
	defer reader.Close()
	expect := func(want ...string) {
		t.Helper()
		if got, err := reader.Lines(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	}
	expect()
	Capture(path, strings.NewReader("one\ntw"))
	expect("one")
	if err := os.Rename(path, older(path)); err != nil {
		t.Fatal(err)
	}
	expect()
	Capture(path, strings.NewReader("o\nthree\n"))
	expect("two", "three")
}
