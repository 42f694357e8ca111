package checkout

import "testing"

func TestParseReference(t *testing.T) {
	const pasted = " #7\r\n"
	for operand, want := range map[string]Reference{
		pasted: {7, ""},
		"!12":  {12, ""},
		"https://github.com/acme/pull/pull/7/files?w=1":   {7, "https://github.com/acme/pull"},
		"http://127.0.0.1:3000/acme/shop/pulls/8#issue-1": {8, "http://127.0.0.1:3000/acme/shop"},
		"https://gitlab.com/a/b/c/-/merge_requests/9":     {9, "https://gitlab.com/a/b/c"},
		"https://github.com/acme/shop/issues/7":           {},
		"https://github.com/acme/shop/pull/7x":            {},
		"0":                                               {},
		"99999999999999999999":                            {},
	} {
		if got, err := ParseReference(operand); got != want || (err == nil) != (want.Number != 0) {
			t.Errorf("%q is %+v (%v), want %+v", operand, got, err, want)
		}
	}
}
