// Package list filters, counts and maps slices, which is most of what reading a logbook comes to.
package list

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"git-discern/lib/verb"
)

// Filter returns the items that keep accepts, in a new slice.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Count says how many items match.
func Count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

// Map returns the value of each item. The result is never nil, so JSON shows an empty one as [].
func Map[T, U any](items []T, value func(T) U) []U {
	values := make([]U, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// MapParallel is Map on four cores at most. More would cost memory, because its
// callers build tables that grow with the logbook.
func MapParallel[T, U any](items []T, value func(T) U) []U {
	values := make([]U, len(items))
	verb.Each(len(items), workers(), func(i int) { values[i] = value(items[i]) })
	return values
}

// Parallel runs functions as MapParallel would, beginning with the first.
func Parallel(functions ...func()) {
	verb.Each(len(functions), workers(), func(i int) { functions[i]() })
}

func workers() int { return min(runtime.GOMAXPROCS(0), 4) }

// Last returns the last n items, or all if there are fewer.
func Last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// SortedKeys returns a map's keys in ascending order.
func SortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// ByCount returns the names with the highest count first, and equal ones alphabetically.
func ByCount(counts map[string]int) []string {
	names := SortedKeys(counts)
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	return names
}

// Sets holds a set of names for each key.
type Sets[K comparable] map[K]map[string]bool

// Add puts a name into the key's set. An empty name creates the set and adds nothing.
func (s Sets[K]) Add(key K, name string) {
	if s[key] == nil {
		s[key] = map[string]bool{}
	}
	if name != "" {
		s[key][name] = true
	}
}
