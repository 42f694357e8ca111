package config

import (
	"strings"
	"testing"
)

func TestEveryWayToNestHasTheSameLimit(t *testing.T) {
	dotted := func(n int) string { return "a" + strings.Repeat(".'a'", n-1) }
	nested := func(open, end string, n int) string { return strings.Repeat(open, n) + "1" + strings.Repeat(end, n) }
	for name, write := range map[string]func(depth int) string{
		"dotted key":     func(n int) string { return dotted(n) + " = 1.5" },
		"heading":        func(n int) string { return "[" + dotted(n) + "]\n" },
		"list of tables": func(n int) string { return "[[" + dotted(n) + "]]\n" },
		"inline tables":  func(n int) string { return "a = " + nested("{b = 1, a = ", "}", n-1) },
		"lists":          func(n int) string { return "a = " + nested("[1.5,\n", "]", n-1) },
		"all at once":    func(n int) string { return "[" + dotted(30) + "]\nb.c = [{" + dotted(n-33) + " = 1}]" },
		"after a string": func(n int) string { return `s = """\""" """"` + "\nt = '\\'\n" + dotted(n) + " = 1" },
	} {
		if _, err := Parse(FileName, write(maxDepth)); err != nil {
			t.Errorf("%s at the limit: %v", name, err)
		}
		for _, depth := range []int{maxDepth + 1, 20_000} {
			if _, err := Parse(FileName, write(depth)); err == nil || !strings.Contains(err.Error(), "limit of 64") {
				t.Errorf("%s at %d: %v", name, depth, err)
			}
		}
	}
}

func TestTextIsNotNesting(t *testing.T) {
	noise := strings.Repeat("[{a.", 100)
	mustParse(t, "# "+noise+"\n'"+noise+"' = \""+noise+"\"\nb = '''\n"+noise+"'''\nc = ["+strings.Repeat("[1.5], ", 100)+"]")
}
