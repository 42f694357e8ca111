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
	stdout, exit := w.shell(dir, strings.TrimSuffix(command, " --json")+" --json")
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

// checkLandingWorks takes new tasks all the way, one alone and then two in a batch.
// On the way it may be told to remove a lock.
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
	submit := func(name string) (dir string) {
		insist(w.main, "git discern start "+name)
		dir = strings.TrimSpace(w.must(w.main, "git discern worktree path "+name))
		w.must(dir, "touch "+name+" && git add . && git commit -qm Last")
		w.must(dir, "git discern done && git discern accept queue")
		return dir
	}
	alone, left, right := submit("alone"), submit("left"), submit("right")
	insist(w.main, "git discern accept --target alone --confirmed")
	w.must(w.main, "test -f alone && git notes --ref discern show main && test ! -e "+alone)
	// What the agents left in the queue is in this batch too, and some of that may be set back.
	stdout, _ := w.shell(w.main, "git discern accept --all --confirmed --json")
	if _, exit := w.shell(w.main, "test -f left -a -f right -a ! -e "+left+" -a ! -e "+right); exit != 0 {
		w.t.Errorf("the last batch did not land:\n%s", stdout)
	}
}

// checkTrunkWasProven returns how often it moved. Within a batch, only the tip must have passed.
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

// checkHistory looks at the shape of the trunk, and at the note of each landing. It returns their number.
func (w *world) checkHistory(strategy string) (landings int) {
	line := w.must(w.main, "git rev-list --first-parent main")
	for tip := range strings.FieldsSeq(w.must(w.main, "git rev-list --walk-reflogs main")) {
		if !strings.Contains(line, tip) {
			w.t.Errorf("the trunk was at %s, which has left its first-parent line", tip)
		}
	}
	if merges := w.must(w.main, "git rev-list --merges main"); merges != "" && strategy != "merge" {
		w.t.Errorf("the trunk of a project that lands by %s has merges:\n%s", strategy, merges)
	}
	submitted := map[string]bool{}
	notes := w.must(w.main, "git log -z --first-parent --notes=discern --format=%N main")
	for note := range strings.SplitSeq(notes, "\x00") {
		if !gjson.Get(note, "subject").Exists() {
			continue
		}
		original := gjson.Get(note, "submitted").Str
		if submitted[original] {
			w.t.Errorf("%s landed twice", original)
		}
		submitted[original] = true
		if w.must(w.main, "git for-each-ref --contains "+original+" refs/heads/main refs/discern/landed") == "" {
			w.t.Errorf("nothing keeps %s, which has landed", original)
		}
	}
	return len(submitted)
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
