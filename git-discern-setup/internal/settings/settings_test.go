package settings

import (
	"strings"
	"testing"
)

func parse(t *testing.T, name, content string) *Document {
	t.Helper()
	d, err := Parse(name, content)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// asSaved gives the ways in which editors save one content.
var asSaved = map[string]func(string) string{
	"clean":            func(s string) string { return s },
	"CRLF and BOM":     func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
}

func TestAppendAndRemove(t *testing.T) {
	for _, c := range []struct{ name, before, after string }{
		{"a.json", "{\"a\": {\"list\": [\"x\"]}}\n", "{\"a\": {\"list\": [\"x\", \"new\"]}}\n"},
		{"a.json", "{\n\t\"z\": 1 // why\n}\n", "{\n\t\"z\": 1, // why\n\t\"a\": {\n\t\t\"list\": [\"new\"]\n\t}\n}\n"},
		{
			"a.json", "{\"a\": {\n  \"list\": [\n    \"x\", // one\n    // \"y\",\n  ],\n}}\n",
			"{\"a\": {\n  \"list\": [\n    \"x\", // one\n    // \"y\",\n    \"new\",\n  ],\n}}\n",
		},
		{"a.json", "{\n  /* a\n  b */\n}\n", "{\n  /* a\n  b */\n  \"a\": {\n    \"list\": [\"new\"]\n  }\n}\n"},
		{
			"a.json", "{\"a\": 1, \"a\": {\"list\": [\"x\" // one\n]}}\n",
			"{\"a\": 1, \"a\": {\"list\": [\"x\", // one\n  \"new\"\n]}}\n",
		},
		{"a.toml", "z = 1\n# end\n", "z = 1\n# end\n\n[a]\nlist = [\"new\"]\n"},
		{"a.toml", "[a]\nz = 1\n\n# next\n[b]\n", "[a]\nz = 1\nlist = [\"new\"]\n\n# next\n[b]\n"},
		{"a.toml", "y = 1\na.z = 1\n", "y = 1\na.z = 1\na.list = [\"new\"]\n"},
		{"a.toml", "[ 'a' ]\nlist=['#]'] # [\n", "[ 'a' ]\nlist=['#]', \"new\"] # [\n"},
		{"a.toml", "[a]\nlist = [\n  'x', # one\n]\n", "[a]\nlist = [\n  'x', # one\n  \"new\",\n]\n"},
		{"a.toml", "z = '''\n[a]\nlist = []\n'''\n", "z = '''\n[a]\nlist = []\n'''\n\n[a]\nlist = [\"new\"]\n"},
		{"a.md", "# Mine\nnewer\n", "# Mine\nnewer\n\nnew\n"},
	} {
		for way, save := range asSaved {
			var path Path
			if c.name != "a.md" {
				path = Path{"a", "list"}
			}
			d := parse(t, c.name, save(c.before))
			must(t, d.Append(path, "new"))
			if d.String() != save(c.after) {
				t.Errorf("%s: appending to %q gave %q, want %q", way, c.before, d, save(c.after))
			}
			must(t, d.RemoveItem(path, len(d.List(path))-1))
			if d.String() != save(c.before) {
				t.Errorf("%s: removing from %q gave %q", way, c.after, d)
			}
		}
	}
}

func TestRemovalKeepsNeighbours(t *testing.T) {
	for _, c := range []struct{ name, before, after string }{
		{"a.json", `{"list": ["ours", "x"]}`, `{"list": ["x"]}`},
		{"a.json", "{\"list\": [ // all\n\"ours\", \"x\"]}", "{\"list\": [ // all\n\"x\"]}"},
		{"a.json", "{\"list\": [\n\"ours\",\n// mine\n\"x\"\n]}", "{\"list\": [\n// mine\n\"x\"\n]}"},
		{"a.toml", "list = ['ours', 'x']\n", "list = ['x']\n"},
	} {
		d := parse(t, c.name, c.before)
		must(t, d.RemoveItem(Path{"list"}, 0))
		if d.String() != c.after {
			t.Errorf("removing from %q gave %q, want %q", c.before, d, c.after)
		}
	}
}

func TestSetKeepsComments(t *testing.T) {
	for name, content := range map[string]string{
		"a.json": "{\"a\": {\"n\": /* s */ 1 /* t */}}",
		"a.toml": "[a]\n\"x=y\" = 0\nn  =  1  # s\n",
	} {
		d := parse(t, name, content)
		must(t, d.Set(Path{"a", "n"}, 2))
		if want := strings.Replace(content, "1", "2", 1); d.String() != want {
			t.Errorf("got %q, want %q", d, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, content, cause string }{
		{"a.json", "{\n\"a\": }", "line 2"},
		{"a.json", "[]", "no JSON object"},
		{"a.json", "{\x00}\x00", "not UTF-8"},
		{"a.json", `{"a": 1}`, "a should hold keys"},
		{"a.json", `{"a": {"list": "x"}}`, "a.list should be a list"},
		{"a.toml", "\n[a", "line 2"},
		{"a.toml", "a = { z = 1 }", "inline table"},
		{"a.toml", "a = { list = ['x'] }", "inline table"},
	} {
		d, err := Parse(c.name, c.content)
		if err == nil {
			err = d.Append(Path{"a", "list"}, "new")
		}
		if err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q gave %v, want %q", c.content, err, c.cause)
		}
	}
}
