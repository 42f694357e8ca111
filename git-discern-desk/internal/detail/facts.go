package detail

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-desk/internal/fleet"
	"git-discern/git-discern-desk/internal/screen"
	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/text"
)

// Facts is the part of the overview that needs no more than the snapshot.
func Facts(f *fleet.Fleet, t *fleet.Task, now time.Time) (lines screen.Lines) {
	if t.Kind == fleet.Main {
		for _, advice := range f.Attention {
			lines.Item(screen.Toned(page.Warn, "! "), page.Normal, advice.Text)
		}
	}
	if t.Summary.Brief != "" {
		lines.Add(page.Normal, t.Summary.Brief)
	}
	lines.Gap()
	var labels []string
	var values []screen.Cell
	add := func(label string, tone page.Tone, value string) {
		if value != "" {
			labels, values = append(labels, label), append(values, screen.Toned(tone, value))
		}
	}
	add("Next", page.Accent, withTitle(t.Action.Text, t))
	add("Proof", page.Normal, proofWords(t))
	for _, checkpoint := range t.UnmetCheckpoints {
		add("Checkpoint", page.Warn, checkpoint.String())
	}
	add("Landing", page.Normal, landingWords(f, t))
	if conflicts := t.TrialMerge.Conflicts; len(conflicts) > 0 {
		add("Conflicts", page.Bad, "with "+f.Trunk+" in "+text.List(conflicts, 5))
	}
	add("Collides", page.Warn, collisionWords(t))
	add("Pull request", page.Normal, pullRequestWords(t.PullRequest, now))
	for _, server := range t.Servers {
		add(server.Name, page.Normal, cmp.Or(server.URL, "running"))
	}
	if t.Untrusted {
		add("Trust", page.Warn, "holds someone else's commits, so the trunk's settings set it up")
	}
	if t.Parent != nil {
		add("Built on", page.Normal, screen.Join(cmp.Or(t.Parent.Title, t.Parent.ID), t.Parent.State))
	} else if from := t.Summary.CreatedFrom; from != nil {
		add("From", page.Normal, git.ShortName(from.Ref)+" at "+git.ShortID(from.Commit))
	}
	if t.Head != "" {
		add("Commit", page.Normal, screen.Join(git.ShortID(t.Head), driftWords(t)))
	}
	add("Path", page.Dim, text.Printable(t.Path))
	for i, label := range screen.Labels(labels) {
		lines.Item(label, values[i].Tone, values[i].Text)
	}
	return lines
}

// withTitle puts the task's title where a word of the sentence is its id. A path that holds the id stays.
func withTitle(sentence string, t *fleet.Task) string {
	words := strings.Split(sentence, " ")
	for i, word := range words {
		if t.ID != "" && strings.TrimRight(word, ".,:") == t.ID {
			words[i] = t.Title() + strings.TrimPrefix(word, t.ID)
		}
	}
	return strings.Join(words, " ")
}

func proofWords(t *fleet.Task) string {
	switch {
	case t.Proof.Proof != nil:
		line := t.Proof.Proof.Line
		_, rest, _ := strings.Cut(line, verdict(line))
		return verdict(line) + rest
	case len(t.FailedChecks) > 0:
		return "failed " + text.List(t.FailedChecks, 5)
	case t.Proof.Status == proof.Missing:
		return ""
	}
	return t.Proof.Reason
}

func landingWords(f *fleet.Fleet, t *fleet.Task) string {
	consent, place := strings.ReplaceAll(t.Consent, "-", " "), ""
	if consent == "" && t.Authority.Source == landing.EffortGrant {
		consent = "granted"
	}
	if t.Queued.Position > 0 {
		place = strconv.Itoa(t.Queued.Position) + " of " + strconv.Itoa(len(f.Queue)) + " in the queue"
	}
	return screen.Join(consent, place)
}

func collisionWords(t *fleet.Task) string {
	var others []string
	for _, collision := range t.Collisions {
		others = append(others, collision.With.Title()+" ("+text.Count(collision.Files, "file")+")")
	}
	if len(others) == 0 {
		return ""
	}
	return "with " + text.List(others, 5)
}

func pullRequestWords(pr *fleet.PullRequest, now time.Time) string {
	if pr == nil {
		return ""
	}
	facts := []string{"#" + strconv.Itoa(pr.Number), pr.State, strings.ReplaceAll(pr.Review, "_", " ")}
	if pr.Draft {
		facts = append(facts, "draft")
	}
	if pr.Checks != "" {
		facts = append(facts, "checks "+pr.Checks)
	}
	if !pr.CheckedAt.IsZero() {
		facts = append(facts, "as of "+text.Ago(pr.CheckedAt, now))
	}
	return strings.TrimSpace(screen.Join(facts...) + "\n" + pr.URL)
}

func driftWords(t *fleet.Task) string {
	count := func(n fleet.Count, where string) string {
		if n == "" || n == "0" {
			return ""
		}
		return string(n) + " " + where
	}
	ahead, behind := t.Drift()
	return screen.Join(count(ahead, "ahead"), count(behind, "behind"))
}
