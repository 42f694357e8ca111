package servers

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/layout"
	"git-discern/lib/stack"
	"git-discern/lib/text"
)

// goApps finds a program that reads PORT. Go has no framework whose flags would be known.
func goApps(files stack.Files, _ layout.Project) []app {
	reads, usual := portInSource(files, regexp.MustCompile(`\.go$`))
	if !reads {
		return nil
	}
	var programs []string
	for _, file := range nearest(files, regexp.MustCompile(`^((cmd/)?[\w-]+/)?\w+\.go$`)) {
		source := "\n" + files.Text(file)
		if strings.Contains(source, "\npackage main\n") && strings.Contains(source, "\nfunc main()") &&
			!strings.Contains(source, "//go:build ignore") {
			programs = append(programs, path.Dir(file))
		}
	}
	if len(programs) == 0 {
		return nil
	}
	found := app{role: backEnd, readsPort: true, usualPort: usual}
	server := slices.IndexFunc(programs, regexp.MustCompile(`(^|/)(server|serve|api|web|app)$`).MatchString)
	if server < 0 && len(programs) > 1 {
		found.doubt = "If this is the program that serves on PORT:"
	}
	program := programs[max(0, server)]
	if program != "." {
		program = "./" + program
	}
	found.command = text.Command("go", "run", program)
	return []app{found}
}
