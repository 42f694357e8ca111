package main

import (
	"slices"
	"time"

	"git-discern/git-discern-dev/internal/logs"
	"git-discern/git-discern-dev/internal/servers"
	"git-discern/lib/dev"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const followInterval = 100 * time.Millisecond

type logsData struct {
	Logs []logData `json:"logs"`
}

type logData struct {
	Name    string   `json:"name"`
	LogPath string   `json:"log_path"`
	Lines   []string `json:"lines"`
}

func (opts *options) showLogs(call *verb.Call, t servers.Task) (verb.Report, error) {
	_, recorded, err := dev.Format.ReadAll(dev.Dir(t.Checkout))
	if err != nil {
		call.Warn(err.Error())
	}
	recorded = slices.DeleteFunc(recorded, func(server *dev.Server) bool { return !opts.selects(server.Name) })
	switch {
	case len(recorded) == 0:
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "no such server has run in %s", t.ID).
			Hint("Start its servers.", t.Command())
	case opts.lines < 0:
		return verb.Report{}, result.Errorf(result.InvalidValue, "--lines cannot be negative")
	}
	readers := make([]*logs.Reader, len(recorded))
	for i, server := range recorded {
		readers[i] = logs.NewReader(t.LogPath(server.Name))
		defer readers[i].Close()
	}
	for most := opts.lines; ; most = -1 {
		// This look comes before the read, so that a server's last words are not missed.
		last := !opts.follow || len(opts.running(t)) == 0
		var found []logData
		for i, server := range recorded {
			lines, err := readers[i].Lines()
			if err != nil {
				return verb.Report{}, err
			}
			if last {
				lines = append(lines, readers[i].Rest()...)
			}
			if most >= 0 {
				lines = lines[max(0, len(lines)-most):]
			}
			found = append(found, logData{server.Name, t.LogPath(server.Name), append([]string{}, lines...)})
		}
		if last {
			warnOfEnded(call, t, recorded)
			return logReport(found), nil
		}
		if err := call.Stream(logReport(found)); err != nil {
			return verb.Report{}, err
		}
		time.Sleep(followInterval)
	}
}

// warnOfEnded keeps an old log from passing for that of a quiet server.
func warnOfEnded(call *verb.Call, t servers.Task, recorded []*dev.Server) {
	for _, server := range recorded {
		if !t.IsRunning(server.Name) {
			call.Warn(server.Name + " is not running; it ended with " + t.Ending(server.Name))
		}
	}
}

func logReport(found []logData) verb.Report {
	return verb.Report{Data: logsData{found}, Render: func(p *page.Page) {
		for _, log := range found {
			prefix := ""
			if len(found) > 1 {
				prefix = log.Name + " | "
			}
			for _, line := range log.Lines {
				p.Verbatim(prefix + text.Printable(text.AsShown(line)))
			}
		}
	}}
}
