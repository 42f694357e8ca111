package releases

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/project"
)

// The ways in which a copy gets onto a machine.
const (
	// Package is Debian's.
	Package = "deb"
	// Source is `make build`, and runs from the folder of the sources.
	Source = "source"
	// Prefix is `make install` or an archive, which leave the same files.
	Prefix = "prefix"
	// Copied is an executable without the files that an install puts beside it.
	Copied = "copied"
)

// Installation is how and where this copy was installed.
type Installation struct {
	Method string `json:"method"`
	Path   string `json:"path"`
}

// packageFiles is where dpkg lists what it has installed for us.
const packageFiles = "/var/lib/dpkg/info/git-discern.list"

// FindInstallation judges by where the running executable lies.
func FindInstallation() (Installation, error) {
	program, err := os.Executable()
	if err != nil {
		return Installation{}, err
	}
	program = project.Resolve(program)
	bin := filepath.Dir(program)
	prefix := filepath.Dir(bin)
	packaged, _ := os.ReadFile(packageFiles)
	switch {
	case slices.Contains(strings.Split(string(packaged), "\n"), program):
		return Installation{Package, prefix}, nil
	case exists(prefix, "..", "scripts", "git-discern"):
		return Installation{Source, filepath.Dir(prefix)}, nil
	case exists(prefix, "share", "man", "man1", "git-discern-setup.1"):
		return Installation{Prefix, prefix}, nil
	}
	return Installation{Copied, bin}, nil
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
