package git

import "strings"

// Pattern is the gitignore line for one path below the root, be it a file, a link or a folder.
func Pattern(path string) string {
	// No line can hold a line break, so any character has to do there.
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	return "/" + escape.Replace(strings.TrimSuffix(path, "/"))
}
