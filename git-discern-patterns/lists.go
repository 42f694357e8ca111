package main

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"git-discern/lib/verb"
)

func where[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

func collect[T, U any](items []T, value func(T) U) []U {
	values := make([]U, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

func newest[T any](items []T, most int) []T { return items[max(0, len(items)-most):] }

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// setsOf holds a set of names for each key.
type setsOf[K comparable] map[K]map[string]bool

// add ignores an empty name.
func (s setsOf[K]) add(key K, name string) {
	if s[key] == nil {
		s[key] = map[string]bool{}
	}
	if name != "" {
		s[key][name] = true
	}
}

// sideBySide calls do for 0 to n-1. It uses few cores, because each call holds
// tables that grow with the logbook.
func sideBySide(n int, do func(i int)) {
	verb.Each(n, min(runtime.GOMAXPROCS(0), 4), do)
}
