package commands

import (
	"strings"

	"git-discern/lib/identity"
	"git-discern/lib/shell"
)

// expand replaces the tokens of a command. Resource is empty outside a resource's commands.
func expand(command string, id identity.Identity, dir, resource string) string {
	if resource != "" {
		command = strings.ReplaceAll(command, "@resource@", id.Resource(resource))
	}
	return shell.ExpandDir(id.Expand(command), dir)
}
