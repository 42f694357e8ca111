package scenarios

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The linker passes over a -X that names no variable, so only a build shows that the Makefile's still does.
func TestABuildHasItsReleasesAddress(t *testing.T) {
	t.Parallel()
	const address = "https://notes.invalid/?a=1&b=2"
	build := t.TempDir()
	compile := exec.Command("make", "-C", "..", "build", "VERBS=git-discern-setup", "BUILD="+build,
		"RELEASES_URL="+address)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("make build: %v\n%s", err, output)
	}
	releases := exec.Command(filepath.Join(build, "bin", "git-discern-setup"), "releases", "--dry-run", "--json")
	releases.Dir, releases.Env = build, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := releases.Output()
	if err != nil || !strings.HasPrefix(gjson.GetBytes(output, "data.url").Str, address+"&version=") {
		t.Errorf("releases: %v\n%s", err, output)
	}
}
