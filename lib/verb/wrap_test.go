package verb

import (
	"slices"
	"testing"
)

func TestWrapWords(t *testing.T) {
	for paragraph, want := range map[string][]string{
		"":                       {""},
		"just fits.":             {"just fits."},
		"one two three four":     {"one two", "three four"},
		"in /a/very/long/path b": {"in", "/a/very/long/path", "b"},
		"/a/very/long/path":      {"/a/very/long/path"},
		"日本語 日本語":                {"日本語", "日本語"},
	} {
		if got := wrapWords(paragraph, 10); !slices.Equal(got, want) {
			t.Errorf("wrapWords(%q) = %q, want %q", paragraph, got, want)
		}
	}
}
