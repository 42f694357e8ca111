// Package coverage counts which of the known jobs a config gives a command.
package coverage

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/config"
)

// Coverage sorts the known jobs. One that has a command counts, whatever [setup] says of it.
type Coverage struct {
	// Verdict is "full", "partial" or "none".
	Verdict       string   `json:"verdict"`
	Wired         []string `json:"wired"`
	Absent        []string `json:"absent"`
	NotApplicable []string `json:"not_applicable"`
}

// Of is the coverage of a config.
func Of(c *config.Config) Coverage {
	found := Coverage{"partial", []string{}, []string{}, []string{}}
	for _, name := range config.KnownJobs {
		switch {
		case slices.ContainsFunc(c.Jobs, func(job config.Job) bool { return job.Name == name }):
			found.Wired = append(found.Wired, name)
		case slices.Contains(c.Setup.NotApplicable, name):
			found.NotApplicable = append(found.NotApplicable, name)
		default:
			found.Absent = append(found.Absent, name)
		}
	}
	if len(found.Wired) == 0 {
		found.Verdict = "none"
	} else if len(found.Absent) == 0 {
		found.Verdict = "full"
	}
	return found
}

func (c Coverage) String() string {
	parts := []string{fmt.Sprintf("%d of %d known jobs", len(c.Wired), len(c.Wired)+len(c.Absent))}
	if len(c.Absent) > 0 {
		parts = append(parts, "absent: "+strings.Join(c.Absent, ", "))
	}
	if len(c.NotApplicable) > 0 {
		parts = append(parts, "not applicable: "+strings.Join(c.NotApplicable, ", "))
	}
	return strings.Join(parts, "; ")
}
