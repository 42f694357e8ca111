package layout

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Names gives tables names that the config takes, each of them once.
type Names []string

// For names a table for its folder, or for what it is if it belongs to the root.
func (n *Names) For(dir, what string) string {
	word := func(s string) string {
		return strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(s), "-"), "-")
	}
	name := word(path.Base(dir))
	if name == "" || slices.Contains(*n, name) {
		name = word(dir + "-" + what)
	}
	for base, number := name, 2; slices.Contains(*n, name); number++ {
		name = base + "-" + strconv.Itoa(number)
	}
	*n = append(*n, name)
	return name
}
