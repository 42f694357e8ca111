package commands

import (
	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/shell"
)

// Place is the worktree in which commands run. It decides their tokens and their environment.
type Place struct {
	Checkout project.Checkout
	Identity identity.Identity
	Config   *config.Config
}

// Variables are added to the environment of each of the project's commands.
func (p Place) Variables() []string {
	env := []string{shell.DirVariable + "=" + p.Checkout.Path, "DISCERN_PROJECT_SLUG=" + p.Identity.Slug}
	return append(env, p.ownVariables()...)
}

// ownVariables are the worktree's identity, and its values of [worktree.env].
func (p Place) ownVariables() (env []string) {
	for _, variable := range project.Variables(p.Checkout, p.Config, p.Identity) {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}

// Expand replaces the tokens of a configured command. Resource is empty outside a resource's commands.
func (p Place) Expand(configured, resource string) string {
	return expand(configured, p.Identity, p.Checkout.Path, resource)
}

// In prepares one of the project's configured commands. Resource is empty outside a resource's commands.
func (s Shell) In(p Place, label, configured, resource string) Guarded {
	command := Command{Label: label, Script: p.Expand(configured, resource), Dir: p.Checkout.Path, Env: p.Variables()}
	return Guarded{Shell: s, Checkout: p.Checkout, Command: command}
}
