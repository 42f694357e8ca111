package detail

import (
	"strings"
	"testing"
)

func TestPatchLines(t *testing.T) {
	patch := `diff --git a/a b/c.sql b/a b/c.sql
index 1..2 100644
--- a/a b/c.sql
+++ b/a b/c.sql
@@ -1 +1 @@
--- a comment
+++ x
diff --git "a/caf\303\251" "b/caf\303\251"
old mode 100644
new mode 100755
diff --git a/old b/newer
rename from old
`
	want := `a b/c.sql
@@ -1 +1 @@
--- a comment
+++ x

café
old mode 100644
new mode 100755

a/old b/newer
rename from old
`
	var got strings.Builder
	for _, line := range (Work{Patch: patch}).patchLines() {
		got.WriteString(line.Text + "\n")
	}
	if got.String() != want {
		t.Errorf("got:\n%s", got.String())
	}
}
