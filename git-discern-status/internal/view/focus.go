package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// renderFocus describes the checkout that the user named or stands in.
func renderFocus(p *page.Page, s *snapshot.Snapshot) {
	if s.Checks != nil && s.Request.Verbose {
		p.Section("Changes")
		p.Fields(
			page.Field{Label: "Uncommitted", Value: s.Request.List(git.Paths(s.Focus.Changes.Files))},
			page.Field{Label: "Committed", Value: s.Request.List(s.Focus.History.OwnFiles().Changed)},
		)
	}
	if s.Checks != nil {
		renderChecks(p, s)
	}
	if s.Focus != nil && s.IdentityErr == nil {
		renderEnvironment(p, s)
	}
}

func renderChecks(p *page.Page, s *snapshot.Snapshot) {
	var changed []string
	for _, scope := range s.Checks.Impact.Changed {
		changed = append(changed, scope.Name)
	}
	scopes := page.Field{Label: "Changed scopes", Value: s.Request.List(changed)}
	if s.Checks.Assumed {
		scopes.Label = "Scopes that may have changed"
	}
	wouldRun := slices.Clone(s.Checks.Selected.Jobs)
	for _, scope := range s.Checks.Selected.ScopeGates {
		wouldRun = append(wouldRun, scope+" (scope)")
	}
	fields := []page.Field{scopes, {Label: "Must pass", Value: s.Request.List(wouldRun)}}
	if s.Request.Verbose {
		if n := len(s.Config.Standards); n > 0 {
			fields = append(fields, page.Field{Label: "Standards", Value: text.Count(n, "limit")})
		}
		for _, scope := range s.Checks.Impact.Previewable {
			fields = append(fields, page.Field{Label: "Preview of " + scope.Name, Value: scope.Preview + " (not run)"})
		}
	}
	p.Section("Checks")
	p.Fields(fields...)
}

func renderEnvironment(p *page.Page, s *snapshot.Snapshot) {
	c, own := s.Focus, s.Identity
	p.Section("Local environment")
	port := page.Field{Label: "Port", Value: strconv.Itoa(own.Port())}
	if recorded, ok := c.RecordedPort(); ok && recorded != own.Port() {
		file := c.Settings.Env[identity.PortVariable].File
		port.Value = fmt.Sprintf("%d in %s, though the id gives %d", recorded, file, own.Port())
	}
	if !s.Request.Verbose {
		if s.Config.Worktree.ExportPort && s.Checks != nil {
			p.Fields(port)
		}
		return
	}
	id := page.Field{Label: "Id", Value: own.ID}
	if own.ID != c.Settings.Identity.ID {
		id.Value += ", from " + identity.IDVariable + " in the environment"
	}
	fields := []page.Field{
		{Label: "Path", Value: c.Path},
		{Label: "Config", Value: cmp.Or(s.Config.Path, "none")},
		{Label: "Branch", Value: c.Branch},
		id,
		port,
		{Label: "Site", Value: own.Site()},
		{Label: "Database", Value: own.DB()},
	}
	handles := c.ResourceHandles()
	for _, name := range slices.Sorted(maps.Keys(handles)) {
		fields = append(fields, page.Field{Label: "Resource " + name, Value: handles[name]})
	}
	p.Fields(fields...)
}
