package naming

import (
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/identity"
)

// PortNames lists each NAME that a @port:NAME@ token in the config has.
func PortNames(c *config.Config) []string {
	w := c.Worktree
	texts := slices.Concat(w.Steps, w.Ensure, c.Repository.Ensure)
	for _, variable := range w.Env {
		texts = append(texts, variable.Value)
	}
	for _, install := range w.Installs {
		texts = append(texts, install.Run)
	}
	for _, resource := range w.Resources {
		texts = append(texts, resource.Create, resource.Ensure, resource.Destroy)
	}
	for _, server := range c.Dev {
		texts = append(texts, server.Run, server.Port)
	}
	return identity.PortNamesIn(strings.Join(texts, "\n"))
}

// Ports lists an identity's own port, and then the port of each name.
func Ports(id identity.Identity, names []string) []int {
	ports := []int{id.Port()}
	for _, name := range names {
		ports = append(ports, id.PortOf(name))
	}
	return ports
}

// AreFree reports whether an id's ports differ from those that are taken, and from each other.
func AreFree(ports []int, taken map[int]bool) bool {
	for i, port := range ports {
		if taken[port] || slices.Contains(ports[:i], port) {
			return false
		}
	}
	return true
}
