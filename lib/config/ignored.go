package config

import (
	"maps"
	"slices"
	"strings"
)

// withoutEffect lists the keys that were passed over, less those that turned out to matter: one that
// a substitution or a built-in checkpoint draws on, and one that the user is told to mend.
func (c *Config) withoutEffect(root *table) (keys []string) {
	doc := root.doc
	for _, key := range doc.ignored {
		if !slices.ContainsFunc(doc.used, func(used string) bool { return strings.HasPrefix(used, key+".") }) {
			keys = append(keys, key)
			continue
		}
		section, _ := root.value(key).(map[string]any)
		for _, inner := range slices.Sorted(maps.Keys(section)) {
			keys = append(keys, key+"."+inner)
		}
	}
	faulty := slices.Concat(c.Unenforced, c.Unknown)
	return slices.DeleteFunc(keys, func(key string) bool {
		covers := func(issue Issue) bool { return strings.HasPrefix(key+".", issue.Key+".") }
		return slices.Contains(doc.used, key) || slices.ContainsFunc(faulty, covers)
	})
}
