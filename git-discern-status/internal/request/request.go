// Package request holds what the user asked of status, and how long that lets a list be.
package request

import "git-discern/lib/text"

// SampleSize is how many members of a list are shown without --verbose.
const SampleSize = 6

// Request is the command line.
type Request struct {
	// Task is the operand as it was typed. Empty means the checkout that the user stands in.
	Task                string
	All, Local, Verbose bool
	// EveryMerge tries a merge with the trunk also where the outcome would change no state or advice.
	EveryMerge bool
	// Line asks for no more than the state of one checkout.
	Line bool
}

// Limit is how many members to show of a list of that length.
func (r Request) Limit(length int) int {
	if r.Verbose {
		return length
	}
	return min(length, SampleSize)
}

// List words the members that are shown, and counts the rest.
func (r Request) List(members []string) string { return text.List(members, r.Limit(len(members))) }

// CommandWith is the same command line with more flags, ready to paste.
func (r Request) CommandWith(flags ...string) string {
	words := []string{"git", "discern", "status"}
	switch {
	case r.All:
		words = append(words, "--all")
	case r.Local:
		words = append(words, "--local")
	}
	words = append(words, flags...)
	switch {
	case r.Task == "":
	case r.Task[0] == '-':
		words = append(words, "--", r.Task)
	default:
		words = append(words, r.Task)
	}
	return text.Command(words...)
}
