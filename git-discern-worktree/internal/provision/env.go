package provision

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/env"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
)

func (s *Setup) envFiles() env.Files {
	w := s.Worktree
	return env.Files{
		Root: w.Checkout.Path, Listed: w.Settings.Config.Worktree.EnvFiles, Warn: s.runner.Warn, Mend: s.ignoreCommand,
	}
}

// ignoreCommand makes git ignore files, and then has setup write them.
func (s *Setup) ignoreCommand(paths ...string) string {
	if s.Worktree.Temporary {
		// It will be gone before anyone can paste this.
		return s.project.IgnoreCommand(paths...)
	}
	return s.project.IgnoreCommand(paths...) + " && " + cmdline.Worktree("setup", s.Worktree.Identity.ID)
}

// inheritSteps copy the values of the declared keys from the main checkout.
func (s *Setup) inheritSteps() []plan.Step {
	own := namesOf(s.Worktree.exported())
	isOwn := func(key string) bool { return identity.IsVariable(key) || slices.Contains(own, key) }
	keys := slices.DeleteFunc(slices.Clone(s.Worktree.Settings.Config.Worktree.InheritEnv), isOwn)
	if len(keys) == 0 {
		return nil
	}
	return []plan.Step{{Kind: "env", Label: "inherit", Note: strings.Join(keys, ", "), Effect: inheritValues{s, keys}}}
}

type inheritValues struct {
	setup *Setup
	keys  []string
}

func (i inheritValues) Apply(context.Context) error {
	s, envFiles := i.setup, i.setup.envFiles()
	main, err := s.project.Main()
	if main == nil || len(envFiles.Listed) == 0 {
		s.runner.Warn("there is no main checkout, or no env file, to inherit from")
		return err
	}
	return envFiles.Inherit(main.Path, i.keys, namesOf(s.Worktree.exported()))
}

// exportSteps write the worktree's own values to its env files. A new file is made only with
// mayCreate, which is for after the one-time steps have had their chance to make one.
func (s *Setup) exportSteps(mayCreate bool) []plan.Step {
	variables := s.Worktree.exported()
	if len(variables) == 0 {
		return nil
	}
	// Only what the project asked for is worth a file where there is none at all.
	c := s.Worktree.Settings.Config.Worktree
	effect := exportValues{s.envFiles(), variables, mayCreate, c.ExportPort || len(c.Env) > 0}
	return []plan.Step{{Kind: "env", Label: "env", Note: strings.Join(namesOf(variables), ", "), Effect: effect}}
}

// exportForInstalls writes the values early, for an install that reads the env files. A later step lists them.
func (s *Setup) exportForInstalls(mayCreate bool) []plan.Step {
	steps := s.exportSteps(mayCreate)
	if len(steps) == 0 || len(s.Worktree.Settings.Config.Worktree.Installs) == 0 {
		return nil
	}
	steps[0].Unlisted = true
	return steps
}

type exportValues struct {
	files                env.Files
	variables            []identity.Variable
	mayCreate, needsFile bool
}

func (e exportValues) Apply(context.Context) error {
	return e.files.Export(e.variables, e.mayCreate, e.needsFile)
}

// removeBareEnvFiles takes away the env files that hold nothing but the worktree's own values, as a setup in
// quarantine leaves them. They would keep out the copy that .worktreeinclude or a one-time step is to make.
type removeBareEnvFiles struct{ worktree Worktree }

func (r removeBareEnvFiles) Apply(context.Context) error {
	root, own := r.worktree.Checkout.Path, namesOf(r.worktree.exported())
	isOwn := func(line string) bool {
		key, _, _ := strings.Cut(line, "=")
		return slices.Contains(own, key)
	}
	for _, name := range r.worktree.Settings.Config.Worktree.EnvFiles {
		path := filepath.Join(root, name)
		// The branch may have made a link of the file or its folder.
		if ignored, _ := (git.Client{Dir: root}).Ignores(name); !ignored || project.Resolve(path) != path {
			continue
		}
		content, err := os.ReadFile(path)
		others := slices.DeleteFunc(slices.Collect(strings.Lines(string(content))), isOwn)
		if err != nil || len(others) > 0 {
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// exported lists the worktree's own values that its config wants in the env files.
func (w Worktree) exported() (variables []identity.Variable) {
	c, id := w.Settings.Config.Worktree, w.Identity
	add := func(name, value string) { variables = append(variables, identity.Variable{Name: name, Value: value}) }
	if c.ExportPort {
		add(identity.PortVariable, strconv.Itoa(id.Port()))
	}
	if slices.ContainsFunc(c.Resources, config.Resource.Managed) {
		add(identity.HandleVariable, id.Handle())
	}
	for _, resource := range c.Resources {
		if resource.Managed() {
			add(identity.ResourceVariable(resource.Name), id.Resource(resource.Name))
		}
	}
	return append(variables, project.AppVariables(w.Checkout, w.Settings.Config, id)...)
}

func namesOf(variables []identity.Variable) (names []string) {
	for _, variable := range variables {
		names = append(names, variable.Name)
	}
	return names
}
