package verb

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"git-discern/lib/logbook"
	"git-discern/lib/result"
)

// caught is a panic with the place that it came from.
type caught struct {
	value any
	frame string
	stack []byte
}

// catch must be called while the panic is under way.
func catch(value any) caught {
	if earlier, ok := value.(caught); ok {
		return earlier
	}
	found := caught{value: value, stack: debug.Stack()}
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for panicking, more := false, true; more && found.frame == ""; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if panicking && !strings.HasPrefix(frame.Function, "runtime.") {
			found.frame = fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
	}
	return found
}

func (c *Call) crash(value any) int {
	found := catch(value)
	failure := result.Errorf(result.InternalError, "git discern %s crashed: %v", c.name, found.value)
	if path, err := c.saveCrashReport(found); err == nil {
		failure.Hint("This is a bug. Please report it, with the file "+path, "")
	} else {
		failure.Hint(fmt.Sprintf("This is a bug at %s. No report could be saved: %v", found.frame, err), "")
	}
	crash := &logbook.Crash{Name: fmt.Sprintf("%T", found.value), Frame: found.frame}
	c.record(logbook.Ending{Outcome: logbook.Failed, Error: string(failure.Slug), Crash: crash}, nil)
	return c.fail(failure, exitCrash)
}

func (c *Call) saveCrashReport(found caught) (string, error) {
	file, err := os.CreateTemp("", "git-discern-crash-*.txt")
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintf(file, "git discern %s %s\n%s %s/%s\nflags: %s\n\npanic: %v\n\n%s",
		c.name, Version, runtime.Version(), runtime.GOOS, runtime.GOARCH,
		strings.Join(c.flags, " "), found.value, found.stack)
	return file.Name(), errors.Join(err, file.Close())
}
