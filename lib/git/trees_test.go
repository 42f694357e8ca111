package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestInTheWay(t *testing.T) {
	root := t.TempDir()
	must(0, os.CopyFS(root, fstest.MapFS{".env": {}, "data/db": {}, "lib/a.go": {}, "src/cache/x": {}, "src/main.go": {}, "module/.git": {}}))
	must(0, os.Symlink("data", filepath.Join(root, "link")))
	modes := map[byte]Entry{'-': {Mode: Absent}, 'f': {Mode: "100644"}, 's': {Mode: Gitlink}}
	// A change is the old and the new mode, and the path.
	for listed, want := range map[string]string{
		"-f.env":                  ".env",
		"-f.env/inside":           ".env",
		"-s.env":                  ".env",
		"-fdata/db":               "data/db",
		"-fdata/new":              "",
		"-flink/new":              "link",
		"f-link -flink/db":        "",
		"ffsrc/main.go":           "",
		"-fsrc f-src/main.go":     "src",
		"-flib f-lib/a.go":        "",
		"f-lib/a.go -flib/a.go/b": "",
		"sfmodule":                "module",
		"ssmodule":                "",
		"s-module":                "",
	} {
		var changes []TreeChange
		for change := range strings.FieldsSeq(listed) {
			changes = append(changes, TreeChange{change[2:], modes[change[0]], modes[change[1]]})
		}
		if got := strings.Join(InTheWay(root, changes), " "); got != want {
			t.Errorf("%s: got %q, want %q", listed, got, want)
		}
	}
}
