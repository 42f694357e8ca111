package publish

import (
	"regexp"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/proof"
	"git-discern/lib/text"
)

// The lines between which a description is ours to rewrite.
const (
	beginMark = "<!-- git discern: begin -->"
	endMark   = "<!-- git discern: end -->"
)

// describe puts our section into a pull request's description, and keeps whatever people wrote around it.
func describe(present, brief string, passed *proof.Record, head string) string {
	paragraphs := []string{beginMark}
	if brief != "" {
		paragraphs = append(paragraphs, briefAsText(brief))
	}
	paragraphs = append(paragraphs, proofAsText(passed, head), endMark)
	section := strings.Join(paragraphs, "\n\n")
	// The last mark that begins a section is taken, lest one whose end was deleted swallow what follows it.
	if end := strings.LastIndex(present, endMark); end >= 0 {
		if begin := strings.LastIndex(present[:end], beginMark); begin >= 0 {
			return present[:begin] + section + present[end+len(endMark):]
		}
	}
	if strings.TrimSpace(present) == "" {
		return section
	}
	return strings.TrimRight(present, "\r\n") + "\n\n" + section
}

var escapedReference = regexp.MustCompile(`\\#(\d)`)

// briefAsText keeps a reference such as "Fixes #12" alive. GitLab would run a line that begins with a slash.
func briefAsText(brief string) string {
	escaped := escapedReference.ReplaceAllString(text.Markdown(brief), "#$1")
	if strings.HasPrefix(escaped, "/") {
		return `\` + escaped
	}
	return escaped
}

func proofAsText(passed *proof.Record, head string) string {
	if passed == nil {
		return "**No Proof.** " + git.ShortID(head) + " was published without passing the gate."
	}
	lines := []string{"**Proof.** " + text.Markdown(passed.Proof.Line), ""}
	for _, check := range passed.Completion.Checks {
		lines = append(lines, "- "+text.MarkdownCode(check.Label)+" passed")
	}
	for _, standard := range passed.Completion.Standards {
		lines = append(lines, "- "+text.MarkdownCode(standard.Name)+" is "+standard.String())
	}
	for _, answer := range passed.Evidence {
		line := "- " + text.MarkdownCode(answer.ID) + " is " + answer.Conclusion
		if answer.Conclusion == proof.Unmet {
			line += ": " + text.Markdown(answer.Why)
		}
		lines = append(lines, line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// sameText overlooks the line ends that a browser's form leaves.
func sameText(a, b string) bool {
	return strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}
