package main

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// adr is a new architecture decision record. Each folder of them counts on its own.
type adr struct{ folder, number, path string }

func adrsOf(paths []string, mapDir string) (found []adr) {
	for _, file := range paths {
		number, title, _ := strings.Cut(path.Base(file), "-")
		if len(number) != 4 || strings.Trim(number, "0123456789") != "" || len(title) <= len(".md") || !strings.HasSuffix(title, ".md") {
			continue
		}
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if folder == path.Join(mapDir, "_adr") || slices.Contains([]string{"adr", "adrs", "decisions"}, strings.ToLower(path.Base(folder))) {
				found = append(found, adr{folder, number, file})
				break
			}
		}
	}
	return found
}

type adrCollision struct {
	Number   string   `json:"number"`
	Branches []string `json:"branches"`
	paths    []string
}

func (s *survey) findADRCollisions() (collisions []adrCollision) {
	type claim struct {
		branch, path string
		line         *line
	}
	claims := map[string][]claim{}
	add := func(branch string, l *line, paths []string) {
		for _, record := range adrsOf(paths, s.project.Config.Map.Dir) {
			key := record.number + " " + record.folder
			claims[key] = append(claims[key], claim{branch, record.path, l})
		}
	}
	for _, t := range s.linked() {
		add(t.branchOrID(), &t.line, t.newPaths())
	}
	for _, l := range s.loose {
		add(l.branch, l, l.files.added)
	}
	for _, key := range slices.Sorted(maps.Keys(claims)) {
		collision := adrCollision{Number: key[:4]}
		// One record that two branches share through a common commit is one claim.
		contested, first := false, claims[key][0]
		for _, c := range claims[key] {
			collision.Branches, collision.paths = append(collision.Branches, c.branch), append(collision.paths, c.path)
			contested = contested || c.path != first.path || c.line != first.line && len(shared(c.line.own, first.line.own)) == 0
		}
		slices.Sort(collision.Branches)
		slices.Sort(collision.paths)
		collision.Branches, collision.paths = slices.Compact(collision.Branches), slices.Compact(collision.paths)
		concernsView := s.fleet || s.project.Here.Main || s.here != nil && slices.Contains(collision.Branches, s.here.branchOrID())
		if contested && len(collision.Branches) > 1 && concernsView {
			collisions = append(collisions, collision)
		}
	}
	return collisions
}
