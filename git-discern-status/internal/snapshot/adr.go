package snapshot

import (
	"path"
	"slices"
	"strings"
)

// ADR is the number that an architecture decision record claims. Each folder of them counts on its own.
type ADR struct{ Number, Folder string }

// ParseADR recognises NNNN-title.md at any depth below a folder of decision records. mapDir is [map].dir.
func ParseADR(file, mapDir string) (ADR, bool) {
	number, title, _ := strings.Cut(path.Base(file), "-")
	isNumber := len(number) == 4 && strings.Trim(number, "0123456789") == ""
	if !isNumber || len(title) <= len(".md") || !strings.HasSuffix(title, ".md") {
		return ADR{}, false
	}
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		name := strings.ToLower(path.Base(folder))
		if folder == path.Join(mapDir, "_adr") || slices.Contains([]string{"adr", "adrs", "decisions"}, name) {
			return ADR{number, folder}, true
		}
	}
	return ADR{}, false
}
