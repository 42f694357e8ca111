package hooks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// Problem is a reason why hooks fail or do not run.
type Problem struct {
	// Kind is "broken" for a hook that names what is gone, "lacking" for a checkout that runs no hooks,
	// or "blocks_lfs".
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
	// Command carries the fix out.
	Command string `json:"command"`
}

// Advice is the detail and the fix, as sentences.
func (p Problem) Advice() string { return strings.ToUpper(p.Detail[:1]) + p.Detail[1:] + ". " + p.Fix }

func (p Problem) String() string { return p.Detail + ". " + p.Fix + " Run: " + p.Command }

// LackingAdvice says how to give every new worktree its folder of hooks.
const LackingAdvice = "Add the command that installs the hooks to [repository].ensure, " +
	"or list the folder in .worktreeinclude."

// LackedFolder is core.hooksPath if that is a relative path which the checkout lacks, so that git
// runs no hooks there. usedHere is Project.HooksDir, which spares the usual repository a git call.
func LackedFolder(p *project.Project, usedHere string, checkout project.Checkout) string {
	if usedHere == filepath.Join(p.CommonDir, "hooks") {
		return ""
	}
	folder, err := git.Line(git.Client{Dir: checkout.Path}.Read("config", "--type=path", "core.hooksPath"))
	if err != nil || filepath.IsAbs(folder) || isReachable(filepath.Join(checkout.Path, folder)) {
		return ""
	}
	return folder
}

// Lacking is LackedFolder with what to do about it, or nil.
func Lacking(p *project.Project, usedHere string, checkout project.Checkout) *Problem {
	folder := LackedFolder(p, usedHere, checkout)
	if folder == "" {
		return nil
	}
	lacked, source := filepath.Join(checkout.Path, folder), filepath.Join(p.Home(), folder)
	problem := &Problem{Kind: "lacking",
		Detail: "no git hook runs in " + checkout.Path + ", which lacks core.hooksPath " + folder}
	if !isReachable(source) {
		problem.Fix = "Run the project's hook installer there, or take the setting out if nothing uses it."
		problem.Command = text.Command("git", "-C", p.Home(), "config", "--show-origin", "core.hooksPath")
		return problem
	}
	problem.Fix = LackingAdvice + " For this worktree, copy it."
	problem.Command = text.Command("mkdir", "-p", filepath.Dir(lacked)) + " && " + text.Command("cp", "-R", source,
		lacked)
	return problem
}

var absolutePath = regexp.MustCompile(`"(/[^"$\n]+)"|'(/[^'\n]+)'|(?:^|[\s=(!])(/[^\s"'$;:|&<>()]+)`)

// namedPaths lists the absolute paths that an entry spells out.
func (e entry) namedPaths() (paths []string) {
	if e.Kind == symlink || e.Name == hooksPathKey {
		return slices.DeleteFunc([]string{e.text()}, func(path string) bool { return !filepath.IsAbs(path) })
	}
	for line := range strings.Lines(e.text()) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.HasPrefix(line, "#!") {
			continue
		}
		for _, match := range absolutePath.FindAllStringSubmatch(line, -1) {
			paths = append(paths, match[1]+match[2]+match[3])
		}
	}
	return paths
}

// goneCheckouts lists the folders that an entry names, that do not exist, and that were by all signs checkouts.
func goneCheckouts(p *project.Project, e entry) (folders []string) {
	home := p.Home()
	root := p.Config.Worktree.Root
	if !filepath.IsAbs(root) {
		root = filepath.Join(home, root)
	}
	for _, path := range e.namedPaths() {
		var found string
		// The outermost folder that fits is the checkout.
		for folder := filepath.Clean(path); !isReachable(folder); folder = filepath.Dir(folder) {
			parent, below := filepath.Dir(folder), strings.TrimPrefix(path, folder)
			inRoot := parent == home+".worktrees" || parent == root && root != home
			if inRoot || strings.HasPrefix(filepath.Base(folder), task.TemporaryPrefix) {
				found = folder
				break
			}
			// One name alone, such as "sh" in a path of another system, may be in the main checkout by chance.
			if telling := e.Kind != script || strings.Count(below,
				"/") > 1; below != "" && telling && isReachable(home+below) {
				found = folder
			}
		}
		if found != "" && !slices.Contains(folders, found) {
			folders = append(folders, found)
		}
	}
	return folders
}

// Check lists what is wrong with the hooks of all checkouts. It changes nothing.
func Check(p *project.Project) (problems []Problem, _ error) {
	entries, err := readShared(p)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if problem := e.check(p); problem != nil {
			problems = append(problems, *problem)
		}
	}
	if problem := checkTrigger(p); problem != nil {
		problems = append(problems, *problem)
	}
	usedHere, err := p.HooksDir()
	if err != nil {
		return nil, err
	}
	checkouts, err := p.Checkouts()
	for _, checkout := range checkouts {
		if !checkout.Linked() || task.IsTemporary(checkout) {
			continue
		}
		problem := Lacking(p, usedHere, checkout)
		if problem == nil {
			continue
		}
		problems = append(problems, *problem)
		// The main checkout comes first. If even that lacks the folder, the others add nothing.
		if checkout.Main {
			break
		}
	}
	return problems, err
}

func (e entry) check(p *project.Project) *Problem {
	if !e.isActive() {
		return nil
	}
	home := p.Home()
	broken := func(path string) *Problem {
		return &Problem{Kind: "broken", Detail: e.label() + " names " + path + ", which is not there",
			Fix:     "Install the project's hooks again in " + home + ", or do without this one.",
			Command: e.disableCommand(p)}
	}
	if gone := goneCheckouts(p, e); len(gone) > 0 {
		problem := broken(gone[0])
		if mended, safe := e.repointed(gone[0], home); safe && len(e.lackedIn(home, gone[0])) == 0 && !mended.equal(e) {
			problem.Fix, problem.Command = "Point it at "+home+".", RepairCommand
		}
		return problem
	}
	for _, path := range e.namedPaths() {
		// A script may name other paths only to try them.
		if !isReachable(path) && (e.Kind == symlink || e.Name == hooksPathKey || project.Within(home,
			path) && e.runs(path)) {
			return broken(path)
		}
	}
	return nil
}

// isActive is false for a file that git never runs, such as the pre-commit.old that lefthook sets aside.
func (e entry) isActive() bool {
	return e.Kind == setting || !strings.Contains(filepath.Base(e.Name),
		".") && (e.Kind == symlink || e.Mode&0o100 != 0)
}

// runs reports whether a line of the script has the path as its command, outside any condition.
func (e entry) runs(path string) bool {
	for line := range strings.Lines(e.text()) {
		command := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(line, "#!"), "exec "), `"'`)
		if strings.HasPrefix(command, path) {
			return true
		}
	}
	return false
}

// PlanRepair lists the hooks that name a checkout which is gone, and whose files the main checkout has.
func PlanRepair(p *project.Project) (changes []Change, _ error) {
	entries, err := readShared(p)
	for _, e := range entries {
		for _, gone := range goneCheckouts(p, e) {
			mended, safe := e.repointed(gone, p.Home())
			if safe && len(e.lackedIn(p.Home(), gone)) == 0 && !mended.equal(e) {
				changes = append(changes, Change{Label: "hook", Note: "point " + e.label() + " at " + p.Home(),
					entry: mended})
				e = mended
			}
		}
	}
	return changes, err
}
