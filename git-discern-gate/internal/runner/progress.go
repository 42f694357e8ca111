package runner

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"git-discern/lib/operation"
	"git-discern/lib/shell"
)

// Refresh brings the record of another process's run up to now. A job that is running gets its
// time so far and the progress that it last printed, and a log that is gone is no longer named.
func Refresh(run *operation.Record) {
	for i := range run.Jobs {
		j := &run.Jobs[i]
		if _, err := os.Stat(j.OutputPath); err != nil {
			j.OutputPath = ""
		} else if j.State == operation.JobRunning {
			j.DurationS = time.Since(j.StartedAt).Round(time.Millisecond).Seconds()
			j.Note = unitsDone(j.OutputPath)
		}
	}
}

// unitsDone words the last valid DISCERN_PROGRESS line near the end of a log.
func unitsDone(logPath string) string {
	log, err := os.Open(logPath)
	if err != nil {
		return ""
	}
	defer log.Close()
	tail, _ := shell.Tail(log)
	for _, line := range slices.Backward(strings.Split(tail, "\n")) {
		document, marked := strings.CutPrefix(line, "DISCERN_PROGRESS ")
		units := gjson.Get(document, "units")
		completed, total := units.Get("completed"), units.Get("total")
		if marked && gjson.Valid(document) && completed.Type == gjson.Number && total.Type == gjson.Number {
			return strings.TrimSpace(fmt.Sprintf("%d of %d %.40s", completed.Int(), total.Int(), units.Get("kind").Str))
		}
	}
	return ""
}
