package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSearchAcrossReads(t *testing.T) {
	path, buffer := filepath.Join(t.TempDir(), "file"), make([]byte, 8)
	for before := range 20 {
		for needle, want := range map[string]bool{"/a/b": true, "/a/c": false} {
			content := strings.Repeat("x", before) + "/a/b" + "yy"
			if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
			length, found, err := search(path, []byte(needle), buffer)
			if err != nil || found != want || !found && length != int64(len(content)) {
				t.Errorf("%s in %s: length %d, found %v, %v", needle, content, length, found, err)
			}
		}
	}
}
