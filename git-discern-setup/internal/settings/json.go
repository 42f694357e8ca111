package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat edits hujson's syntax tree. The library's own Patch and Format would lay the file out anew.
type jsonFormat struct{ newline string }

func (f jsonFormat) parse(content string) (*hujson.Value, error) {
	if isBlank(content) {
		content = "{}" + f.newline
	}
	root, err := hujson.Parse([]byte(content))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it holds no JSON object")
	}
	return &root, nil
}

func (f jsonFormat) decode(content string) (tree any, _ error) {
	root, err := f.parse(content)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	err = json.Unmarshal(root.Pack(), &tree)
	return tree, err
}

// place is a value, with the indent of the line on which it begins.
type place struct {
	*hujson.Value
	indent string
}

// walk returns the root, and then the value of each key of path for as long as there is one.
func walk(root *hujson.Value, path Path) []place {
	places := []place{{root, ""}}
	for _, key := range path {
		parent := places[len(places)-1]
		i := memberIndex(parent.Value, key)
		if i < 0 {
			break
		}
		member := &parent.Value.Value.(*hujson.Object).Members[i]
		indent, ownLine := indentOf(member.Name.BeforeExtra)
		if !ownLine {
			indent = parent.indent
		}
		places = append(places, place{&member.Value, indent})
	}
	return places
}

// memberIndex finds the last member of that name, which is the one that JSON parsers keep.
func memberIndex(value *hujson.Value, key string) int {
	if object, ok := value.Value.(*hujson.Object); ok {
		for i, member := range slices.Backward(object.Members) {
			if member.Name.Value.(hujson.Literal).String() == key {
				return i
			}
		}
	}
	return -1
}

// indentOf is the indent of what follows some space and comments.
func indentOf(extra hujson.Extra) (indent string, ownLine bool) {
	i := strings.LastIndex(string(extra), "\n")
	line := string(extra[i+1:])
	return strings.TrimSuffix(line, strings.TrimLeft(line, " \t")), i >= 0
}

// cutLastLine parts space and comments before their last line break, unless that lies inside a comment.
func cutLastLine(extra hujson.Extra) (comments, rest string) {
	all := string(extra)
	comments = strings.TrimRight(all, " \t\r\n")
	if i := strings.LastIndex(all[len(comments):], "\n"); i >= 0 {
		comments = strings.TrimSuffix(all[:len(comments)+i], "\r")
	}
	return comments, all[len(comments):]
}

// layout writes new values in the style of a file.
type layout struct{ newline, step string }

func (f jsonFormat) layoutOf(root *hujson.Value) layout {
	var step string
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
		step, _ = indentOf(members[0].Name.BeforeExtra)
	}
	return layout{f.newline, cmp.Or(step, "  ")}
}

// render spells a value that follows lead on a line of that indent.
func (l layout) render(value any, indent, lead string) hujson.ValueTrimmed {
	spelled := oneLine(value)
	if spelled == "" || len(indent+lead+spelled+",") > lineWidth {
		spelled = strings.ReplaceAll(marshal(value, indent, l.step), "\n", l.newline)
	}
	parsed, err := hujson.Parse([]byte(spelled))
	if err != nil {
		panic(err) // encoding/json wrote it
	}
	return parsed.Value
}

// room makes room for a new last entry in an object or array. It takes the space before the first entry, or nil
// if there is none, and the space before the closing bracket. It returns what goes before the new entry.
func (l layout) room(parent place, first, closing *hujson.Extra, needsLine bool) (before hujson.Extra, indent string) {
	comments, rest := cutLastLine(*closing)
	indent = parent.indent + l.step
	switch {
	case first == nil:
		rest, needsLine = l.newline+parent.indent, true
	case strings.Contains(string(*first), "\n"):
		indent, needsLine = indentOf(*first)
	}
	*closing = hujson.Extra(rest)
	if needsLine || comments != "" {
		return hujson.Extra(comments + l.newline + indent), indent
	}
	return hujson.Extra(" "), parent.indent
}

// sameComma gives a new last entry a trailing comma if the one before it had one. hujson marks that by this field.
func sameComma(last *hujson.Value) hujson.Extra {
	if last.AfterExtra != nil {
		return hujson.Extra{}
	}
	return nil
}

