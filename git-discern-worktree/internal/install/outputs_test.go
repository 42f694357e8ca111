package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSearchAcrossReads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for before := range 20 {
		for needle, want := range map[string]int{"/a/b": 1, "/a/c": -1} {
			content := strings.Repeat("x", before) + "/a/b" + "yy"
			if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
			length, found, err := newFinder([]string{"z", needle}, 3).search(path)
			if err != nil || found != want || found < 0 && length != int64(len(content)) {
				t.Errorf("%s in %s: length %d, found %v, %v", needle, content, length, found, err)
			}
		}
	}
}
