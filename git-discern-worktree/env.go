package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/identity"
	"git-discern/lib/verb"
)

// inheritAction copies the values of the declared keys from the main checkout. No value is ever printed.
func (s *setup) inheritAction() []verb.Action {
	keys := slices.DeleteFunc(slices.Clone(s.config.Worktree.InheritEnv), identity.IsVariable)
	if len(keys) == 0 {
		return nil
	}
	return []verb.Action{{Kind: "env", Label: "inherit", Note: strings.Join(keys, ", "), Do: func() error { return s.inherit(keys) }}}
}

func (s *setup) inherit(keys []string) error {
	main, err := s.project.Main()
	files := s.config.Worktree.EnvFiles
	if main == nil || len(files) == 0 {
		s.warnOnce("there is no main checkout, or no env file, to inherit from")
		return err
	}
	source, sourceErr := envfile.Read(main.Path, files)
	example, exampleErr := envfile.Read(main.Path, []string{files[0] + ".example"})
	own, ownErr := envfile.Read(s.checkout.Path, files)
	if err := cmp.Or(sourceErr, exampleErr, ownErr); err != nil {
		return err
	}
	for _, reason := range envfile.Skipped(main.Path, files) {
		s.warnOnce(reason + ", so nothing is inherited from it")
	}
	for _, key := range keys {
		switch present := own[key].Value; {
		case strings.TrimSpace(source[key].Value) == "":
			s.warnOnce(key + " has no value in the main checkout's env files")
		case present == "" || present == example[key].Value:
			// Any other value is one that somebody chose for this worktree.
			if err := s.setEnv(key, source[key].Raw, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// identityAction writes the handles and the port. Only the port, which the project
// asked for, is worth a new file, and only once the steps have had their chance to make one.
func (s *setup) identityAction(mayCreate bool) []verb.Action {
	w := s.config.Worktree
	var variables []identity.Variable
	if w.ExportPort {
		variables = append(variables, identity.Variable{Name: identity.PortVariable, Value: strconv.Itoa(s.identity.Port())})
	}
	if slices.ContainsFunc(w.Resources, config.Resource.Managed) {
		variables = append(variables, identity.Variable{Name: identity.HandleVariable, Value: s.identity.Handle()})
	}
	for _, resource := range w.Resources {
		if resource.Managed() {
			variables = append(variables, identity.Variable{Name: identity.ResourceVariable(resource.Name), Value: s.identity.Resource(resource.Name)})
		}
	}
	if len(variables) == 0 {
		return nil
	}
	var names []string
	for _, variable := range variables {
		names = append(names, variable.Name)
	}
	return []verb.Action{{Kind: "env", Label: "env", Note: strings.Join(names, ", "), Do: func() error {
		for _, variable := range variables {
			if err := s.setEnv(variable.Name, variable.Value, mayCreate && w.ExportPort); err != nil {
				return err
			}
		}
		return nil
	}}}
}

func (s *setup) setEnv(key, raw string, create bool) error {
	file, err := envfile.Set(s.checkout.Path, s.config.Worktree.EnvFiles, key, raw, create)
	if err != nil || file == "" || slices.Contains(s.envFilesChecked, file) {
		return err
	}
	s.envFilesChecked = append(s.envFilesChecked, file)
	if ignored, err := clientOf(s.checkout).Ignores(file); err == nil && !ignored {
		s.Warn("git does not ignore " + file + ", so the values written there could be committed")
	}
	return nil
}

// warnOnce is for what the second pass over the env files would say again.
func (s *setup) warnOnce(warning string) {
	if !slices.Contains(s.warned, warning) {
		s.warned = append(s.warned, warning)
		s.Warn(warning)
	}
}
