package envfile

import (
	"maps"
	"strings"
	"testing"
)

func valuesOf(content string) map[string]string {
	values := map[string]string{}
	for _, entry := range parse(content) {
		values[entry.Key] = entry.Value
	}
	return values
}

// The second file is where an inherited value comes from.
func FuzzEnvFile(f *testing.F) {
	f.Add("\ufeffA=1\r\nexport K = 'x' # why\r\n", "K=\"a\nb\"")
	f.Add("A=\"open\nK= # none", "K=`it's`\n")
	f.Fuzz(func(t *testing.T, content, source string) {
		before := valuesOf(content)
		if !strings.Contains(content, "\r") && !strings.HasPrefix(content, byteOrderMark) {
			saved := byteOrderMark + strings.ReplaceAll(content, "\n", "\r\n")
			if got := valuesOf(saved); !maps.Equal(got, before) {
				t.Errorf("as Windows saves it: %q, want %q", got, before)
			}
		}
		for _, entry := range parse(source) {
			want := maps.Clone(before)
			want[entry.Key] = entry.Value
			if edited, ok := set(content, entry.Key, entry.Raw); ok && !maps.Equal(valuesOf(edited), want) {
				t.Errorf("%q reads as %q, want %q", edited, valuesOf(edited), want)
			}
		}
		kept := Without(content, func(key string) bool { return key == "K" })
		if delete(before, "K"); !maps.Equal(valuesOf(kept), before) {
			t.Errorf("without K, %q reads as %q, want %q", kept, valuesOf(kept), before)
		}
	})
}
