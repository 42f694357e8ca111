package history

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// bodyWidth is git's convention, and within what commit linters allow.
const bodyWidth = 72

// mergeMessage has the subject that git gives a merge, by which commit linters know to let it pass.
func mergeMessage(task Task, trunkName string, s settings) string {
	subject := "Merge branch '" + task.Branch + "'"
	if task.Branch == "" {
		subject = "Merge commit '" + task.Commit + "'"
	}
	if s.namesTarget(trunkName) {
		subject += " into " + trunkName
	}
	return paragraphs(subject, task.headline())
}

// headline is the title, unless that is a mere name such as "fix-login", which says less than any commit.
func (t Task) headline() string {
	if !strings.Contains(t.Title, " ") && strings.Contains(t.ID, strings.ToLower(t.Title)) {
		return ""
	}
	return t.Title
}

// squashMessages lists the messages to try, best first. A title was not written as a
// subject, so a hook may refuse it. That of the first commit has been through the hook before.
func squashMessages(task Task, commits []*commit) []string {
	if task.Message != "" {
		return []string{task.Message}
	}
	title, first := task.headline(), commits[0].subject
	switch {
	case title == "" && task.Brief == "" && len(commits) == 1 && first != "":
		return []string{commits[0].message}
	case first == "":
		return []string{squashMessage(cmp.Or(task.Title, task.ID), task.Brief, commits)}
	case title == "" || title == first:
		return []string{squashMessage(first, task.Brief, commits)}
	}
	return []string{
		squashMessage(title, task.Brief, commits),
		squashMessage(first, paragraphs(title, task.Brief), commits),
	}
}

// squashMessage gathers the commits' trailers at the end, the only place where git sees them.
func squashMessage(subject, brief string, commits []*commit) string {
	var list, trailers []string
	for _, c := range commits {
		body := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(c.body), c.trailers))
		trailers = append(trailers, splitTrailers(c.trailers)...)
		if !c.author.is(commits[0].author) {
			trailers = append(trailers, "Co-authored-by: "+c.author.String())
		}
		item := "* " + c.subject
		if len(commits) == 1 && c.subject == subject || strings.HasPrefix(c.subject, "fixup! ") {
			item = ""
		}
		if body != "" {
			item = "\n" + paragraphs(item, body)
		}
		if item != "" {
			list = append(list, item)
		}
	}
	return paragraphs(subject, wrap(brief), strings.Join(list, "\n"), strings.Join(distinct(trailers), "\n"))
}

// splitTrailers keeps a trailer together with the indented lines that continue it.
func splitTrailers(block string) (trailers []string) {
	for line := range strings.Lines(block) {
		line = strings.TrimRight(line, "\r\n")
		if len(trailers) > 0 && strings.TrimLeft(line, " \t") != line {
			trailers[len(trailers)-1] += "\n" + line
		} else {
			trailers = append(trailers, line)
		}
	}
	return trailers
}

func distinct(lines []string) (kept []string) {
	for _, line := range lines {
		if !slices.ContainsFunc(kept, func(other string) bool { return strings.EqualFold(other, line) }) {
			kept = append(kept, line)
		}
	}
	return kept
}

// paragraphs joins the parts that are not empty, and ends the last one's line.
func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if strings.TrimSpace(part) != "" {
			kept = append(kept, strings.Trim(part, "\r\n"))
		}
	}
	return strings.Join(kept, "\n\n") + "\n"
}

// wrap breaks long lines between words. An indented line may be code, and stays whole.
func wrap(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimLeft(line, " \t") != line {
			lines = append(lines, line)
			continue
		}
		words := strings.Split(line, " ")
		line = words[0]
		for _, word := range words[1:] {
			if word != "" && utf8.RuneCountInString(line+" "+word) > bodyWidth {
				lines, line = append(lines, line), word
			} else {
				line += " " + word
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
