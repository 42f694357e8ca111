package project

import (
	"path/filepath"

	"git-discern/lib/git"
	"git-discern/lib/text"
)

// IgnoreCommand makes git ignore the given paths in every checkout, on any branch, and needs no commit.
func (p *Project) IgnoreCommand(paths ...string) string {
	// The empty line ends a last line that has no newline.
	words := []string{"printf", `%s\n`, ""}
	for _, path := range paths {
		words = append(words, git.Pattern(path))
	}
	info := filepath.Join(p.CommonDir, "info")
	command := text.Command(words...) + " >>" + text.Quote(filepath.Join(info, "exclude"))
	if !exists(info) {
		return text.Command("mkdir", "-p", info) + " && " + command
	}
	return command
}
