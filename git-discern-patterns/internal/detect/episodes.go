package detect

import (
	"fmt"

	"git-discern/lib/finding"
	"git-discern/lib/text"
)

// episodes counts the times that some advice was given, and what came of it. An episode is resolved once the
// logbook shows that it was followed or that the moment for it passed. Any other one is censored: it tells nothing.
type episodes struct{ fired, followed, notFollowed int }

func (e episodes) resolved() int { return e.followed + e.notFollowed }

func (e *episodes) resolve(followed bool) {
	if followed {
		e.followed++
	} else {
		e.notFollowed++
	}
}

// finding sums the episodes up. The summary's format takes the times followed, and then the times resolved.
func (e episodes) finding(subject, summaryFormat, nextStep string) finding.Finding {
	f := finding.Finding{
		Subject: subject, NextStep: nextStep,
		// The cap keeps a hint that is shown all day from ranking above every other finding.
		Strength: float64(min(max(e.notFollowed, 1), 10)),
		Summary:  fmt.Sprintf(summaryFormat, e.followed, e.resolved()),
		Observed: fmt.Sprintf("It came up %s, and the logbook shows what followed in %d.",
			text.Count(e.fired, "time"), e.resolved()),
		Evidence: finding.Evidence{
			"fired": float64(e.fired), "followed": float64(e.followed),
			"not_followed": float64(e.notFollowed), "censored": float64(e.fired - e.resolved()),
		},
	}
	if e.notFollowed == 0 {
		f.Tone, f.NextStep = finding.Good, "Nothing to do."
	}
	return f
}
