package verb

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Installed reports whether the dispatcher would find git-discern-VERB. Each
// executable can be packaged alone, so a hint must ask before it names another.
func Installed(verb string) bool { return siblingPath(verb) != "" }

// siblingPath looks beside this executable, and then on PATH.
func siblingPath(verb string) string {
	name := "git-discern-" + verb
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path
		}
	}
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return ""
}
