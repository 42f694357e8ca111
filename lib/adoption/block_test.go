package adoption

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-discern/lib/config"
	"git-discern/lib/verb"
)

func TestWithBlock(t *testing.T) {
	whole, _ := WithBlock("")
	_, fresh, _ := strings.Cut(whole, "\n\n")
	block, stale := strings.TrimSpace(fresh), BeginMarker+"\nold\n"+EndMarker
	rewrapped := strings.ReplaceAll(fresh, ". ", ".\n")
	for before, after := range map[string]string{
		"\ufeff":                        "\ufeff" + fresh,
		"# Mine":                        "# Mine\n\n" + fresh,
		"# Mine\n":                      "# Mine\n\n" + fresh,
		"# Mine\n\n\n":                  "# Mine\n\n\n" + fresh,
		"See `" + EndMarker + "`\n":     "See `" + EndMarker + "`\n\n" + fresh,
		"\ufeff" + stale:                "\ufeff" + block,
		"caf\xe9\n " + stale + " \nend": "caf\xe9\n " + block + " \nend",
		rewrapped:                       rewrapped,
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			if !strings.Contains(before, "\n") && newline != "\n" {
				continue
			}
			before, after := strings.ReplaceAll(before, "\n", newline), strings.ReplaceAll(after, "\n", newline)
			if got, err := WithBlock(before); got != after || err != nil {
				t.Errorf("%.60q: got %q, %v", before, got, err)
			}
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	pair := BeginMarker + "\r\n" + EndMarker + "\r\n"
	for content, want := range map[string]string{
		"a\n" + BeginMarker + "\nmine":  "is on line 2, and " + EndMarker + " on no line",
		"mine\n\n" + EndMarker:          "is on no line, and " + EndMarker + " on line 3",
		EndMarker + "\n" + BeginMarker:  "is on line 2, and " + EndMarker + " on line 1",
		pair + "mine\r\n" + pair:        "is on line 1 and line 4,",
		"\xff\xfe#\x00 \x00M\x00\n\x00": "not UTF-8",
	} {
		if _, err := WithBlock(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestABlockIsAddedOnceAndTakesNothingAway(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := rapid.StringOf(rapid.SampledFrom([]rune("a `\r\n\t\ufeff"))).Draw(t, "content")
		once, err := WithBlock(content)
		if twice, _ := WithBlock(once); err != nil || twice != once || !strings.HasPrefix(once, content) {
			t.Fatalf("%q, then %q, %v", once, twice, err)
		}
	})
}

func TestVersionsOf(t *testing.T) {
	for adopted, want := range map[string]string{
		"": "", verb.Version: "same", "v" + verb.Version + "+build": "same", verb.Version + "-rc.1": "newer", "0.0.10": "newer", "100.0.0": "older", "soon": "unknown",
	} {
		if got := VersionsOf(&config.Config{Meta: config.Meta{ManagedVersion: adopted}}).Comparison; got != want {
			t.Errorf("%q: got %q, want %q", adopted, got, want)
		}
	}
}
