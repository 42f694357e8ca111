package doctor

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"git-discern/lib/logbook"
	"git-discern/lib/text"
)

// logbook never fails: no verb's outcome depends on it.
func (e examination) logbook() checks {
	switch {
	case e.Config.Path == "":
		return healthy("off, as in any repository without discern.toml").inState("disabled")
	case !e.Config.Logs():
		return problem(Warn, "the logbook is off, so status and patterns know nothing of past runs",
			"To keep one, take record_logbook out of [project].", "").inState("disabled")
	}
	dir := logbook.Dir(e.StateDir())
	denied := func(path string) checks {
		return problem(Warn, "nothing is recorded, since "+path+" cannot be read and written",
			"Make it yours, and writable.", text.Command("ls", "-ld", path)).inState("write_denied")
	}
	invalid := func(path, what string) checks {
		return problem(Warn, "nothing is recorded, since "+path+" is not "+what, "Move it away.",
			text.Command("mv", path, path+".invalid")).inState("invalid")
	}
	// The recorder makes the folders that are missing, below the deepest one that is there.
	deepest := dir
	for !exists(deepest) {
		deepest = filepath.Dir(deepest)
	}
	if info, err := os.Stat(deepest); err != nil || !info.IsDir() {
		return invalid(deepest, "a folder")
	} else if unix.Access(deepest, unix.R_OK|unix.W_OK|unix.X_OK) != nil {
		return denied(deepest)
	}
	current := logbook.MonthFile(dir, time.Now())
	if info, err := os.Lstat(current); err == nil && !info.Mode().IsRegular() {
		return invalid(current, "a regular file")
	} else if err == nil && unix.Access(current, unix.R_OK|unix.W_OK) != nil {
		return denied(current)
	}
	months, err := logbook.MonthFiles(dir)
	if err != nil {
		return denied(dir)
	}
	if len(months) == 0 {
		return healthy("empty so far").inState("empty")
	}
	return readMonth(filepath.Join(dir, months[len(months)-1]), len(months))
}

// readMonth lets a few bad lines pass: a crash tears one, and readers skip it.
func readMonth(path string, months int) checks {
	var parser logbook.Parser
	var good, bad int
	file, err := os.Open(path)
	if err == nil {
		err = errors.Join(logbook.EachLine(file, func(line []byte) {
			if _, parsed := parser.Parse(line); parsed {
				good++
			} else {
				bad++
			}
		}), file.Close())
	}
	detail := text.Count(good, "event") + " in " + filepath.Base(path)
	if bad > 0 {
		detail += ", and " + text.Count(bad, "line") + " that readers skip"
	}
	switch {
	case err != nil:
		return fromError(Warn, err).inState("invalid")
	case bad > good:
		return problem(Warn, detail, "See what else writes to "+path+". The good lines still count.",
			"").inState("invalid")
	case good == 0 && months == 1:
		return healthy("empty so far").inState("empty")
	}
	return healthy("%s", detail).inState("recording")
}
