package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// linesFormat takes a file for a list of lines. New ones are a paragraph of their own, as Markdown needs.
type linesFormat struct{ newline string }

func (linesFormat) decode(content string) (any, error) {
	lines := []any{}
	for line := range strings.Lines(content) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines, nil
}

func (linesFormat) set(string, Path, any) (string, error) { return "", errors.ErrUnsupported }

func (linesFormat) delete(string, Path) (string, error) { return "", errors.ErrUnsupported }

func (f linesFormat) append(content string, _ Path, items []any) (string, error) {
	var lines []string
	for _, item := range items {
		lines = append(lines, fmt.Sprint(item))
	}
	paragraph := strings.Join(lines, f.newline) + f.newline
	return keepingLastLine(content, f.newline, func(content string) string {
		if content == "" {
			return paragraph
		}
		return content + f.newline + paragraph
	}), nil
}

func (f linesFormat) removeItem(content string, _ Path, index int) (string, error) {
	return keepingLastLine(content, f.newline, func(content string) string {
		lines := slices.Collect(strings.Lines(content))
		from := index
		if index > 0 && isBlank(lines[index-1]) && (index == len(lines)-1 || isBlank(lines[index+1])) {
			from--
		}
		return strings.Join(slices.Delete(lines, from, index+1), "")
	}), nil
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// keepingLastLine gives an edit whole lines to work on. A file that had no final newline has none afterwards.
func keepingLastLine(content, newline string, edit func(string) string) string {
	if content == "" || strings.HasSuffix(content, "\n") {
		return edit(content)
	}
	return strings.TrimSuffix(edit(content+newline), newline)
}
