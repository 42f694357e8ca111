package main

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// clash is an id or a port that several checkouts have.
type clash struct {
	kind, value string
	// tasks begin with the one that should keep the value.
	tasks []*row
}

func (s *survey) findClashes() (clashes []clash) {
	byID, byPort := map[string][]*row{}, map[string][]*row{}
	inStableOrder := slices.SortedFunc(slices.Values(s.tasks), func(a, b *row) int {
		return cmp.Or(trueFirst(a.Main, b.Main), strings.Compare(a.GitDir, b.GitDir))
	})
	for _, t := range inStableOrder {
		if port := strconv.Itoa(t.port()); t.settingsErr == nil {
			byID[t.identity.ID], byPort[port] = append(byID[t.identity.ID], t), append(byPort[port], t)
		}
	}
	collect := func(kind string, groups map[string][]*row) {
		for _, value := range slices.Sorted(maps.Keys(groups)) {
			tasks := groups[value]
			// The same id gives the same port, which is not worth saying twice.
			sameID := !slices.ContainsFunc(tasks, func(t *row) bool { return t.identity.ID != tasks[0].identity.ID })
			if len(tasks) > 1 && (kind == "id" || !sameID) && (s.fleet || slices.Contains(tasks, s.here)) {
				clashes = append(clashes, clash{kind, value, tasks})
			}
		}
	}
	collect("id", byID)
	collect("port", byPort)
	return clashes
}
