package logbook

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzMembersAgreeWithGJSON(f *testing.F) {
	const trusted = `{"tty":true}`
	for _, line := range []string{
		`{"a":"b","n":-1.5e3,"t":true,"z":null,"o":{"k":["}",{"\"":2}]},"d":{"tty":true}}`,
		"{ \"a\\u0041\" :\t\"x\\n\\\\\" , \"b\" : [ ] , \"c\" : 1 }\r", `{"d":{"tty":true}}}`, `{"d":{"tty":true}x}`,
		`{"a":1,}`, `{,"a":1}`, `{"a":1 "b":2}`, `{"a" 1}`, `{"a":}`, `{1:2}`, `{"a":01}`, `{"a":tru}`, `{"a":1 2}`,
		`{"a":"b"`, `{"a":"b`, `{"a":"b\`, `{"a":"\x"}`, "{\"a\":\"\x01\"}", `{"a":[1}}`, `{"a":1}{"a":1}`,
		`[1]`, `{}`, `}`, ``,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		describe := func(key, value gjson.Result) gjson.Result {
			return gjson.Result{Type: value.Type, Raw: key.Str + "=" + value.Raw, Str: value.Str, Num: value.Num}
		}
		var got, want []gjson.Result
		m := members{rest: line, trusted: trusted}
		for m.next() {
			got = append(got, describe(m.key, m.value))
		}
		if gjson.Valid(line) && strings.HasPrefix(strings.TrimSpace(line), "{") {
			gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
				want = append(want, describe(key, value))
				return true
			})
		}
		same := func(a, b gjson.Result) bool {
			return a.Type == b.Type && a.Raw == b.Raw && a.Str == b.Str && a.Num == b.Num
		}
		// An object without members is no event either.
		if m.complete != (len(want) > 0) || m.complete && !slices.EqualFunc(got, want, same) {
			t.Errorf("%q: complete is %v\ngot  %#v\nwant %#v", line, m.complete, got, want)
		}
	})
}
