// Package settings edits other programs' settings files: JSON with comments, TOML, and plain lines.
// An edit changes only its own bytes, and the opposite edit gives the earlier bytes back.
package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// Path names a value by its keys. In a file of lines, the empty path is the list of all lines.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// format edits content that it has accepted, whose lines end as newline says.
type format interface {
	decode(content string) (any, error)
	set(content string, path Path, value any) (string, error)
	// delete also takes out the tables or objects that it leaves empty.
	delete(content string, path Path) (string, error)
	append(content string, path Path, items []any) (string, error)
	removeItem(content string, path Path, index int) (string, error)
}

// Document is the content of one file.
type Document struct {
	format       format
	bom, content string
	tree         any
}

// lineWidth is where formatters break a list into one item per line.
const lineWidth = 80

// Parse picks the format by the file's name. Empty content is an empty document.
func Parse(name, content string) (*Document, error) {
	if !utf8.ValidString(content) || strings.Contains(content, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	newline := "\n"
	if strings.Contains(content, "\r\n") {
		newline = "\r\n"
	}
	d := &Document{format: linesFormat{newline}}
	switch filepath.Ext(name) {
	case ".json":
		d.format = jsonFormat{newline}
	case ".toml":
		d.format = tomlFormat{newline}
	}
	body := strings.TrimPrefix(content, "\ufeff")
	d.bom = strings.TrimSuffix(content, body)
	return d, d.replace(body, nil)
}

func (d *Document) replace(content string, err error) error {
	if err != nil {
		return err
	}
	tree, err := d.format.decode(content)
	if err == nil {
		d.content, d.tree = content, tree
	}
	return err
}

func (d *Document) String() string { return d.bom + d.content }

// Empty reports that there is no setting and no comment.
func (d *Document) Empty() bool { return strings.Trim(d.content, "{} \t\r\n") == "" }

// Get returns nil for a value that is missing.
func (d *Document) Get(path Path) any { return lookUp(d.tree, path) }

func lookUp(tree any, path Path) any {
	for _, key := range path {
		table, _ := tree.(map[string]any)
		tree = table[key]
	}
	return tree
}

// List returns the items at path, if it holds a list.
func (d *Document) List(path Path) []any {
	items, _ := d.Get(path).([]any)
	return items
}

// Set gives path a value, and makes the tables or objects that lead to it.
func (d *Document) Set(path Path, value any) error {
	for i := 1; i < len(path); i++ {
		if _, isTable := d.Get(path[:i]).(map[string]any); !isTable && d.Get(path[:i]) != nil {
			return fmt.Errorf("%s should hold keys, and is %s", path[:i], Canonical(d.Get(path[:i])))
		}
	}
	return d.replace(d.format.set(d.content, path, value))
}

// Delete takes out the value at path, if there is one.
func (d *Document) Delete(path Path) error {
	if d.Get(path) == nil {
		return nil
	}
	return d.replace(d.format.delete(d.content, path))
}

// Append adds to the list at path, and makes it if it is missing.
func (d *Document) Append(path Path, items ...any) error {
	switch present := d.Get(path).(type) {
	case nil:
		return d.Set(path, items)
	case []any:
		return d.replace(d.format.append(d.content, path, items))
	default:
		return fmt.Errorf("%s should be a list, and is %s", path, Canonical(present))
	}
}

// RemoveItem takes one item out of the list at path. With the last item the list goes too.
func (d *Document) RemoveItem(path Path, index int) error {
	if len(path) > 0 && len(d.List(path)) == 1 {
		return d.Delete(path)
	}
	return d.replace(d.format.removeItem(d.content, path, index))
}

// Canonical spells a value as JSON, by which values of any format can be compared.
func Canonical(value any) string { return marshal(value, "", "") }

func marshal(value any, prefix, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	if err := encoder.Encode(value); err != nil {
		// TOML has values that JSON lacks, such as nan.
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// oneLine spells a list of plain values, which looks the same in JSON and TOML. It is empty for any other value.
func oneLine(value any) string {
	var items []json.RawMessage
	if json.Unmarshal([]byte(Canonical(value)), &items) != nil {
		return ""
	}
	words := make([]string, len(items))
	for i, item := range items {
		if item[0] == '{' || item[0] == '[' {
			return ""
		}
		words[i] = string(item)
	}
	return "[" + strings.Join(words, ", ") + "]"
}
