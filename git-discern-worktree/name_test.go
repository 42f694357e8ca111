package main

import (
	"strings"
	"testing"
)

func TestStemOf(t *testing.T) {
	for name, want := range map[string]string{
		"Fix the Login!":        "fix-the-login",
		"修正 🎉":                  "",
		strings.Repeat("a", 50): strings.Repeat("a", 40),
		"move the billing reports to the new warehouse": "move-the-billing-reports-to-the-new",
	} {
		if got := stemOf(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestCheckWording(t *testing.T) {
	for title, valid := range map[string]bool{
		" padded ": true, "👩\u200d💻": true, strings.Repeat("字", 120): true,
		" ": false, "two\nlines": false, "a\u202eb": false, "\xff": false, strings.Repeat("a", 121): false,
	} {
		if got, err := checkWording("title", title, longestTitle); (err == nil) != valid || valid && got != strings.TrimSpace(title) {
			t.Errorf("%q: got %q, %v", title, got, err)
		}
	}
}
