package main

import (
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-worktree/internal/env"
	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

func (s *setup) envFiles() env.Files {
	mend := mendCommand(s.project, s.identity.ID)
	return env.Files{Root: s.checkout.Path, Listed: s.config.Worktree.EnvFiles, Warn: s.Warn, Mend: mend}
}

// mendCommand builds the command that makes git ignore files, and then has setup write them.
func mendCommand(p *project.Project, id string) func(files ...string) string {
	return func(files ...string) string { return p.IgnoreCommand(files...) + " && " + ours("setup", id) }
}

// inheritAction copies the values of the declared keys from the main checkout.
func (s *setup) inheritAction() []verb.Action {
	keys := slices.DeleteFunc(slices.Clone(s.config.Worktree.InheritEnv), identity.IsVariable)
	if len(keys) == 0 {
		return nil
	}
	return []verb.Action{{Kind: "env", Label: "inherit", Note: strings.Join(keys, ", "), Do: func() error {
		main, err := s.project.Main()
		if main == nil || len(s.config.Worktree.EnvFiles) == 0 {
			s.Warn("there is no main checkout, or no env file, to inherit from")
			return err
		}
		return s.envFiles().Inherit(main.Path, keys, namesOf(exported(s.config.Worktree, s.identity)))
	}}}
}

// identityAction writes the handles and the port. Only the port, which the project
// asked for, is worth a new file, and only once the steps have had their chance to make one.
func (s *setup) identityAction(mayCreate bool) []verb.Action {
	variables := exported(s.config.Worktree, s.identity)
	if len(variables) == 0 {
		return nil
	}
	return []verb.Action{{Kind: "env", Label: "env", Note: strings.Join(namesOf(variables), ", "), Do: func() error {
		return s.envFiles().Export(variables, mayCreate, s.config.Worktree.ExportPort)
	}}}
}

// exported lists the identity keys that a config has written to the env files.
func exported(w config.Worktree, id identity.Identity) (variables []identity.Variable) {
	add := func(name, value string) { variables = append(variables, identity.Variable{Name: name, Value: value}) }
	if w.ExportPort {
		add(identity.PortVariable, strconv.Itoa(id.Port()))
	}
	if slices.ContainsFunc(w.Resources, config.Resource.Managed) {
		add(identity.HandleVariable, id.Handle())
	}
	for _, resource := range w.Resources {
		if resource.Managed() {
			add(identity.ResourceVariable(resource.Name), id.Resource(resource.Name))
		}
	}
	return variables
}

func namesOf(variables []identity.Variable) (names []string) {
	for _, variable := range variables {
		names = append(names, variable.Name)
	}
	return names
}