func (l layout) addMember(parent place, key string, value any) {
	object := parent.Value.Value.(*hujson.Object)
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}}
	var first *hujson.Extra
	if n := len(object.Members); n > 0 {
		first, member.Value.AfterExtra = &object.Members[0].Name.BeforeExtra, sameComma(&object.Members[n-1].Value)
	}
	var indent string
	member.Name.BeforeExtra, indent = l.room(parent, first, &object.AfterExtra, true)
	member.Value.BeforeExtra, member.Value.Value = hujson.Extra(" "), l.render(value, indent, Canonical(key)+": ")
	object.Members = append(object.Members, member)
}

func (f jsonFormat) set(content string, path Path, value any) (string, error) {
	root, err := f.parse(content)
	if err != nil {
		return "", err
	}
	l := f.layoutOf(root)
	for i, key := range path {
		var wanted any = struct{}{}
		isLast := i == len(path)-1
		if isLast {
			wanted = value
		}
		places := walk(root, path[:i+1])
		switch found := places[len(places)-1]; {
		case len(places) == i+1:
			l.addMember(found, key, wanted)
		case isLast || found.Value.Value.Kind() == 'n':
			found.Value.Value = l.render(wanted, found.indent, Canonical(key)+": ")
		}
	}
	return root.String(), nil
}

func (f jsonFormat) append(content string, path Path, items []any) (string, error) {
	root, err := f.parse(content)
	if err != nil {
		return "", err
	}
	l, parent := f.layoutOf(root), walk(root, path)[len(path)]
	array := parent.Value.Value.(*hujson.Array)
	asOneLine := parent.indent + path[len(path)-1] + parent.String() + oneLine(items)
	needsLines := oneLine(items) == "" || len(asOneLine) > lineWidth
	for _, item := range items {
		var element hujson.Value
		var first *hujson.Extra
		if n := len(array.Elements); n > 0 {
			first, element.AfterExtra = &array.Elements[0].BeforeExtra, sameComma(&array.Elements[n-1])
		}
		var indent string
		element.BeforeExtra, indent = l.room(parent, first, &array.AfterExtra, needsLines)
		element.Value = l.render(item, indent, "")
		array.Elements = append(array.Elements, element)
	}
	return root.String(), nil
}

// closeGap hands the comments before a removed entry on to the space that followed it.
func closeGap(before hujson.Extra, following *hujson.Extra, wasFirst bool) {
	comments, rest := cutLastLine(before)
	after := string(*following)
	switch {
	case wasFirst && isBlank(after) && !strings.Contains(after, "\n"):
		after = rest
	case comments != "" && !strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n") &&
		!hujson.Extra(comments+"/**/").IsValid():
		// The comment runs to the end of its line, and would swallow what follows.
		after = rest + after
	}
	*following = hujson.Extra(comments + after)
}

func (f jsonFormat) removeItem(content string, path Path, index int) (string, error) {
	root, err := f.parse(content)
	if err != nil {
		return "", err
	}
	array := walk(root, path)[len(path)].Value.Value.(*hujson.Array)
	removed, following := array.Elements[index], &array.AfterExtra
	array.Elements = slices.Delete(array.Elements, index, index+1)
	if index < len(array.Elements) {
		following = &array.Elements[index].BeforeExtra
	} else if index > 0 {
		passComma(&removed, &array.Elements[index-1])
	}
	closeGap(removed.BeforeExtra, following, index == 0)
	return root.String(), nil
}

// passComma gives the entry that becomes the last the trailing comma of the removed one.
func passComma(removed, last *hujson.Value) {
	if last.AfterExtra == nil {
		last.AfterExtra = sameComma(removed)
	}
}

func (f jsonFormat) delete(content string, path Path) (string, error) {
	root, err := f.parse(content)
	if err != nil {
		return "", err
	}
	places := walk(root, path)
	for depth, key := range slices.Backward(path) {
		object, index := places[depth].Value.Value.(*hujson.Object), memberIndex(places[depth].Value, key)
		removed, following := object.Members[index], &object.AfterExtra
		object.Members = slices.Delete(object.Members, index, index+1)
		if index < len(object.Members) {
			following = &object.Members[index].Name.BeforeExtra
		} else if index > 0 {
			passComma(&removed.Value, &object.Members[index-1].Value)
		}
		closeGap(removed.Name.BeforeExtra, following, index == 0)
		if len(object.Members) > 0 || !isBlank(string(object.AfterExtra)) {
			break
		}
	}
	return root.String(), nil
}
