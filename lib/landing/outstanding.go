package landing

import (
	"slices"

	"git-discern/lib/project"
)

// Outstanding lists the emergency landings in head's history that no pass has settled. It calls git
// only for unsettled ones. A record that cannot be read is left out; Exceptions reports it.
func Outstanding(p *project.Project, head string) []*Exception {
	all, _ := Exceptions(p)
	return slices.DeleteFunc(all, func(e *Exception) bool {
		if e.ResolvedBy != "" || head == "" {
			return true
		}
		contained, _ := p.Git.Contains(head, e.Head)
		return !contained
	})
}
