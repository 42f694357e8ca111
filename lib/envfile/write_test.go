package envfile

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSet(t *testing.T) {
	for content, want := range map[string]string{
		"":                          "K=v\n",
		"\ufeff":                    "\ufeffK=v\n",
		"Z=z":                       "Z=z\nK=v",
		"Z=z\r\n":                   "Z=z\r\nK=v\r\n",
		"K=1\nexport K = 2 # why\n": "K=1\nexport K = v # why\n",
		"K= # empty":                "K=v # empty",
		"K=\"a\nb\"\nZ=z\n":         "K=v\nZ=z\n",
		"P=\"a\r\nK=9\"\n":          "P=\"a\r\nK=9\"\nK=v\n",
		"K: old # why\n":            "K: v # why\n",
		"\ufeffA=${K}\r\nB=$K":      "\ufeffK=v\r\nA=${K}\r\nB=$K",
	} {
		if got, ok := set(content, "K", "v"); got != want || !ok {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
	if got, ok := set("A=\"open\n", "K", `v"`); ok {
		t.Errorf("a value closed another entry's quote: %q", got)
	}
}

func TestSetChangesOnlyItsOwnValue(t *testing.T) {
	values := map[string]string{"plain": "plain", `"a # b"`: "a # b", "'l1\nK=9'": "l1\nK=9", `"q\"q"`: `q"q`, "": ""}
	raw := rapid.SampledFrom([]string{"plain", `"a # b"`, "'l1\nK=9'", `"q\"q"`, ""})
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		lines := func(keys ...string) string {
			return strings.Join(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
				return rapid.SampledFrom(keys).Draw(t, "key") + raw.Draw(t, "value") + newline
			}), 0, 4).Draw(t, "lines"), "")
		}
		before := lines("A=", "K=", "export B = ") + rapid.SampledFrom([]string{"K=", "export K=", "  K ="}).Draw(t, "key")
		after := rapid.SampledFrom([]string{"", " # note"}).Draw(t, "comment") + newline + lines("A=", "KK=")
		old, value := rapid.SampledFrom([]string{"x", `"x y"`}).Draw(t, "old"), raw.Draw(t, "new")

		got, ok := set(before+old+after, "K", value)
		read, defined := valuesOf(got)["K"]
		if !ok || got != before+value+after || !defined || read != values[value] {
			t.Fatalf("got %q, in which K is %q", got, read)
		}
	})
}
