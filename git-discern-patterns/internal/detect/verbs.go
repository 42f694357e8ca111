package detect

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/git-discern-patterns/internal/command"
	"git-discern/git-discern-patterns/internal/event"
	"git-discern/git-discern-patterns/internal/history"
	"git-discern/git-discern-patterns/internal/list"
	"git-discern/lib/config"
	"git-discern/lib/finding"
	"git-discern/lib/text"
)

// A project need not want what a tip offers, so one that is passed over is no fault.
var tipAdoption = detector{find: findTipAdoption, Rule: finding.Rule{
	ID: "tip-adoption", Title: "What comes of the desk's tips", Family: behavior, Tone: finding.Neutral,
	Threshold: minRepeats, Unit: "tips shown",
	Limits: "Anyone's run counts, whether or not the tip was its cause.",
}}

func findTipAdoption(h *history.History) (considered int, found []finding.Finding) {
	considered, byCommand := countTips(h)
	for taught, counted := range byCommand {
		if counted.resolved() < minRepeats {
			continue
		}
		summary := "The tip on " + taught.Name + " was followed by a run of it %d of %d times."
		f := counted.finding(taught.TipID(), summary, "See whether it is of use in this project.")
		if f.Tone != finding.Good && h.Installed(taught.Verb) {
			f.Command = "git discern " + taught.Name + " -h"
		}
		found = append(found, f)
	}
	return considered, found
}

// countTips waits, after each tip, for a run of its command or for the same tip again.
func countTips(h *history.History) (shown int, byCommand map[command.Command]*episodes) {
	byTip := map[string]command.Command{}
	for _, c := range command.All() {
		byTip[c.TipID()] = c
	}
	type episode struct {
		counts *episodes
		desk   *event.Event
	}
	byCommand = map[command.Command]*episodes{}
	open := map[string]episode{}
	end := func(name string, by *event.Event, followed bool) {
		if e, ok := open[name]; ok {
			// The desk has no MCP client, so unlike other comparisons this one leaves the client out.
			if by.Epoch != "" && by.Epoch == e.desk.Epoch && by.Writer == e.desk.Writer {
				e.counts.resolve(followed)
			}
			delete(open, name)
		}
	}
	for _, run := range h.Runs {
		if !run.Automated {
			end(run.Verb, run, true)
		}
		for _, id := range run.Tips {
			shown++
			taught, known := byTip[id]
			if !known {
				continue
			}
			end(taught.Name, run, false)
			if byCommand[taught] == nil {
				byCommand[taught] = new(episodes)
			}
			byCommand[taught].fired++
			open[taught.Name] = episode{byCommand[taught], run}
		}
	}
	return shown, byCommand
}

var dormantVerbs = detector{find: findDormantVerbs, Rule: finding.Rule{
	ID: "dormant-verbs", Title: "Verbs that nobody runs", Family: behavior, Tone: finding.Neutral,
	Threshold: 20, Unit: "runs",
	Limits:   "Runs in CI, previews and sealed history do not count, and not every project needs every verb.",
	NextStep: "See what they do.",
	Command:  "git discern help",
}}

func findDormantVerbs(h *history.History) (int, []finding.Finding) {
	expected := expectedVerbs(h)
	dormant := slices.Clone(expected)
	seen := map[string]bool{}
	for _, run := range h.Runs {
		if !seen[run.Verb] {
			seen[run.Verb] = true
			dormant = slices.DeleteFunc(dormant, func(word string) bool { return word == command.FirstWord(run.Verb) })
		}
	}
	if len(dormant) == 0 {
		return len(h.Runs), nil
	}
	return len(h.Runs), []finding.Finding{{
		Strength: 1,
		Summary:  "No run is on record for " + strings.Join(dormant, ", ") + ".",
		Observed: fmt.Sprintf("%d of %d installed verbs, in %s.",
			len(dormant), len(expected), text.Count(len(h.Runs), "run")),
		Evidence: finding.Evidence{
			"dormant": float64(len(dormant)), "verbs": float64(len(expected)), "runs": float64(len(h.Runs)),
		},
	}}
}

// expectedVerbs are the first words of the installed commands that everyday work could put on record.
func expectedVerbs(h *history.History) []string {
	// The reader is running patterns, servers log only the verbs that they run, and setup happens once.
	exempt := []string{"patterns", "serve", "setup", "mcp"}
	if h.Config.Repository.Landing == config.LandPullRequest {
		exempt = append(exempt, "accept")
	} else {
		exempt = append(exempt, "pr", "sync")
	}
	byVerb := list.Sets[string]{}
	for _, c := range command.All() {
		if word := command.FirstWord(c.Name); !slices.Contains(exempt, word) {
			byVerb.Add(c.Verb, word)
		}
	}
	var expected []string
	for verb, words := range byVerb {
		if h.Installed(verb) {
			expected = append(expected, list.SortedKeys(words)...)
		}
	}
	slices.Sort(expected)
	return expected
}
