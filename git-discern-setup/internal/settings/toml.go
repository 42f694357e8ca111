package settings

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// tomlFormat edits statement by statement. The parser gives no positions, so it is asked where each statement
// ends, and whether an edit had the effect that was meant.
type tomlFormat struct{ newline string }

func (tomlFormat) decode(content string) (any, error) {
	tree := map[string]any{}
	_, err := toml.Decode(content, &tree)
	return tree, err
}

// statement is a header, an assignment, or a line that holds no more than a comment.
type statement struct {
	text string
	// table is that of the last header. key is the whole path of an assignment, and otherwise nil.
	table, key Path
	isHeader   bool
}

func (s statement) isComment() bool { return s.key == nil && !s.isHeader }

func parses(text string) bool {
	_, err := tomlFormat{}.decode(text)
	return err == nil
}

// split takes each shortest run of lines that parses for one statement.
func split(content string) (statements []statement) {
	var s statement
	for line := range strings.Lines(content) {
		s.text += line
		metadata, err := toml.Decode(s.text, new(map[string]any))
		if err != nil {
			continue
		}
		if keys := metadata.Keys(); len(keys) > 0 {
			outermost := Path(slices.MinFunc(keys, func(a, b toml.Key) int { return len(a) - len(b) }))
			if s.isHeader = strings.HasPrefix(strings.TrimSpace(s.text), "["); s.isHeader {
				s.table = outermost
			} else {
				s.key = slices.Concat(s.table, outermost)
			}
		}
		statements, s = append(statements, s), statement{table: s.table}
	}
	return statements
}

// value finds the value of an assignment in its text, between the = and any comment.
func (s statement) value() (start, end int) {
	for start = 1; s.text[start-1] != '=' || !parses(s.text[:start]+"0"); {
		start++
	}
	for end = start; end < len(s.text) && (s.text[end] != '#' || !parses(s.text[:end])); {
		end++
	}
	value := strings.TrimSpace(s.text[start:end])
	start += strings.Index(s.text[start:], value)
	return start, start + len(value)
}

func hasPrefix(path, prefix Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// edit rewrites the statements, and checks that path then holds what is wanted.
func (f tomlFormat) edit(content string, path Path, wanted any, change func([]statement) []statement) (string, error) {
	for _, s := range split(content) {
		if s.key != nil && len(s.key) < len(path) && hasPrefix(path, s.key) {
			return "", fmt.Errorf("%s is an inline table; write it as [%[1]s], with one key on each line", s.key)
		}
	}
	edited := keepingLastLine(content, f.newline, func(content string) string {
		var joined strings.Builder
		for _, s := range change(split(content)) {
			joined.WriteString(s.text)
		}
		return joined.String()
	})
	if tree, err := f.decode(edited); err != nil || Canonical(lookUp(tree, path)) != Canonical(wanted) {
		return "", fmt.Errorf("cannot find the place of %s", path)
	}
	return edited, nil
}

func (f tomlFormat) render(value any, lead string) string {
	if table, ok := value.(map[string]string); ok {
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(table)) {
			pairs = append(pairs, key+" = "+Canonical(table[key]))
		}
		return "{ " + strings.Join(pairs, ", ") + " }"
	}
	switch list := oneLine(value); {
	case list == "":
		return Canonical(value)
	case len(lead+list) <= lineWidth:
		return list
	}
	return strings.ReplaceAll(strings.TrimSuffix(marshal(value, "", "  "), "\n]")+",\n]", "\n", f.newline)
}

func (f tomlFormat) set(content string, path Path, value any) (string, error) {
	parent := path[:len(path)-1]
	assignment := func(table Path) statement {
		lead := toml.Key(path[len(table):]).String() + " = "
		return statement{text: lead + f.render(value, lead) + f.newline}
	}
	return f.edit(content, path, value, func(statements []statement) []statement {
		if i := assignmentOf(statements, path); i >= 0 {
			s := &statements[i]
			start, end := s.value()
			s.text = s.text[:start] + f.render(value, s.text[:start]) + s.text[end:]
			return statements
		}
		for i, s := range slices.Backward(statements) {
			isSibling := hasPrefix(s.key, parent) && len(s.table) <= len(parent)
			if isSibling || s.isHeader && slices.Equal(s.table, parent) {
				return slices.Insert(statements, i+1, assignment(s.table))
			}
		}
		if len(statements) > 0 {
			statements = append(statements, statement{text: f.newline})
		}
		header := statement{text: "[" + toml.Key(parent).String() + "]" + f.newline}
		return append(statements, header, assignment(parent))
	})
}

