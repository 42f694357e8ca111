package project

import (
	"os"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/identity"
	"git-discern/lib/shell"
)

// namesVariable lists, with commas, the names that [worktree.env] has put into an environment. An agent that
// runs under `exec` has its task's DATABASE_URL, and by this list a landing keeps that out of the main checkout.
const namesVariable = "DISCERN_WORKTREE_ENV"

// isFromTask reports a variable that this process has from some checkout's [worktree.env].
func isFromTask(name string) bool {
	return name == namesVariable || slices.Contains(strings.Split(os.Getenv(namesVariable), ","), name)
}

// Variables are what a checkout's commands get: its identity, and the values of [worktree.env].
func Variables(checkout Checkout, c *config.Config, id identity.Identity) []identity.Variable {
	variables := id.Variables(c.Worktree.ResourceNames())
	var names []string
	for _, variable := range AppVariables(checkout, c, id) {
		variables, names = append(variables, variable), append(names, variable.Name)
	}
	if len(names) == 0 {
		return variables
	}
	return append(variables, identity.Variable{Name: namesVariable, Value: strings.Join(names, ",")})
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
	for _, variable := range c.Worktree.Env {
		variable.Value = strings.ReplaceAll(id.Expand(variable.Value), "@dir@", checkout.Path)
		_, isSet := os.LookupEnv(variable.Name)
		definition, isDefined := defined[variable.Name]
		switch leaked := isSet && isFromTask(variable.Name); {
		case !checkout.Main:
		case leaked && isDefined:
			// A shell that evaluates these would otherwise keep a task's value.
			variable.Value = definition.Value
		case !leaked && (isSet || isDefined):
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
