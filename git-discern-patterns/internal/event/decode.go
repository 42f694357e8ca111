package event

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// decode is for fields that few lines have. It takes ten times as long as a walk with gjson.
func decode(value gjson.Result, into any) (valid bool) {
	return json.Unmarshal([]byte(value.Raw), into) == nil
}

// memo is for fields that many lines have, with few different values. Events share what it returns.
type memo[T any] map[string]T

// decode is the function decode, but for a value that it has seen lately.
func (m *memo[T]) decode(value gjson.Result, into *T) (valid bool) {
	const maxSize = 1024
	decoded, known := (*m)[value.Raw]
	if !known {
		var fresh T
		if !decode(value, &fresh) {
			return false
		}
		if *m == nil || len(*m) >= maxSize {
			*m = memo[T]{}
		}
		(*m)[strings.Clone(value.Raw)], decoded = fresh, fresh
	}
	*into = decoded
	return true
}

// walk is for fields that many lines have, each with another value. It offers
// every member of an object that is not null, until read finds one invalid.
func walk(object gjson.Result, read func(key string, value gjson.Result) (valid bool)) bool {
	valid := object.IsObject()
	object.ForEach(func(key, value gjson.Result) bool {
		valid = valid && (value.Type == gjson.Null || read(key.Str, value))
		return valid
	})
	return valid
}
