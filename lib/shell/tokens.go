package shell

import (
	"regexp"
	"strings"

	"git-discern/lib/text"
)

// DirVariable must hold the folder in the environment of a script from ExpandDir.
const DirVariable = "DISCERN_WORKTREE_DIR"

// ExpandDir replaces @dir@ in a script. A path that needs quoting becomes a reference to DirVariable,
// quoted to suit its place. That path stays out of the script, so a place misjudged cannot run any of it.
func ExpandDir(command, dir string) string {
	if text.Quote(dir) == dir || !strings.Contains(command, "@dir@") {
		return strings.ReplaceAll(command, "@dir@", dir)
	}
	const bare, reference = ' ', "${" + DirVariable + "}"
	hereDocument := regexp.MustCompile(`^<<-?[ \t]*(['"\\]?)(\w+)['"]?`)
	var out strings.Builder
	// open holds the character that closes each quote or substitution we are in.
	open := []byte{bare}
	var documents [][]string
	for at := 0; at < len(command); {
		rest, within := command[at:], open[len(open)-1]
		if strings.HasPrefix(rest, "@dir@") {
			switch within {
			case '\'':
				out.WriteString(`'"` + reference + `"'`)
			case '"':
				out.WriteString(reference)
			default:
				out.WriteString(`"` + reference + `"`)
			}
			at += len("@dir@")
			continue
		}
		size := 1
		switch char := rest[0]; {
		case char == within && within != bare:
			open = open[:len(open)-1]
		case within == '\'':
		case char == '\\':
			size = min(2, len(rest))
		case strings.HasPrefix(rest, "$("):
			open, size = append(open, ')'), 2
		case char == '`':
			open = append(open, char)
		case within == '"':
		case char == '"' || char == '\'':
			open = append(open, char)
		case char == '(':
			open = append(open, ')')
		case char == '#' && (at == 0 || strings.IndexByte(" \t\n;", command[at-1]) >= 0):
			size = strings.IndexByte(rest+"\n", '\n')
		case hereDocument.MatchString(rest):
			match := hereDocument.FindStringSubmatch(rest)
			documents, size = append(documents, match), len(match[0])
		case char == '\n' && len(documents) > 0:
			quoted, end := documents[0][1] != "", documents[0][2]
			body := regexp.MustCompile(`(?s)^.*?\n\t*` + end + `(\n|$)|^.*`).FindString(rest)
			body = strings.TrimSuffix(body, "\n")
			if at, documents = at+max(1, len(body)), documents[1:]; quoted {
				// Nothing is expanded in such a document, so only the path itself will do.
				out.WriteString(strings.ReplaceAll(body, "@dir@", dir))
			} else {
				out.WriteString(strings.ReplaceAll(body, "@dir@", reference))
			}
			continue
		}
		out.WriteString(rest[:size])
		at += size
	}
	return out.String()
}
