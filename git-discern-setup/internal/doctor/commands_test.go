package doctor

import (
	"strings"
	"testing"
)

func TestProgramsOf(t *testing.T) {
	for script, want := range map[string]string{
		"go vet ./... && npm test":            "go npm",
		"A=1 B='x y' make 2>&1 | tee log":     "make tee",
		"set -e\n# why\nlint; echo ok\n./t\n": "lint ./t",
		"createdb @db@; @dir@/x; $CC; ~/y":    "createdb",
		"a && cd web && ./b && c":             "a ./web/b c",
		"(cd web && ./a) && ./b":              "./web/a ./b",
		"eval '(cd web && a)' && eval 'b; c'": "a b c",
		"a; cd $X; b":                         "a",
		"a; eval \"$X\"; b":                   "a",
		"a; . venv/bin/activate; pytest":      "a",
		"PATH=bin:$PATH tool":                 "",
		"export PATH=bin; tool":               "",
		"command -v tool && tool":             "",
		"optional || true":                    "",
		"f() { :; }; f":                       "",
		"if x; then y; fi":                    "",
	} {
		if got, err := programsOf(script); strings.Join(got, " ") != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", script, got, err, want)
		}
	}
	if _, err := programsOf("echo 'unclosed"); err == nil {
		t.Error("an unclosed quote parsed")
	}
}
