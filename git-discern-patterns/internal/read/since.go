package read

import (
	"regexp"
	"strconv"
	"time"

	"git-discern/lib/result"
)

// ParseSince reads the value of --since. It does not ask git, whose date parser turns any typo into now.
func ParseSince(value string, now time.Time) (time.Time, error) {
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
	const advice = "Give a date such as 2026-07-01 or 2026-07-01T09:00:00Z, or an age such as 30d or 2w."
	return time.Time{}, result.Errorf(result.InvalidValue, "--since cannot be %q", value).
		Hint(advice, "git discern patterns --since 30d")
}
