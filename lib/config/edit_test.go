package config

import (
	"regexp"
	"strings"
	"testing"
)

func TestSetChangesOnlyTheValue(t *testing.T) {
	for _, layout := range []string{
		"\ufeff# limit = 1\r\n[standards.a]\r\ndirection='up'\r\nlimit = 1\r\n[standards.b]\r\ndirection='up'\r\nlimit\t= @ # why\r\n",
		"[standards]\nb = {run = 'x --limit=1', direction = 'up', 'limit'=@}",
		"standards.b.direction = 'up'\nstandards.b.run = '''\nlimit = 1\n'''\nstandards.\"b\".limit = @",
		"# limit = '''\n[standards.b]\nlimit = @\ndirection = '''up'''",
	} {
		got, err := Set(strings.Replace(layout, "@", "1_0", 1), "12.5", "standards", "b", "limit")
		if want := strings.Replace(layout, "@", "12.5", 1); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	for _, old := range []string{`"1"`, `'1'`, `"1\"#"`, `"""1"""`, "'''\n1'''"} {
		got, err := Set("[meta]\nmanaged_version = "+old+" # 'why'\n", `"2"`, "meta", "managed_version")
		if got != "[meta]\nmanaged_version = \"2\" # 'why'\n" || err != nil {
			t.Errorf("%s: got %q, %v", old, got, err)
		}
	}
}

// In each layout, the part between < and > is what Set must add.
func TestSetAddsOnlyTheKey(t *testing.T) {
	for _, layout := range []string{
		"<[meta]\nbootstrapped = true\n>",
		"\ufeff# Mine\r\n[jobs]\r\ntest = 'x'<\r\n\r\n[meta]\r\nbootstrapped = true>",
		"# [meta]\n<\n[meta]\nbootstrapped = true\n>",
		"[jobs]\ntest = '''\n[meta]\n'''\n<\n[meta]\nbootstrapped = true\n>",
		"\ufeff[ 'meta' ] # mine\n# why\n  schema_version = 1\n<bootstrapped = true\n># Checks\n[jobs]\n",
		"[meta]<\nbootstrapped = true>",
		"[meta]\n<bootstrapped = true\n>notes = '''\n\n'''\n",
		"\ufeff<meta.bootstrapped = true\n>meta.schema_version = 1\n[jobs]\n",
		"meta = { schema_version = 1<, bootstrapped = true> }\n",
		"meta = {\n  schema_version = 1<, bootstrapped = true>, # }\n}\n",
		"meta = {<bootstrapped = true>}",
		"[meta.mine]\na = 1\n<\n[meta]\nbootstrapped = true\n>",
		"[meta]\nbootstrapped = true # as it was<>",
	} {
		before, rest, _ := strings.Cut(layout, "<")
		added, after, _ := strings.Cut(rest, ">")
		if got, err := Set(before+after, "true", "meta", "bootstrapped"); got != before+added+after || err != nil {
			t.Errorf("%q: got %q, %v", layout, got, err)
		}
	}
}

func TestSetRefusesToLeaveABadFile(t *testing.T) {
	for _, content := range []string{"[standards", "standards = 1", "[jobs]\n"} {
		if _, err := Set(content, "1", "standards", "b", "limit"); err == nil {
			t.Errorf("%q was edited", content)
		}
	}
}

// Each edit is a key and a value. Between < and > stands what goes, a bar, and what comes.
func TestSetFindsEverySpelling(t *testing.T) {
	for edit, layouts := range map[string][]string{
		`jobs.test "b"`: {
			"[jobs]\ntest = <['a', # ]\n'a']|\"b\"> # mine\n",
			"[jobs.test]\nrun = <\"\"\"\\\"\"\"a\"\"\"\"|\"b\">\ntimeout = 1\n",
			"[capabilities]\ntest = <'a'|\"b\">\n",
			"[checks.test]\nstage = 'test'\nrun = <'a'|\"b\">\n",
		},
		`jobs.test.run "b"`: {"jobs.test = <'a'|\"b\">", "[jobs]\nlint = 'a'\n<|test = \"b\"\n>"},
		`jobs.test.timeout 5`: {
			"[jobs]\ntest = <'a'|{ run = 'a', timeout = 5 }> # mine\n",
			"[jobs]\ntest = { run = '}'<|, timeout = 5> }\n",
			"[jobs]\n<|test.timeout = 5\n>test.run = 'a'\n",
			"jobs = { test.run = 'a'<|, test.timeout = 5> }\n",
		},
		`repository.trunk "b"`:      {"[project]\nmain_branch = <'a'|\"b\">\n"},
		`worktree.export_port true`: {"worktree.port = <false|true>"},
		`worktree.setup.steps ["b"]`: {
			"[worktree]\nsteps = <[]|[\"b\"]>",
			"worktree = { root = 'r'<|, setup.steps = [\"b\"]> }",
		},
		`worktree.caches ["a", "b"]`: {
			"[worktree]\ncaches = <['a b']|[\"a\", \"b\"]>",
			"[worktree]\r\ncaches = [ # all\r\n\t# first\r\n\t'a'<|,>  # why\r\n<|\t\"b\",\r\n>\t# last\r\n ]\r\n",
			"[worktree]\ncaches = [\n  'a',\n<  # above\n  'x', # beside\n  'b',|  'b',\n  # above>\n]",
		},
	} {
		key, value, _ := strings.Cut(edit, " ")
		for _, layout := range layouts {
			change := regexp.MustCompile(`<([^|]*)\|([^>]*)>`)
			before, want := change.ReplaceAllString(layout, "$1"), change.ReplaceAllString(layout, "$2")
			if got, err := Set(before, value, strings.Split(key, ".")...); got != want || err != nil {
				t.Errorf("%s in %q: got %q, %v", edit, before, got, err)
			}
		}
	}
}
