package doctor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-discern/lib/text"
)

// command is a script of the project's. Its status is that of a check which finds it broken.
type command struct{ key, script, status string }

func (e examination) configured() (all []command) {
	c := e.Config
	for _, job := range c.Jobs {
		all = append(all, command{"jobs." + job.Name, job.Run, Fail})
	}
	for _, scope := range c.Scopes {
		all = append(all, command{"scopes." + scope.Name + ".gate", scope.Gate, Fail})
	}
	for _, standard := range c.Standards {
		all = append(all, command{"standards." + standard.Name, standard.Run, Fail})
	}
	for _, list := range []struct {
		key     string
		scripts []string
	}{
		{"repository.ensure", c.Repository.Ensure},
		{"worktree.setup.steps", c.Worktree.Steps},
		{"worktree.setup.ensure", c.Worktree.Ensure},
	} {
		for _, script := range list.scripts {
			all = append(all, command{list.key, script, Fail})
		}
	}
	for _, resource := range c.Worktree.Resources {
		for _, script := range []string{resource.Create, resource.Destroy, resource.Ensure} {
			all = append(all, command{"worktree.resources." + resource.Name, script, Warn})
		}
	}
	return slices.DeleteFunc(all, func(c command) bool { return c.script == "" })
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
		for _, program := range found {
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

// installs reports whether a setup command names the folder that a program is in.
func (e examination) installs(program string) bool {
	folder, _, _ := strings.Cut(filepath.Clean(program), "/")
	w := e.Config.Worktree
	scripts := slices.Concat(e.Config.Repository.Ensure, w.Steps, w.Ensure)
	return slices.Contains(strings.Fields(strings.Join(scripts, " ")), folder)
}

// programsOf lists the programs that a script cannot do without. It stops at the
// first sign that the rest may not run, or may find its programs elsewhere.
func programsOf(script string) (programs []string, _ error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	harmless := strings.Fields(": echo printf true false set umask pwd wait trap")
	unforeseeable := strings.Fields(`. source eval cd pushd test [ command type which hash exit return exec alias
		unset read shift ulimit builtin`)
	var visit func(*syntax.Stmt) (more bool)
	visit = func(statement *syntax.Stmt) bool {
		switch node := statement.Cmd.(type) {
		case *syntax.BinaryCmd:
			return node.Op != syntax.OrStmt && visit(node.X) && visit(node.Y)
		case *syntax.CallExpr:
			setsPath := func(assign *syntax.Assign) bool { return assign.Name.Value == "PATH" }
			if slices.ContainsFunc(node.Assigns, setsPath) {
				return false
			}
			if len(node.Args) == 0 {
				return true
			}
			name := node.Args[0].Lit()
			if slices.Contains(unforeseeable, name) {
				return false
			}
			// A name with a token, a quote or a pattern in it is not known until it runs.
			if name != "" && !strings.ContainsAny(name, `@~*?\`) && !slices.Contains(harmless, name) {
				programs = append(programs, name)
			}
			return true
		}
		return false
	}
	for _, statement := range file.Stmts {
		if !visit(statement) {
			break
		}
	}
	return programs, nil
}
