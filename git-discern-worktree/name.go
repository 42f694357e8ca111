package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"git-discern/lib/identity"
	"git-discern/lib/result"
)

const (
	longestStem  = 40
	longestTitle = 120
	longestBrief = 500
)

// stemOf is the readable part of a new id. It is empty if the name has no ASCII letter or digit.
func stemOf(name string) string {
	stem := identity.Sanitize(name)
	if len(stem) <= longestStem {
		return stem
	}
	stem = strings.TrimRight(stem[:longestStem], "-")
	if lastWord := strings.LastIndexByte(stem, '-'); lastWord > 0 {
		return stem[:lastWord]
	}
	return stem
}

func codename() string {
	pick := func(words string) string {
		all := strings.Fields(words)
		return all[rand.N(len(all))]
	}
	return pick("amber brisk calm deft eager fair glad hardy keen lucid merry nimble quiet rapid steady tidy") + "-" +
		pick("badger crane dingo egret finch gecko heron ibis koala lynx marten newt otter puffin raven stoat")
}

func withRandomTail(stem string) string { return fmt.Sprintf("%s-%06x", stem, rand.N(1<<24)) }

// checkWording accepts one line of visible text, and returns it trimmed.
func checkWording(what, value string, longest int) (string, error) {
	// Joiners and tags are how emoji, flags and some scripts are spelled.
	hidden := func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) && (r < 0xe0020 || r > 0xe007f)
	}
	trimmed := strings.TrimSpace(value)
	switch {
	case trimmed == "" && value != "":
		return "", result.Errorf(result.InvalidValue, "the %s is blank", what)
	case !utf8.ValidString(trimmed) || strings.ContainsFunc(trimmed, hidden):
		return "", result.Errorf(result.InvalidValue, "the %s must be one line of UTF-8 without control characters", what)
	case utf8.RuneCountInString(trimmed) > longest:
		return "", result.Errorf(result.InvalidValue, "the %s is over the limit of %d characters", what, longest)
	}
	return trimmed, nil
}
