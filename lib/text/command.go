package text

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// quotedPart matches one piece of a word in each of the forms that Quote writes.
var quotedPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\pL\p{Nd}_./:,+@=-]+|'[^']*'|\\'|\$'[^']*')`)
})

// FirstCommand is the inverse of Command. It returns the words before the first " && ",
// and what follows that. If they use any other shell syntax, plain is false.
func FirstCommand(line string) (words []string, rest string, plain bool) {
	for {
		word, after := cutWord(line)
		if after == line {
			return nil, "", false
		}
		words = append(words, word)
		if rest, chained := strings.CutPrefix(after, " && "); chained || after == "" {
			return words, rest, true
		}
		var spaced bool
		if line, spaced = strings.CutPrefix(after, " "); !spaced {
			return nil, "", false
		}
	}
}

func cutWord(line string) (word, rest string) {
	for {
		part := quotedPart().FindString(line)
		switch {
		case part == "":
			return word, line
		case part == `\'`:
			word += "'"
		case part[0] == '\'':
			word += part[1 : len(part)-1]
		case part[0] == '$':
			// Quote uses only octal escapes there, which Go reads alike.
			unescaped, _ := strconv.Unquote(`"` + strings.ReplaceAll(part[2:len(part)-1], `"`, `\"`) + `"`)
			word += unescaped
		default:
			word += part
		}
		line = line[len(part):]
	}
}