func assignmentOf(statements []statement, path Path) int {
	return slices.IndexFunc(statements, func(s statement) bool { return slices.Equal(s.key, path) })
}

func (f tomlFormat) delete(content string, path Path) (string, error) {
	return f.edit(content, path, nil, func(statements []statement) (kept []statement) {
		for _, s := range statements {
			goes := hasPrefix(s.key, path) || s.isHeader && hasPrefix(s.table, path)
			if goes && s.isHeader || s.isHeader && isLeftEmpty(statements, s.table, path) {
				if last := len(kept) - 1; last >= 0 && isBlank(kept[last].text) {
					kept = kept[:last]
				}
			} else if !goes {
				kept = append(kept, s)
			}
		}
		return kept
	})
}

// isLeftEmpty reports that a table holds nothing but the key that is being deleted.
func isLeftEmpty(statements []statement, table, deleted Path) bool {
	return hasPrefix(deleted, table) && !slices.ContainsFunc(statements, func(s statement) bool {
		return slices.Equal(s.table, table) && !s.isHeader && !s.isComment() && !hasPrefix(s.key, deleted)
	})
}

// editList gives a list the first of some spellings that holds the wanted items, or else writes it anew.
func (f tomlFormat) editList(content string, path Path, wanted []any, spell func(string) []string) (string, error) {
	return f.edit(content, path, wanted, func(statements []statement) []statement {
		i := assignmentOf(statements, path)
		if i < 0 {
			return statements
		}
		s := &statements[i]
		start, end := s.value()
		for _, list := range append(spell(s.text[start:end]), f.render(wanted, s.text[:start])) {
			if tree, err := f.decode("list = " + list); err == nil &&
				Canonical(lookUp(tree, Path{"list"})) == Canonical(wanted) {
				s.text = s.text[:start] + list + s.text[end:]
				break
			}
		}
		return statements
	})
}

func (f tomlFormat) items(content string, path Path) []any {
	tree, _ := f.decode(content)
	items, _ := lookUp(tree, path).([]any)
	return items
}

var lastComment = regexp.MustCompile(`[ \t]*#[^\n]*\z`)

func (f tomlFormat) append(content string, path Path, items []any) (string, error) {
	var inline, lines string
	for _, item := range items {
		inline += ", " + Canonical(item)
		lines += f.newline + "  " + Canonical(item) + ","
	}
	return f.editList(content, path, append(f.items(content, path), items...), func(list string) []string {
		head := strings.TrimRight(strings.TrimSuffix(list, "]"), " \t\r\n")
		closing := list[len(head):]
		if head == "[" {
			return nil
		}
		if !strings.Contains(closing, "\n") {
			return []string{head + inline + closing, head + inline[1:] + "," + closing}
		}
		comment := lastComment.FindString(head)
		withComma := strings.TrimSuffix(head, comment) + "," + comment
		return []string{head + lines + closing, withComma + lines + closing, head + "," + lines + closing}
	})
}

func (f tomlFormat) removeItem(content string, path Path, index int) (string, error) {
	items := f.items(content, path)
	literal := `["']` + regexp.QuoteMeta(strings.Trim(Canonical(items[index]), `"`)) + `["']`
	return f.editList(content, path, slices.Delete(items, index, index+1), func(list string) (spellings []string) {
		for _, pattern := range []string{`\r?\n[ \t]*` + literal + `,`, `,\s*` + literal, literal + `,? ?`} {
			spellings = append(spellings, regexp.MustCompile(pattern).ReplaceAllString(list, ""))
		}
		return spellings
	})
}
