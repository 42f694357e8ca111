package project

import (
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/identity"
)

// Environ is the environment for a child that is to find its own identity: ours,
// without git's location and without any checkout's identity.
func Environ() []string {
	return slices.DeleteFunc(git.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return identity.IsVariable(name)
	})
}

// EnvironAs is Environ for a command that runs as the given identity.
func EnvironAs(id identity.Identity, resources []string) []string {
	env := Environ()
	for _, variable := range id.Variables(resources) {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}
