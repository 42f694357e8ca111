package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// renderDetails describes the checkout that the user stands in.
func (s *survey) renderDetails(p *page.Page) {
	if s.impact != nil {
		if s.verbose {
			p.Section("Changes")
			p.Fields(
				page.Field{Label: "Uncommitted", Value: s.list(git.Paths(s.here.changes))},
				page.Field{Label: "Committed", Value: s.list(s.here.files.Changed)},
			)
		}
		s.renderChecks(p)
	}
	if s.identityErr == nil && s.here != nil {
		s.renderEnvironment(p)
	}
}

func (s *survey) renderChecks(p *page.Page) {
	p.Section("Checks")
	var changed []string
	for _, scope := range s.impact.Changed {
		changed = append(changed, scope.Name)
	}
	scopes := page.Field{Label: "Changed scopes", Value: s.list(changed)}
	if !s.here.readable() || !s.here.filesKnown {
		scopes.Label = "Scopes that may have changed"
	}
	planned := s.plannedChecks()
	for _, scope := range planned.ScopeGates {
		planned.Jobs = append(planned.Jobs, scope+" (scope)")
	}
	fields := []page.Field{scopes, {Label: "Would run", Value: s.list(planned.Jobs)}}
	if s.verbose {
		if n := len(s.project.Config.Standards); n > 0 {
			fields = append(fields, page.Field{Label: "Standards", Value: text.Count(n, "limit")})
		}
		for _, scope := range s.impact.Previewable {
			fields = append(fields, page.Field{Label: "Preview of " + scope.Name, Value: scope.Preview + " (not run)"})
		}
	}
	p.Fields(fields...)
}

func (s *survey) renderEnvironment(p *page.Page) {
	p.Section("Local environment")
	port := page.Field{Label: "Port", Value: strconv.Itoa(s.identity.Port())}
	if recorded, ok := s.here.recordedPort(); ok && recorded != s.identity.Port() {
		port.Value = fmt.Sprintf("%d in %s, though the id gives %d", recorded, s.here.env[identity.PortVariable].File, s.identity.Port())
	}
	id := page.Field{Label: "Id", Value: s.identity.ID}
	if id.Value != s.here.identity.ID {
		id.Value += ", from " + identity.IDVariable + " in the environment"
	}
	if !s.verbose {
		if s.project.Config.Worktree.ExportPort && s.impact != nil {
			p.Fields(port)
		}
		return
	}
	fields := []page.Field{
		{Label: "Path", Value: s.here.Path},
		{Label: "Config", Value: cmp.Or(s.project.Config.Path, "none")},
		{Label: "Branch", Value: s.here.Branch},
		id,
		port,
		{Label: "Site", Value: s.identity.Site()},
		{Label: "Database", Value: s.identity.DB()},
	}
	handles := s.here.recordedResources()
	for _, name := range slices.Sorted(maps.Keys(handles)) {
		fields = append(fields, page.Field{Label: "Resource " + name, Value: handles[name]})
	}
	p.Fields(fields...)
}
