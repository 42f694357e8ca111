package document

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"git-discern/git-discern-status/internal/request"
	"git-discern/lib/result"
)

type projection struct {
	Mode    string         `json:"mode"`
	Omitted map[string]int `json:"omitted,omitempty"`
}

// cutLists cuts every list and map in d to a sample, and returns how much it left out, by JSON path.
// It goes by reflection so that no field, present or future, can escape the bound.
func cutLists(d *Document) (omitted map[string]int) {
	omitted = map[string]int{}
	cut(reflect.ValueOf(d).Elem(), "", omitted)
	return omitted
}

// cut copies each pointer's target and each slice before it changes them, since the snapshot holds the same ones.
func cut(value reflect.Value, path string, omitted map[string]int) {
	switch value.Kind() {
	case reflect.Pointer:
		// Half of a command's arguments would be another command.
		if value.IsNil() || value.Type() == reflect.TypeFor[*result.Action]() {
			return
		}
		own := reflect.New(value.Type().Elem())
		own.Elem().Set(value.Elem())
		value.Set(own)
		cut(value.Elem(), path, omitted)
	case reflect.Struct:
		cutFields(value, path, omitted)
	case reflect.Slice:
		cutSlice(value, path, omitted)
	case reflect.Map:
		keys := value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys[min(request.SampleSize, len(keys)):] {
			value.SetMapIndex(key, reflect.Value{})
			omitted[path]++
		}
	}
}

func cutFields(value reflect.Value, path string, omitted map[string]int) {
	for field, member := range value.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			cut(member, path, omitted)
		case name != "" && name != "-":
			cut(member, strings.TrimPrefix(path+"."+name, "."), omitted)
		}
	}
}

func cutSlice(value reflect.Value, path string, omitted map[string]int) {
	if value.IsNil() {
		return
	}
	keep := value.Len()
	// The fleet is a sample already, and one that was chosen with more care.
	if keep > request.SampleSize && path != "fleet" {
		omitted[path], keep = keep-request.SampleSize, request.SampleSize
	}
	value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, keep), value.Slice(0, keep)))
	for i := range keep {
		cut(value.Index(i), fmt.Sprintf("%s[%d]", path, i), omitted)
	}
}
