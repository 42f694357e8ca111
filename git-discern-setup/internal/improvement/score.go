// Package improvement scores a project's setup by what can be checked without running it, and picks the next step.
package improvement

import (
	"slices"

	"git-discern/lib/result"
)

// BelowMinScore is the slug of a score that is lower than the caller asked for.
const BelowMinScore result.Slug = "below_min_score"

// The statuses of a rule. Partial earns half the weight, and a rule that does not apply is left out of the score.
const (
	Pass          = "pass"
	Partial       = "partial"
	Fail          = "fail"
	NotApplicable = "not_applicable"
)

// Card is a project's score.
type Card struct {
	Score int `json:"score"`
	// Weak counts the rules that fail, in full or in part.
	Weak       int        `json:"weak"`
	Next       *Next      `json:"next_action,omitempty"`
	Categories []Category `json:"categories"`
	History    History    `json:"history"`
}

// Category is a group of rules. It has no score if none of them applies.
type Category struct {
	Name  string `json:"name"`
	Score *int   `json:"score"`
	Rules []Rule `json:"rules"`
}

// Rule is one thing that a good setup has, and how this one stands.
type Rule struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Weight int    `json:"weight"`
	Verdict
}

// Verdict says what was found. One that is weak also says what to do.
type Verdict struct {
	Status  string `json:"status"`
	Detail  string `json:"detail"`
	Action  string `json:"action,omitempty"`
	Command string `json:"command,omitempty"`
}

// Next is the step that is worth most: a rule's fix, or if none is weak, the strongest finding.
type Next struct {
	Kind     string `json:"kind"`
	Category string `json:"category"`
	ID       string `json:"id"`
	Title    string `json:"title"`
	Action   string `json:"action"`
	Why      string `json:"why"`
	Command  string `json:"command,omitempty"`
}

// lost is how much of its weight a rule does not earn.
func (r Rule) lost() float64 {
	return float64(r.Weight) * map[string]float64{Fail: 1, Partial: 0.5}[r.Status]
}

// Score judges every rule.
func Score(facts Facts) Card {
	card := Card{History: facts.History}
	var all []Rule
	var most float64
	// Until the gate has a config that it will run, no other step helps.
	setupFirst := facts.Config.Path == "" || len(facts.Config.Unenforced) > 0
	for _, spec := range specs {
		rule := Rule{spec.id, spec.title, spec.weight, spec.judge(facts)}
		all = append(all, rule)
		card.add(spec.category, rule)
		if rule.lost() > 0 {
			card.Weak++
		}
		if setupFirst && spec.id == setupRule || !setupFirst && rule.lost() > most {
			most = rule.lost()
			card.Next = &Next{"fix", spec.category, rule.ID, rule.Title, rule.Action, spec.why, rule.Command}
		}
	}
	// The rule about setup always applies.
	card.Score = *percent(all)
	if findings := facts.History.Findings; card.Next == nil && len(findings) > 0 {
		f := findings[0]
		card.Next = &Next{"finding", "history", f.Detector, f.Summary, f.NextStep, f.Summary, f.Command}
	}
	return card
}

func (c *Card) add(category string, rule Rule) {
	i := slices.IndexFunc(c.Categories, func(other Category) bool { return other.Name == category })
	if i < 0 {
		i, c.Categories = len(c.Categories), append(c.Categories, Category{Name: category})
	}
	c.Categories[i].Rules = append(c.Categories[i].Rules, rule)
	c.Categories[i].Score = percent(c.Categories[i].Rules)
}

// percent rounds down, so that 100 means that nothing is weak. It is nil if no rule applies.
func percent(rules []Rule) *int {
	var total, lost float64
	for _, rule := range rules {
		if rule.Status != NotApplicable {
			total, lost = total+float64(rule.Weight), lost+rule.lost()
		}
	}
	if total == 0 {
		return nil
	}
	return new(int(100 * (total - lost) / total))
}
