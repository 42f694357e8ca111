package proof

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// line is stored, and shown under --plain too, so it has no symbols.
func (r *Record) line() string {
	passed := "passed " + text.Count(len(r.Completion.Checks), "check")
	if held := len(r.Completion.Standards); held > 0 {
		passed += " and " + text.Count(held, "standard")
	}
	parts := []string{r.subject() + " " + passed}
	if reused := r.reused(); reused != "" {
		parts = append(parts, "reused: "+reused)
	}
	if size := r.size(); size != "" {
		parts = append(parts, size)
	}
	if met := r.concluded(Met); len(met) > 0 {
		parts = append(parts, "met: "+strings.Join(met, ", "))
	}
	if unmet := r.Unmet(); len(unmet) > 0 {
		parts = append(parts, "unmet, so landing needs a variance: "+strings.Join(unmet, ", "))
	}
	if r.Completion.Partial {
		parts = append(parts, "not all files were checked out")
	}
	if r.Mode == Report {
		parts = append(parts, "report only")
	}
	return strings.Join(parts, "; ")
}

// reused names the checks that did not run, by the commits on which they did.
func (r *Record) reused() string {
	var commits []string
	labels := map[string][]string{}
	add := func(label, commit string) {
		if commit != "" && labels[commit] == nil {
			commits = append(commits, commit)
		}
		labels[commit] = append(labels[commit], label)
	}
	for _, check := range r.Completion.Checks {
		add(check.Label, check.ReusedFrom)
	}
	for _, standard := range r.Completion.Standards {
		add(StandardLabel+standard.Name, standard.ReusedFrom)
	}
	var groups []string
	for _, commit := range commits {
		groups = append(groups, strings.Join(labels[commit], ", ")+" from "+git.ShortID(commit))
	}
	return strings.Join(groups, ", and ")
}

// Rebranch names the branch that a pass on a detached HEAD was for.
func (r *Record) Rebranch(branch string) {
	r.Proof.Branch = branch
	r.Proof.Line = r.line()
}

func (r *Record) subject() string {
	return cmp.Or(r.Proof.Branch, "detached HEAD") + " at " + r.Proof.Head
}

func (r *Record) size() string {
	stat := r.Proof.Diffstat
	if stat == nil || stat.FilesTotal == 0 {
		return ""
	}
	return fmt.Sprintf("%s +%d -%d against %s",
		text.Count(stat.FilesTotal, "file"), stat.Insertions, stat.Deletions, r.Proof.Trunk)
}

// Render writes the Proof page into the page's current section.
func (r *Record) Render(p *page.Page, now time.Time) {
	var checks []string
	for _, check := range r.Completion.Checks {
		if check.ReusedFrom == "" {
			checks = append(checks, check.Label+" "+text.Seconds(check.DurationS))
		}
	}
	passed := text.Ago(r.Completion.At, now)
	if r.Mode == Report {
		passed += ", report only"
	}
	fields := []page.Field{
		{Label: "Commit", Value: r.subject()},
		{Label: "Passed", Value: passed},
		{Label: "Change", Value: r.size()},
		{Label: "Checks", Value: p.Join(checks...)},
		{Label: "Reused", Value: r.reused()},
	}
	for _, standard := range r.Completion.Standards {
		fields = append(fields, page.Field{Label: "Standard", Value: standard.Name + " " + standard.String()})
	}
	for _, answer := range r.Evidence {
		question := strings.Join(strings.Fields(answer.Question), " ")
		field := page.Field{Label: "Checkpoint", Value: answer.ID + " " + answer.Conclusion + ": " + question}
		if answer.Conclusion == Unmet {
			field.Value, field.Tone = field.Value+" Why not: "+answer.Why, page.Warn
		}
		fields = append(fields, field)
	}
	p.Fields(fields...)
}

// String sets the value beside its limit: "81.5, at least 80".
func (s Standard) String() string { return s.Figure() + ", " + Bound(s.Direction, s.Limit) }

// Figure is the value for a reader. One from 1 up has at most four decimals, since a rate may have no end.
func (s Standard) Figure() string {
	if size := math.Abs(s.Value); size >= 1 && size < 1e9 {
		return text.Number(math.Round(s.Value*1e4) / 1e4)
	}
	return text.Number(s.Value)
}

// Bound words a standard's limit: "at least 80".
func Bound(direction string, limit float64) string {
	if direction == "up" {
		return "at least " + text.Number(limit)
	}
	return "at most " + text.Number(limit)
}
