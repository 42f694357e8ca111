package main

import (
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/scope"
)

// outstanding lists the emergency landings in HEAD's history that still owe their checks.
func (w *workspace) outstanding() []*landing.Exception {
	// Status reports a record that cannot be read.
	all, _ := landing.Exceptions(w.Project)
	return slices.DeleteFunc(all, func(e *landing.Exception) bool {
		if e.ResolvedBy != "" {
			return true
		}
		contained, _ := w.Git.Contains(w.Here.Head, e.Head)
		return !contained
	})
}

// withOwedScopes adds the scopes whose gates an emergency skipped. Once it has landed, they are no task's change.
func (a *attempt) withOwedScopes(changed scope.Impact) scope.Impact {
	for _, s := range a.Config.Scopes {
		owed := slices.ContainsFunc(a.owed, func(e *landing.Exception) bool { return e.Owes(proof.ScopeLabel + s.Name) })
		if owed && !slices.ContainsFunc(changed.Changed, func(other config.Scope) bool { return other.Name == s.Name }) {
			changed.Changed = append(changed.Changed, s)
		}
	}
	return changed
}

// settle closes the emergencies whose every check has now passed. A check that was deleted has not.
func (a *attempt) settle(passed *proof.Record) {
	labels := passed.Labels()
	for _, e := range a.owed {
		if a.ci || slices.ContainsFunc(e.Exceptions, func(skipped landing.Skipped) bool { return !slices.Contains(labels, skipped.Check) }) {
			continue
		}
		e.ResolvedBy = passed.Head
		if err := e.Write(a.Project); err != nil {
			a.call.Warn("cannot settle the emergency landing " + e.LandingID + ": " + err.Error())
		}
	}
}
