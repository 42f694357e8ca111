// Command git-discern-patterns reports what the logbook says about how work gets
// done, and seals or resets it.
package main

import (
	"os"
	"regexp"
	"strconv"
	"time"

	"git-discern/lib/result"
	"git-discern/lib/verb"
)

type options struct {
	all, stats     bool
	since, archive string
	// An empty value, as from an unset variable, must not pass for no option.
	hasSince, hasArchive bool
}

func main() {
	app := verb.New("patterns", "Report what the logbook says about how work gets done.")
	var opts options
	report := app.Command("report", "Report findings or stats.").Default()
	report.Flag("all", "Show every finding, and every detector's state.").Short('a').BoolVar(&opts.all)
	report.Flag("stats", "Show counts and durations in place of findings.").BoolVar(&opts.stats)
	report.Flag("since", "Leave out what came before a date (2026-07-01, in UTC) or an age (30d, 2w).").
		PlaceHolder("DATE").IsSetByUser(&opts.hasSince).StringVar(&opts.since)
	report.Flag("logbook-file", "Read a sealed archive in place of the active logbook.").
		PlaceHolder("NAME").IsSetByUser(&opts.hasArchive).StringVar(&opts.archive)
	app.Command("archives", "List the sealed archives.")
	verb.WithDryRun(app.Command("seal", "Move the active logbook into an archive, after asking."))
	verb.WithDryRun(app.Command("reset", "Delete the active logbook, after asking. Archives are kept."))
	app.Example("See what keeps going wrong.", "git discern patterns")
	app.Example("Sum up the last month's work.", "git discern patterns --stats --since 30d")
	app.Example("Keep the history so far, and start afresh.", "git discern patterns seal")
	os.Exit(app.Run(os.Args[1:], func(call *verb.Call) (verb.Report, error) {
		switch call.Command {
		case "archives":
			return listArchives(call)
		case "seal":
			return sealing.run(call)
		case "reset":
			return resetting.run(call)
		}
		return opts.report(call)
	}))
}

// parseSince takes only forms that have one meaning. Git's own parser turns any typo into now.
func parseSince(value string, now time.Time) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, "2006-01", time.RFC3339} {
		if since, err := time.Parse(layout, value); err == nil {
			return since.UTC(), nil
		}
	}
	if age := regexp.MustCompile(`^(\d{1,4})([dw])$`).FindStringSubmatch(value); age != nil {
		days, _ := strconv.Atoi(age[1])
		if age[2] == "w" {
			days *= 7
		}
		return now.UTC().AddDate(0, 0, -days).Truncate(time.Second), nil
	}
	return time.Time{}, result.Errorf(result.InvalidValue, "--since cannot be %q", value).
		Hint("Give a date such as 2026-07-01 or 2026-07-01T09:00:00Z, or an age such as 30d or 2w.", "git discern patterns --since 30d")
}
