package envfile

import (
	"maps"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	type values = map[string]string
	for content, want := range map[string]values{
		"A=1\nA=2":                          {"A": "2"},
		"\ufeffA=1\r\n\r\nB=2\r\n":          {"A": "1", "B": "2"},
		"  export\tA = 1 \nexport=2":        {"A": "1", "export": "2"},
		"A=1 # note\nB=x#y\nC= # no\n#D=1":  {"A": "1", "B": "x#y", "C": ""},
		`A="x # y" # note`:                  {"A": "x # y"},
		`A='a\nb'` + "\n" + `B="a\n\"b\\"`:  {"A": `a\nb`, "B": "a\n\"b\\"},
		"A=`it's`":                          {"A": "it's"},
		"PEM=\"l1\r\nPORT=9\r\nl3\"\r\nZ=z": {"PEM": "l1\nPORT=9\nl3", "Z": "z"},
		"A=\"never closed\nB=\"2\"":         {"A": `"never closed`, "B": "2"},
		"A=b=c\nno value\ntwo words=1\n=1":  {"A": "b=c"},
		"A=\"\"\nB=\"\\":                    {"A": "", "B": `"\`},
		"A='it\\'s\nB=2'\nC=`\\`\n`":        {"A": "it\\'s\nB=2", "C": "\\`\n"},
		"A='a\\'\nb'\nB=1":                  {"A": "a\\'\nb", "B": "1"},
		"A='C:\\d\\'\nB='x'":                {"A": `C:\d\`, "B": "x"},
		"A=\"C:\\d\\\"\nB=\"x\"":            {"A": `C:\d\`, "B": "x"},
		"A: b=c\nexport B:\t'l1\nl2'\nC: ":  {"A": "b=c", "B": "l1\nl2", "C": ""},
		"A:1\nB : 2\nhttp://c=3\nD=e: f":    {"D": "e: f"},
	} {
		if got := valuesOf(content); !maps.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestReferences(t *testing.T) {
	for raw, want := range map[string]string{
		`$A/${B_2}:${C:-$D}`: "A B_2 C D",
		`"\$A \\$B $ ${}"`:   "B",
		`'$A'`:               "",
		`a$`:                 "",
	} {
		if got := strings.Join(Entry{Raw: raw}.References(), " "); got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}
