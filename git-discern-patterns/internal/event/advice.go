package event

import "github.com/tidwall/gjson"

// Advice is a set of the kinds of hint that a later run can be seen to follow.
// Nearly every line has hints, so an event keeps these few bits in place of their ids.
type Advice uint8

// The kinds of advice.
const (
	// AdviceUpdate says to run update in a task.
	AdviceUpdate Advice = 1 << iota
	// AdviceTryFix says to run prepare or test before the next done.
	AdviceTryFix
	// AdviceStart says to begin work with start.
	AdviceStart
)

// Advised reports whether the run gave that kind of hint.
func (e *Event) Advised(kind Advice) bool { return e.advice&kind != 0 }

// parseAdvice reads the field hint_ids.
func parseAdvice(ids gjson.Result) (advice Advice, valid bool) {
	valid = ids.IsArray()
	ids.ForEach(func(_, id gjson.Result) bool {
		switch id.Str {
		case "update", "update-task":
			advice |= AdviceUpdate
		case "try-fix":
			advice |= AdviceTryFix
		case "start-task":
			advice |= AdviceStart
		}
		valid = valid && id.Type == gjson.String
		return valid
	})
	return advice, valid
}
