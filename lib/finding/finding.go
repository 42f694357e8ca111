// Package finding holds what a detector says of the logbook, and the few detectors
// that working verbs show too. A finding is advice: it changes no outcome.
package finding

import (
	"cmp"
	"slices"

	"git-discern/lib/logbook"
	"git-discern/lib/result"
)

// The tones of a finding.
const (
	Attention = "attention"
	Neutral   = "neutral"
	Good      = "good"
)

// Finding is one thing that a detector noticed.
type Finding struct {
	Detector string    `json:"detector"`
	Family   string    `json:"family"`
	Scope    string    `json:"scope"`
	Tone     string    `json:"tone"`
	Subject  string    `json:"subject,omitempty"`
	Summary  string    `json:"summary"`
	Series   []float64 `json:"series,omitempty"`
	// Observed gives the count and its denominator, and Limits what they cannot show.
	Observed string   `json:"observed"`
	Limits   string   `json:"limits"`
	Evidence Evidence `json:"evidence"`
	Basis    *Basis   `json:"basis,omitempty"`
	Strength float64  `json:"strength"`
	NextStep string   `json:"next_step"`
	// Command takes the next step, where one command can.
	Command string `json:"command,omitempty"`
}

// Evidence holds a finding's figures by name.
type Evidence map[string]float64

// Basis says which runs a finding compared, and what they had in common.
type Basis struct {
	Kind     string `json:"kind"`
	Coverage struct {
		Comparable  int    `json:"comparable"`
		Denominator int    `json:"denominator"`
		Unit        string `json:"unit"`
	} `json:"coverage"`
	State struct {
		Version  int  `json:"version"`
		Complete bool `json:"complete"`
	} `json:"validation_state"`
	Matched     []string `json:"matched_conditions"`
	Differing   []string `json:"differing_conditions"`
	Excluded    int      `json:"excluded_events"`
	Limitations []string `json:"limitations"`
	Values      Evidence `json:"values"`
}

// Rule describes a detector, and holds what its findings say unless they say otherwise.
type Rule struct {
	ID, Title, Family, Scope string
	// Threshold is how many of Unit the detector must have seen to say anything.
	Threshold int
	Unit      string

	Tone, Limits, NextStep, Command string
}

// Judge completes what a detector found, strongest first, or drops it for too little evidence.
func (r Rule) Judge(considered int, found []Finding) []Finding {
	if considered < r.Threshold {
		return nil
	}
	for i := range found {
		f := &found[i]
		f.Detector, f.Family, f.Scope = r.ID, r.Family, r.Scope
		f.Tone, f.Limits = cmp.Or(f.Tone, r.Tone, Attention), cmp.Or(f.Limits, r.Limits)
		if f.NextStep == "" {
			f.NextStep, f.Command = r.NextStep, r.Command
		}
	}
	Sort(found)
	return found
}

// Sort puts the strongest finding first.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.Strength != b.Strength {
			return cmp.Compare(b.Strength, a.Strength)
		}
		return cmp.Or(
			cmp.Compare(a.Detector, b.Detector),
			cmp.Compare(a.Subject, b.Subject),
			cmp.Compare(a.Summary, b.Summary),
		)
	})
}

// Hint is the finding in short. Its ID is the detector's.
func (f Finding) Hint() result.Hint {
	return result.Hint{ID: f.Detector, Text: f.Summary + " " + f.NextStep, Command: f.Command}
}

// ForStatus gives the hints, three at most, that status adds on a branch.
func ForStatus(recent logbook.Recent, branch string) []result.Hint {
	const maxHints, extraEvidence = 3, 0
	return branchHints(recent, branch, maxHints, extraEvidence, RefusalLoop)
}

// ForDone gives the hint, one at most, that done adds on a branch. Since nobody
// asked for it, it needs one more run of evidence than the full report does.
func ForDone(recent logbook.Recent, branch string) []result.Hint {
	const maxHints, extraEvidence = 1, 1
	return branchHints(recent, branch, maxHints, extraEvidence, DoneThrash, SkippedPrepare, DirtyDoneChurn)
}

// branchHints gives the strongest findings about a branch. Each detector's threshold is raised by extraEvidence.
func branchHints(recent logbook.Recent, branch string, maxHints, extraEvidence int, detectors ...Inline) []result.Hint {
	var runs []*logbook.Entry
	for _, entry := range recent.Entries {
		if entry.Analyzed() && entry.By() != logbook.ByHuman {
			runs = append(runs, entry)
		}
	}
	var findings []Finding
	for _, detector := range detectors {
		considered, found := detector.Detect(runs)
		findings = append(findings, detector.Judge(considered-extraEvidence, found)...)
	}
	Sort(findings)
	var hints []result.Hint
	for _, f := range findings {
		if f.Subject == branch && len(hints) < maxHints {
			hints = append(hints, f.Hint())
		}
	}
	return hints
}
