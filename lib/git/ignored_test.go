package git

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

func TestObstructed(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{".env": {}, "data/db": {}, "src/cache/x": {}, "src/main.go": {}}); err != nil {
		t.Fatal(err)
	}
	for incoming, want := range map[string][]string{
		".env":        {".env"},
		".env/inside": {".env"},
		"data/db":     {"data/db"},
		"data/new":    nil,
		"src":         {"src/cache"},
		"src/main.go": nil,
	} {
		if got := Obstructed(root, []string{".env", "data", "src/cache"}, []string{incoming}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", incoming, got, want)
		}
	}
}
