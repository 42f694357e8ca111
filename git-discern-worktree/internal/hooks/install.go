package hooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

const (
	mark = "# git discern"
	// A failed setup is reported, and does not fail the git command: the worktree is there.
	runSetup = "git discern worktree hook run || :"
	// setAside ends the name of an earlier hook into which no line can be put.
	setAside = ".before-discern"
	shebang  = "#!/bin/sh\n"
	callNext = `test ! -x "$0` + setAside + `" || exec "$0` + setAside + `" "$@"` + "\n"
	// installCommand also moves a line that an earlier install put in Git LFS's way.
	installCommand = "git discern worktree hook install"
)

// trigger is a git hook that can start setup, with a line that does so only while git adds a worktree.
type trigger struct{ name, line string }

var (
	// Git passes a null commit only when it makes a checkout, so a switch of branch starts no process.
	afterCheckout = trigger{"post-checkout", `case $1 in *[!0]*) ;; *) ` + runSetup + ` ;; esac ` + mark + "\n"}
	// Git LFS refuses to install over a post-checkout hook that has any line but its own. This hook runs
	// just before: git has written the new worktree's files, and has the worktree locked and named in the environment.
	afterIndex = trigger{"post-index-change",
		`test "$1" != 1 || test -z "${GIT_WORK_TREE-}" || test ! -f "${GIT_DIR-}/locked" || ` +
			runSetup + " " + mark + "\n"}
)

// hookFile is a trigger's hook as it is now.
type hookFile struct {
	trigger
	path, content string
}

func (f hookFile) hasLine() bool { return strings.Contains(f.content, f.line) }

// readTriggers reads the two hooks in the folder that git uses for the project's Here.
func readTriggers(p *project.Project) (checkout, index hookFile, _ error) {
	folder, err := p.HooksDir()
	if err != nil {
		return checkout, index, err
	}
	var read []hookFile
	for _, t := range []trigger{afterCheckout, afterIndex} {
		path := filepath.Join(folder, t.name)
		content, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && project.Within(p.CommonDir, path) {
			return checkout, index, err
		}
		read = append(read, hookFile{t, path, string(content)})
	}
	return read[0], read[1], nil
}

var (
	shellScript = regexp.MustCompile(`^#!.*\b(ba|da|k|z)?sh\b.*\n`)
	lfsScript   = regexp.MustCompile(`\A#!/bin/sh\n(command -v git-lfs .*\n)?git lfs post-checkout "\$@"\s*\z`)
)

// isForLFS reports a post-checkout hook that, but for our line, is Git LFS's or is free for it to take.
func (f hookFile) isForLFS() bool {
	rest := strings.Replace(f.content, f.line, "", 1)
	if lfsScript.MatchString(rest) {
		return true
	}
	_, err := exec.LookPath("git-lfs")
	return err == nil && (rest == "" || rest == shebang) && !files.Exists(f.path+setAside)
}

// Change is one step of a plan for the hooks.
type Change struct {
	Label, Note string
	// The entry is written, unless it is removed or another file is renamed to it.
	entry      entry
	removes    bool
	renameFrom string
}

// Steps carry the changes out.
func Steps(p *project.Project, changes []Change) (steps []plan.Step) {
	for _, c := range changes {
		steps = append(steps, plan.Step{Kind: "git", Label: c.Label, Note: c.Note, Effect: applyChange{p, c}})
	}
	return steps
}

type applyChange struct {
	project *project.Project
	change  Change
}

func (a applyChange) Apply(context.Context) error {
	c := a.change
	switch {
	case c.removes:
		return c.entry.remove(a.project)
	case c.renameFrom != "":
		return os.Rename(c.renameFrom, c.entry.Name)
	}
	return c.entry.write(a.project)
}

func (f hookFile) write(note, content string) Change {
	mode := fs.FileMode(0o755)
	if info, err := os.Stat(f.path); err == nil && info.Mode()&0o100 != 0 {
		mode = info.Mode().Perm()
	}
	written := entry{Name: f.path, Kind: script, Content: []byte(content), Mode: mode}
	return Change{Label: "hook", Note: note + " " + f.path, entry: written}
}

