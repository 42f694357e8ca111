package identity

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	firstNamedPort = 20000
	namedPortCount = 10000
	namedPort      = "@port:"
)

// token matches what is meant as one, as @PORT@ is. It is compiled on first use, since start-up time counts.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@([a-z_]+|(?i:db|dir|site|port|project_slug|worktree))(:[^@/]+)?@`)
})

// PortOf is a further port, for a project that runs more than one server.
func (i Identity) PortOf(name string) int {
	return firstNamedPort + int(Cksum(i.ID+"/"+name)%namedPortCount)
}

// Expand replaces the tokens that follow from the identity alone, and leaves any other.
// Their values are only letters, digits, dashes and underscores, so they need no quoting.
func (i Identity) Expand(s string) string {
	if !strings.Contains(s, "@") {
		return s
	}
	pairs := []string{
		"@db@", i.DB(), "@site@", i.Site(), "@port@", strconv.Itoa(i.Port()),
		"@project_slug@", i.Slug, "@worktree@", i.Handle(),
	}
	for _, name := range PortNamesIn(s) {
		pairs = append(pairs, namedPort+name+"@", strconv.Itoa(i.PortOf(name)))
	}
	return strings.NewReplacer(pairs...).Replace(s)
}

// PortNamesIn lists each NAME of the @port:NAME@ tokens in s, once and in order.
func PortNamesIn(s string) (names []string) {
	for _, after := range strings.Split(s, namedPort)[1:] {
		name, _, closed := strings.Cut(after, "@")
		if closed && ValidPortName(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// ValidPortName reports whether name can stand in @port:NAME@.
func ValidPortName(name string) bool {
	forbidden := func(r rune) bool { return !alphanumeric(r) && r != '-' && r != '_' }
	return name != "" && !strings.ContainsFunc(name, forbidden)
}

// UnknownToken returns the first thing in a value that looks like a token and is none, or "".
func UnknownToken(value string) string {
	rest := Identity{}.Expand(strings.ReplaceAll(value, "@dir@", ""))
	if strings.Count(rest, "@") < 2 {
		return ""
	}
	return token().FindString(rest)
}
