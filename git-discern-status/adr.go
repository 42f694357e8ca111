package main

import (
	"maps"
	"path"
	"slices"
	"strings"

	"git-discern/lib/git"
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
	Number       string   `json:"number"`
	Branches     []string `json:"branches"`
	names, paths []string
}

func (s *survey) findADRCollisions() (collisions []adrCollision) {
	type claim struct {
		branch, name, path string
		line               *line
	}
	claims := map[string][]claim{}
	add := func(branch, name string, l *line, paths []string) {
		for _, record := range adrsOf(paths, s.project.Config.Map.Dir) {
			key := record.number + " " + record.folder
			claims[key] = append(claims[key], claim{branch, name, record.path, l})
		}
	}
	for _, t := range s.linked() {
		add(t.branchOrID(), t.name(), &t.line, t.newPaths())
	}
	for _, l := range s.loose {
		add(l.branch, l.branch, l, l.files.Added)
	}
	for _, key := range slices.Sorted(maps.Keys(claims)) {
		collision := adrCollision{Number: key[:4]}
		// One record that two branches share through a common commit is one claim.
		contested, first := false, claims[key][0]
		for _, c := range claims[key] {
			collision.Branches, collision.paths = append(collision.Branches, c.branch), append(collision.paths, c.path)
			collision.names = append(collision.names, c.name)
			contested = contested || c.path != first.path || c.line != first.line && len(git.Shared(c.line.own, first.line.own)) == 0
		}
		for _, list := range []*[]string{&collision.Branches, &collision.names, &collision.paths} {
			slices.Sort(*list)
			*list = slices.Compact(*list)
		}
		concernsView := s.fleet || s.project.Here.Main || s.here != nil && slices.Contains(collision.Branches, s.here.branchOrID())
		if contested && len(collision.Branches) > 1 && concernsView {
			collisions = append(collisions, collision)
		}
	}
	return collisions
}
