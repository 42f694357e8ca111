package doctor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-discern/git-discern-setup/internal/scripts"
	"git-discern/lib/text"
)

// command is a script of the project's. Its status is that of a check which finds it broken.
type command struct{ key, script, status string }

func (e examination) configured() (all []command) {
	for _, script := range scripts.Of(e.Config) {
		status := Fail
		if script.Optional {
			status = Warn
		}
		all = append(all, command{script.Key, script.Text, status})
	}
	return all
}

func (e examination) commands() (problems checks) {
	var programs []string
	users := map[string][]command{}
	for _, c := range e.configured() {
		found, err := programsOf(c.script)
		if err != nil {
			problems.add(Warn, fmt.Sprintf("%s does not parse as a shell command: %v", c.key, err),
				"Edit it in discern.toml.", "")
		}
		problems = append(problems, callsOfOriginal(c)...)
		for _, program := range found {
			if program == original {
				continue
			}
			if users[program] == nil {
				programs = append(programs, program)
			}
			users[program] = append(users[program], c)
		}
	}
	for _, program := range programs {
		problems = append(problems, e.lookFor(program, users[program])...)
	}
	if len(programs) == 0 {
		return problems.orHealthy("no program to look for")
	}
	return problems.orHealthy("%s", text.List(programs, 12))
}

func (e examination) lookFor(program string, users []command) checks {
	status, keys := Warn, []string(nil)
	for _, user := range users {
		keys = append(keys, user.key)
		if user.status == Fail {
			status = Fail
		}
	}
	usedBy := ", for " + text.List(slices.Compact(keys), 4) + ","
	if !strings.Contains(program, "/") || filepath.IsAbs(program) {
		if _, err := exec.LookPath(program); err != nil {
			return problem(status, program+usedBy+" is not on PATH",
				"Install "+program+", or change the command in discern.toml.", "")
		}
		return nil
	}
	path := filepath.Join(e.Here.Path, program)
	if _, err := exec.LookPath(path); err == nil || e.Here.Path == "" {
		return nil
	}
	if _, err := os.Stat(path); err == nil {
		return problem(status, program+usedBy+" is not executable", "Make it so, and commit that.",
			text.Command("chmod", "+x", path))
	}
	// An install or an earlier job may yet make it, most likely if git ignores it.
	if ignored, _ := e.Git.Ignores(program); ignored || e.installs(program) {
		return nil
	}
	return problem(Warn, program+usedBy+" is not in this checkout",
		"Unless a command of yours makes it, correct the path in discern.toml.", "")
}

// installs reports whether a program is in an install's outputs, or in a folder that a setup command names.
func (e examination) installs(program string) bool {
	w := e.Config.Worktree
	for _, install := range w.Installs {
		if slices.ContainsFunc(install.Outputs, func(output string) bool {
			return doublestar.MatchUnvalidated(output+"/**", filepath.Clean(program))
		}) {
			return true
		}
	}
	folder, _, _ := strings.Cut(filepath.Clean(program), "/")
	scripts := slices.Concat(e.Config.Repository.Ensure, w.Steps, w.Ensure)
	return slices.Contains(strings.Fields(strings.Join(scripts, " ")), folder)
}
