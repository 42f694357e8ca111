package project

import (
	"os"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/identity"
	"git-discern/lib/shell"
)

// Variables are what a checkout's commands get: its identity, and the values of [worktree.env].
func Variables(checkout Checkout, c *config.Config, id identity.Identity) []identity.Variable {
	return append(id.Variables(c.Worktree.ResourceNames()), AppVariables(checkout, c, id)...)
}

// AppVariables are the values of [worktree.env], with their tokens replaced.
//
// The main checkout is set up by its owner or by CI, and has no resources of ours. So there
// they only fill in for keys that neither the environment nor its env files define.
func AppVariables(checkout Checkout, c *config.Config, id identity.Identity) (variables []identity.Variable) {
	var defined map[string]envfile.Definition
	if checkout.Main && len(c.Worktree.Env) > 0 {
		// A file that cannot be read is its loader's to complain of.
		defined, _ = envfile.Read(checkout.Path, c.Worktree.EnvFiles)
	}
	// A shell that holds a task's identity holds that task's values, and not the owner's.
	ownersShell := os.Getenv(identity.IDVariable) == "" || os.Getenv(identity.IDVariable) == id.ID
	for _, variable := range c.Worktree.Env {
		variable.Value = strings.ReplaceAll(id.Expand(variable.Value), "@dir@", checkout.Path)
		inherited, isSet := os.LookupEnv(variable.Name)
		definition, isDefined := defined[variable.Name]
		switch {
		case !checkout.Main:
		case isSet && ownersShell:
			variable.Value = inherited
		case isDefined && isSet:
			variable.Value = definition.Value
		case isDefined:
			continue
		}
		variables = append(variables, variable)
	}
	return variables
}

// CommandEnviron is the whole environment of a project's command in a checkout.
func (p *Project) CommandEnviron(checkout Checkout, c *config.Config, id identity.Identity) Environment {
	env := p.Isolate(Environ(), checkout.Path)
	env.Variables = append(env.Variables,
		"PWD="+checkout.Path, shell.DirVariable+"="+checkout.Path, "DISCERN_PROJECT_SLUG="+id.Slug)
	for _, variable := range Variables(checkout, c, id) {
		env.Variables = append(env.Variables, variable.Name+"="+variable.Value)
	}
	return env
}
