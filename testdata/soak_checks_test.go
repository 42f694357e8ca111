package scenarios

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// ordinaryWork matches the advice that goes on with the work, and so mends nothing.
var ordinaryWork = regexp.MustCompile(`discern (start|done|setup)\b|git commit| commit --all`)

// followHints pastes what status advises, and what that advises in turn, until no trace of a kill is left.
func (w *world) followHints() {
	var left []string
	for range 12 {
		w.follow(w.main, "git discern status --all", 3)
		for _, dir := range w.taskFolders() {
			w.follow(dir, "git discern status", 3)
		}
		if left = w.traces(); len(left) == 0 {
			return
		}
	}
	w.t.Errorf("following the hints did not clear:\n%s", strings.Join(left, "\n"))
}

func (w *world) follow(dir, command string, depth int) {
	if !strings.Contains(command, "discern ") {
		w.shell(dir, command)
		return
	}
	stdout, exit := w.shell(dir, command+" --json")
	if exit == 70 {
		w.t.Errorf("%s crashed in %s", command, dir)
	}
	if depth == 0 || exit == 0 && !strings.Contains(command, " status") {
		return
	}
	for _, hint := range gjson.Get(stdout, "hints").Array() {
		if _, next, ok := strings.Cut(hint.Str, " Run: "); ok && !ordinaryWork.MatchString(next) {
			w.follow(dir, next, depth-1)
		}
	}
}

func (w *world) taskFolders() []string {
	folders, _ := filepath.Glob(w.main + ".worktrees/*")
	return folders
}

// traces lists what kills have left. It goes by the files, not by what status says of them.
func (w *world) traces() (left []string) {
	gitDir := filepath.Join(w.main, ".git")
	for _, pattern := range []string{"discern/landing.json", "worktrees/*/discern/update.json", "worktrees/*/locked"} {
		found, _ := filepath.Glob(filepath.Join(gitDir, pattern))
		left = append(left, found...)
	}
	entries, _ := filepath.Glob(filepath.Join(gitDir, "worktrees/*"))
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(entry, "discern/worktree-ready")); err != nil {
			left = append(left, entry+" is not set up")
		}
	}
	if folders := w.taskFolders(); len(folders) != len(entries) {
		left = append(left, "git's worktrees are not the folders "+strings.Join(folders, " "))
	}
	changes, _ := w.shell(w.main, "git status --porcelain")
	if changes = strings.ReplaceAll(changes, " M "+ownersFile+"\n", ""); changes != "" {
		left = append(left, "the trunk's checkout has changes:\n"+changes)
	}
	return left
}

// checkLandingWorks takes a new task all the way. On the way it may be told to remove a lock.
func (w *world) checkLandingWorks() {
	insist := func(dir, command string) {
		for range 3 {
			stdout, exit := w.shell(dir, command+" --json")
			removal := gjson.Get(stdout, `hints.#(%"* Run: rm *")`).Str
			if exit == 0 {
				return
			}
			if removal == "" {
				break
			}
			w.t.Logf("%s: %s", command, removal)
			_, paste, _ := strings.Cut(removal, " Run: ")
			w.must(dir, paste)
		}
		w.t.Fatalf("after the hints, %s still fails", command)
	}
	insist(w.main, "git discern start last")
	dir := strings.TrimSpace(w.must(w.main, "git discern worktree path last"))
	w.must(dir, "echo last >last && git add last && git commit -qm Last && git discern done")
	insist(w.main, "git discern accept --target last --confirmed")
	w.must(w.main, "test -f last && git notes --ref discern show main && test ! -e "+dir)
}

// checkTrunkWasProven returns the number of landings.
func (w *world) checkTrunkWasProven() int {
	proven := w.must(w.root, "cat proven")
	moves := strings.Split(strings.TrimSpace(w.must(w.main, "git log --walk-reflogs --format='%T %H' main")), "\n")
	for _, move := range moves {
		if tree, commit, _ := strings.Cut(move, " "); !strings.Contains(proven, tree) {
			w.t.Errorf("the trunk was at %s, whose files never passed the gate", commit)
		}
	}
	return len(moves) - 1
}

// checkNothingIsLost looks in the history of every ref, in the checkouts, and among the files that removals saved.
func (w *world) checkNothingIsLost() {
	kept := map[string]bool{}
	note := func(content string) {
		for _, line := range regexp.MustCompile(`written-by-\w+-\d+`).FindAllString(content, -1) {
			kept[line] = true
		}
	}
	note(w.must(w.main, "git log --all --patch -m --format="))
	for _, folder := range append(w.taskFolders(), w.main, filepath.Join(w.main, ".git/discern/recovery")) {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == ".git" {
				return fs.SkipDir
			}
			content, _ := os.ReadFile(path)
			note(string(content))
			return nil
		})
	}
	for line, path := range w.written {
		if !kept[line] {
			w.t.Errorf("%s is lost from %s", line, path)
		}
	}
}
