package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// sampleSize is how many members of a collection the default view keeps.
const sampleSize = 6

type projection struct {
	Mode    string         `json:"mode"`
	Omitted map[string]int `json:"omitted,omitempty"`
}

// orient bounds every collection in d, and counts what it leaves out. It goes by
// reflection so that no field, present or future, can escape the bound.
func orient(d *data) {
	omitted := map[string]int{}
	// The main checkout's row comes on top of the sample.
	mainRows := 0
	if len(d.Fleet) > 0 && d.Fleet[0].IsMain {
		mainRows = 1
	}
	if d.Fleet != nil {
		d.FleetTotal = new(len(d.Fleet) - mainRows)
	}
	// The caller's own row takes the last place, rather than fall out of the sample.
	last := mainRows + sampleSize - 1
	if own := slices.IndexFunc(d.Fleet, func(r rowData) bool { return r.IsCurrent }); own > last {
		d.Fleet[last] = d.Fleet[own]
	}
	var bound func(value reflect.Value, path string)
	bound = func(value reflect.Value, path string) {
		keep := sampleSize
		if path == "fleet" {
			keep += mainRows
		}
		switch value.Kind() {
		case reflect.Pointer:
			if !value.IsNil() && value.CanSet() {
				// A copy, since the terminal and other fields may hold the same pointer.
				own := reflect.New(value.Type().Elem())
				own.Elem().Set(value.Elem())
				value.Set(own)
			}
			bound(value.Elem(), path)
		case reflect.Struct:
			for field, member := range value.Fields() {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == "-" {
					continue
				} else if name != "" {
					bound(member, strings.TrimPrefix(path+"."+name, "."))
				} else if field.Anonymous {
					bound(member, path)
				}
			}
		case reflect.Slice:
			if value.Len() > keep {
				omitted[path] = value.Len() - keep
			}
			// A copy, since the terminal view reads the same slices.
			sample := value.Slice(0, min(keep, value.Len()))
			if !value.IsNil() {
				value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, sample.Len()), sample))
			}
			for i := range value.Len() {
				bound(value.Index(i), fmt.Sprintf("%s[%d]", path, i))
			}
		case reflect.Map:
			keys := value.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			for _, key := range keys[min(keep, len(keys)):] {
				value.SetMapIndex(key, reflect.Value{})
				omitted[path]++
			}
		}
	}
	bound(reflect.ValueOf(d), "")
	d.Projection = projection{Mode: "orientation", Omitted: omitted}
}
