package record

import (
	"encoding/json"
	"reflect"
	"strings"
	"unicode/utf8"
)

// A path or a branch's name may hold bytes that are not UTF-8, which JSON would replace for good.
// Each such byte is stored as a stand-in: the private-use character at firstStandIn plus its value.
const (
	firstStandIn = 0x10FE00
	// standInPrefix begins the UTF-8 of every stand-in.
	standInPrefix = "\xf4\x8f"
)

func isStandIn(r rune) bool { return r >= firstStandIn+utf8.RuneSelf && r <= firstStandIn+0xFF }

func escape(s string) string {
	if utf8.ValidString(s) && !strings.Contains(s, standInPrefix) {
		return s
	}
	var escaped strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		// A stand-in that the text itself holds is stored byte by byte too, so that it comes back.
		if r == utf8.RuneError && size == 1 || isStandIn(r) {
			r, size = firstStandIn+rune(s[0]), 1
		}
		escaped.WriteRune(r)
		s = s[size:]
	}
	return escaped.String()
}

func unescape(s string) string {
	var plain []byte
	for _, r := range s {
		if isStandIn(r) {
			plain = append(plain, byte(r-firstStandIn))
		} else {
			plain = utf8.AppendRune(plain, r)
		}
	}
	return string(plain)
}

// mapStrings returns a copy of value in which every string that JSON would store has been through change.
func mapStrings(value any, change func(string) string) any {
	rewrite(reflect.ValueOf(&value).Elem(), change)
	return value
}

// rewrite changes v in place, but copies whatever v shares with the original.
func rewrite(v reflect.Value, change func(string) string) {
	// A type with an encoding of its own answers for its bytes.
	if v.Kind() != reflect.Struct && !v.CanSet() || v.Type().Implements(reflect.TypeFor[json.Marshaler]()) {
		return
	}
	rewritten := func(original reflect.Value) reflect.Value {
		copied := reflect.New(original.Type()).Elem()
		copied.Set(original)
		rewrite(copied, change)
		return copied
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			rewrite(field, change)
		}
	case v.IsZero():
	case kind == reflect.String:
		v.SetString(change(v.String()))
	case kind == reflect.Interface:
		v.Set(rewritten(v.Elem()))
	case kind == reflect.Pointer:
		v.Set(rewritten(v.Elem()).Addr())
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		copied := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			copied.Index(i).Set(rewritten(v.Index(i)))
		}
		v.Set(copied)
	case kind == reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			copied.SetMapIndex(rewritten(key), rewritten(element))
		}
		v.Set(copied)
	}
}
