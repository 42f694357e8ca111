// Package scope decides which of a project's scopes a set of paths touches.
package scope

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-discern/lib/config"
)

// Match reports whether a path, relative to the root, fits a scope's pattern.
func Match(pattern, path string) bool {
	literal := func(s string) bool { return !strings.ContainsAny(s, "*?[]{}") }
	if folder, ok := strings.CutSuffix(pattern, "/**"); ok && literal(folder) {
		return strings.HasPrefix(path, strings.TrimPrefix(folder+"/", "/"))
	}
	if strings.HasSuffix(pattern, "/") && literal(pattern) {
		if pattern[0] == '/' {
			return strings.Contains("/"+path, pattern)
		}
		return strings.HasPrefix(path, pattern)
	}
	if strings.HasPrefix(pattern, "*.") && literal(pattern[1:]) && !strings.Contains(pattern, "/") {
		return strings.HasSuffix(path, pattern[1:])
	}
	if !literal(pattern) {
		// The config has already refused a malformed pattern.
		return doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/"), path)
	}
	return strings.HasPrefix(path+"/", strings.TrimPrefix(pattern, "/")+"/")
}

// MatchAny reports whether a path fits one of the patterns.
func MatchAny(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, path) })
}

func contains(scope config.Scope, path string) bool { return MatchAny(scope.Paths, path) }

// Impact is what a change touches. Scopes are in the order of their declaration.
type Impact struct {
	// Code is true if some path is not neutral.
	Code bool
	// Changed are the scopes, neutral ones aside, that hold such a path.
	Changed []config.Scope
	// Previewable are the scopes that have a preview command and hold any path.
	Previewable []config.Scope

	// markedPreviewable is true if a scope holds a path, and is marked previewable whether it has a command or not.
	markedPreviewable bool
}

// Classify finds the impact of changing paths. A path is neutral if a neutral
// scope holds it, or if it is a Markdown file at the root.
func Classify(scopes []config.Scope, paths []string) Impact {
	code := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return strings.HasSuffix(path, ".md") && !strings.Contains(path, "/") ||
			slices.ContainsFunc(scopes, func(s config.Scope) bool { return s.Neutral && contains(s, path) })
	})
	holdsAny := func(paths []string) func(config.Scope) bool {
		return func(scope config.Scope) bool {
			return slices.ContainsFunc(paths, func(path string) bool { return contains(scope, path) })
		}
	}
	return impact(scopes, len(code) > 0, holdsAny(code), holdsAny(paths))
}

// Everything is the impact to assume when the changed paths are unknown.
func Everything(scopes []config.Scope) Impact {
	always := func(config.Scope) bool { return true }
	return impact(scopes, true, always, always)
}

func impact(scopes []config.Scope, code bool, holdsCode, holdsAnything func(config.Scope) bool) Impact {
	found := Impact{Code: code}
	for _, scope := range scopes {
		if !scope.Neutral && holdsCode(scope) {
			found.Changed = append(found.Changed, scope)
		}
		if scope.Preview != "" && holdsAnything(scope) {
			found.Previewable = append(found.Previewable, scope)
		}
		if scope.Previewable && holdsAnything(scope) {
			found.markedPreviewable = true
		}
	}
	return found
}

// Names lists the markers "code" and "previewable" where they apply, then the changed scopes.
func (i Impact) Names() []string {
	names := []string{}
	if i.Code {
		names = append(names, "code")
	}
	if len(i.Previewable) > 0 || i.markedPreviewable {
		names = append(names, "previewable")
	}
	for _, scope := range i.Changed {
		names = append(names, scope.Name)
	}
	return names
}

// PreviewAction is a scope's preview command, as results show it.
type PreviewAction struct {
	Scope   string `json:"scope"`
	Command string `json:"command"`
}

// PreviewActions has one for each previewable scope.
func (i Impact) PreviewActions() (actions []PreviewAction) {
	for _, scope := range i.Previewable {
		actions = append(actions, PreviewAction{scope.Name, scope.Preview})
	}
	return actions
}
