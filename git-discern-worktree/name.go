package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/result"
	"git-discern/lib/task"
)

const (
	longestStem  = 40
	longestTitle = 120
	longestBrief = 500
	randomDigits = 6
	// longestDatabaseName is where PostgreSQL cuts a name, with no error.
	longestDatabaseName = 63
)

// stemOf is the readable part of a new id. It is empty if the name has no ASCII letter or digit.
func stemOf(name string) string { return cutStem(identity.Sanitize(name), longestStem) }

// cutStem shortens a stem to whole words, if it has more than one.
func cutStem(stem string, longest int) string {
	if len(stem) <= longest {
		return stem
	}
	stem = strings.TrimRight(stem[:max(0, longest)], "-")
	if lastWord := strings.LastIndexByte(stem, '-'); lastWord > 0 {
		return stem[:lastWord]
	}
	return stem
}

// idShape is a new id but for its random end. The stem may be empty.
type idShape struct {
	stem   string
	digits int
}

// idShapeFor fits an id's database name into what PostgreSQL keeps, and the handles of its
// resources too if the slug allows. The random end goes last, since it tells tasks apart.
func idShapeFor(stem string, c *config.Config, temporary bool) idShape {
	room := longestDatabaseName - len(identity.Sanitize(c.Project.Slug)+"-")
	if temporary {
		// The prefix is how a temporary worktree is known, and cannot be cut.
		stem, room = strings.TrimSuffix(task.TemporaryPrefix, "-"), room-len(task.TemporaryPrefix)
	}
	if room < 1 {
		return idShape{stem, randomDigits}
	}
	shape := idShape{stem, min(randomDigits, room)}
	if temporary {
		return shape
	}
	// Frameworks make the name of a second database by adding to the first.
	added := len("_test")
	for _, name := range c.Worktree.ResourceNames() {
		added = max(added, len("-"+name))
	}
	longest := min(longestStem, room-added-len("-")-randomDigits)
	shape.stem = cutStem(stem, longest)
	if strings.HasPrefix(shape.stem+"-", task.TemporaryPrefix) {
		shape.stem = cutStem("task-"+stem, longest)
	}
	return shape
}

func (s idShape) draw() string {
	return strings.TrimPrefix(fmt.Sprintf("%s-%0*x", s.stem, s.digits, rand.N(1<<(4*s.digits))), "-")
}

func codename() string {
	pick := func(words string) string {
		all := strings.Fields(words)
		return all[rand.N(len(all))]
	}
	return pick("amber brisk calm deft eager fair glad hardy keen lucid merry nimble quiet rapid steady tidy") + "-" +
		pick("badger crane dingo egret finch gecko heron ibis koala lynx marten newt otter puffin raven stoat")
}

// checkWording accepts one line of visible text, and returns it trimmed.
func checkWording(what, value string, longest int) (string, error) {
	// Joiners and tags are how emoji, flags and some scripts are spelled.
	hidden := func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) &&
			(r < 0xe0020 || r > 0xe007f)
	}
	trimmed := strings.TrimSpace(value)
	switch {
	case trimmed == "" && value != "":
		return "", result.Errorf(result.InvalidValue, "the %s is blank", what).
			Hint("Give it some text, or leave it out.", "")
	case !utf8.ValidString(trimmed) || strings.ContainsFunc(trimmed, hidden):
		return "", result.Errorf(result.InvalidValue,
			"the %s must be one line of UTF-8 without control characters", what).
			Hint("Type it again as one line of plain text.", "")
	case utf8.RuneCountInString(trimmed) > longest:
		return "", result.Errorf(result.InvalidValue, "the %s is over the limit of %d characters", what, longest).
			Hint("Shorten it.", "")
	}
	return trimmed, nil
}
