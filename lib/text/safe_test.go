package text

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var awkward = rapid.Map(
	rapid.SliceOf(rapid.SampledFrom(strings.Split("a|'|\"|\\|$x|`| |*|~|#|;|=|é|!|7|\n|\t|\x1b|\xff|\u202e", "|"))),
	func(pieces []string) string { return strings.Join(pieces, "") },
)

func TestQuoteSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("needs bash")
	}
	rapid.Check(t, func(t *rapid.T) {
		word := awkward.Draw(t, "word")
		shell := map[bool]string{true: "sh", false: "bash"}[printable(word)]
		output, err := exec.Command(shell, "-c", "printf '<%s>' "+Quote(word)).Output()
		if err != nil || string(output) != "<"+word+">" || !printable(Quote(word)) {
			t.Fatalf("%s came back as %q, %v", Quote(word), output, err)
		}
	})
}

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Printable("a\x1b[0m\n\xff\u009b\u202e作👩‍💻"), `a\x1b[0m\n\xff\u009b\u202e作👩‍💻`},
		{Markdown("- <b>_a_b_|[x](y)"), `\- \<b\>\_a_b\_\|\[x\](y)`},
		{MarkdownCode("a `b`"), "`` a `b` ``"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
