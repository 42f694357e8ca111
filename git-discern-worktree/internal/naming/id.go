// Package naming chooses a task's id and the folder of its worktree, and checks its title.
package naming

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/task"
)

// LongestDatabaseName is where PostgreSQL cuts a name, with no error.
const LongestDatabaseName = 63

const (
	longestStem  = 40
	randomDigits = 6
)

// Stem is the readable part of a new id. It is empty if the name has no ASCII letter or digit.
func Stem(name string) string { return cutStem(identity.Sanitize(name), longestStem) }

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

// Shape is a new id but for its random end. The stem may be empty.
type Shape struct {
	stem   string
	digits int
}

// ShapeFor fits an id's database name into what PostgreSQL keeps, and the handles of its
// resources too if the slug allows. The random end goes last, since it tells tasks apart.
func ShapeFor(stem string, c *config.Config, temporary bool) Shape {
	room := LongestDatabaseName - len(identity.Sanitize(c.Project.Slug)+"-")
	if temporary {
		// The prefix is how a temporary worktree is known, and cannot be cut.
		stem, room = strings.TrimSuffix(task.TemporaryPrefix, "-"), room-len(task.TemporaryPrefix)
	}
	if room < 1 {
		return Shape{stem, randomDigits}
	}
	shape := Shape{stem, min(randomDigits, room)}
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

// Draw gives the shape a random end.
func (s Shape) Draw() string {
	return strings.TrimPrefix(fmt.Sprintf("%s-%0*x", s.stem, s.digits, rand.N(1<<(4*s.digits))), "-")
}

// Codename is the stem for a task that has no name.
func Codename() string {
	pick := func(words string) string {
		all := strings.Fields(words)
		return all[rand.N(len(all))]
	}
	return pick("amber brisk calm deft eager fair glad hardy keen lucid merry nimble quiet rapid steady tidy") + "-" +
		pick("badger crane dingo egret finch gecko heron ibis koala lynx marten newt otter puffin raven stoat")
}

// DrawFree draws until an id is free, and prefers one whose port is free too. It returns "" if it finds none.
func (s Shape) DrawFree(isFree, hasFreePort func(id string) bool) string {
	const tries = 50_000
	for try := range 2 * tries {
		// When the band is full, any port will have to do.
		if id := s.Draw(); (try >= tries || hasFreePort(id)) && isFree(id) {
			return id
		}
	}
	return ""
}