// PlanInstall lists what makes plain git worktree add run setup, and names the hook that will do it.
func PlanInstall(p *project.Project) (path string, changes []Change, _ error) {
	checkout, index, err := readTriggers(p)
	if err != nil {
		return "", nil, err
	}
	if !project.Within(p.CommonDir, checkout.path) {
		if checkout.hasLine() {
			return checkout.path, nil, nil
		}
		const problem = "the hooks are in %s, which is another tool's or is shared"
		return "", nil, result.Errorf(result.PreconditionFailed, problem, filepath.Dir(checkout.path)).
			Hint("Add this line to the post-checkout hook that is kept there.", strings.TrimSpace(checkout.line))
	}
	if !index.hasLine() && !checkout.isForLFS() {
		changes, err = checkout.addLine()
		return checkout.path, changes, err
	}
	changes, err = index.addLine()
	return index.path, append(changes, checkout.removeLine()...), err
}

func (f hookFile) addLine() ([]Change, error) {
	wrapper, aside := shebang+f.line+callNext, f.path+setAside
	switch info, err := os.Lstat(f.path); {
	case f.hasLine():
		return nil, nil
	case err != nil && !files.Exists(aside):
		return []Change{f.write("write", shebang+f.line)}, nil
	case err != nil:
		return []Change{f.write("write", wrapper)}, nil
	case info.Mode().IsRegular() && info.Mode()&0o100 != 0 && shellScript.MatchString(f.content):
		// It stays in place, since many hooks go by their own name and folder. Our line goes before any exit.
		first := shellScript.FindString(f.content)
		return []Change{f.write("add a line to", first+f.line+f.content[len(first):])}, nil
	case files.Exists(aside):
		return nil, result.Errorf(result.PreconditionFailed, "%s is in the way", aside).
			Hint("Merge it into the hook, or if it is not needed move it away.",
				text.Command("mv", aside, aside+".old"))
	}
	keep := Change{Label: "keep", Note: "the present hook as " + aside, entry: entry{Name: aside}, renameFrom: f.path}
	return []Change{keep, f.write("write", wrapper)}, nil
}

// PlanUninstall lists what takes our line out again. It is empty if the line is in no hook.
func PlanUninstall(p *project.Project) (path string, changes []Change, _ error) {
	checkout, index, err := readTriggers(p)
	if err != nil {
		return "", nil, err
	}
	path = checkout.path
	if index.hasLine() {
		path = index.path
	}
	changes = append(checkout.removeLine(), index.removeLine()...)
	if len(changes) > 0 && !project.Within(p.CommonDir, path) {
		return "", nil, result.Errorf(result.PreconditionFailed, "%s is another tool's or is shared", path).
			Hint("Take out the line that ends in "+mark+". This shows it.", text.Command("grep", "-n", mark, path))
	}
	return path, changes, nil
}

func (f hookFile) removeLine() []Change {
	if !f.hasLine() {
		return nil
	}
	rest := strings.Replace(f.content, f.line, "", 1)
	change := f.write("take our part out of", rest)
	if rest == shebang+callNext && files.Exists(f.path+setAside) {
		change.renameFrom = f.path + setAside
	} else {
		change.removes = rest == shebang || rest == shebang+callNext
	}
	return []Change{change}
}

// checkTrigger finds our line where it keeps Git LFS from installing its hook.
func checkTrigger(p *project.Project) *Problem {
	checkout, _, err := readTriggers(p)
	if err != nil || !checkout.hasLine() || !checkout.isForLFS() || !project.Within(p.CommonDir, checkout.path) {
		return nil
	}
	return &Problem{Kind: "blocks_lfs", Detail: "git lfs install fails while our line is in " + checkout.path,
		Fix: "Move the line to another hook.", Command: installCommand}
}
