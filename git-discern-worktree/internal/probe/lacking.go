package probe

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/include"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/lib/config"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/scope"
	"git-discern/lib/stack"
)

// Lacking is a path that the main checkout has and a probe did not, with the line that would bring it.
type Lacking struct {
	Path string `json:"path"`
	File string `json:"file"`
	// Table is where the line goes in discern.toml.
	Table string `json:"table,omitempty"`
	Line  string `json:"line"`
}

// litter is what editors and past runs leave, and no check needs.
var litter = []string{".idea", ".vscode", ".claude", "*.log", "*.swp", "*~", "Thumbs.db"}

// comparison sets the main checkout beside a probe.
type comparison struct {
	project *project.Project
	config  *config.Config
	// main and probe are their roots. Probe is empty if that worktree is gone.
	main, probe string
	// copied are the paths that .worktreeinclude brings.
	copied []string
	// explained are the paths for which there is better advice than to copy them.
	explained []string
	// outputs are the patterns of what an install makes, or would make.
	outputs []string
	lacked  []Lacking
}

// findLacking compares the main checkout with the probe at root, which is empty
// if that is gone. It is only advice, so what cannot be read is left out.
func findLacking(p *project.Project, cfg *config.Config, root string) []Lacking {
	main, _ := p.Main()
	if main == nil {
		return nil
	}
	c := comparison{project: p, config: cfg, main: main.Path, probe: root}
	client := git.Client{Dir: main.Path}
	ignored, _ := client.Ignored()
	tracked, _ := stack.Tracked(main.Path)
	if patterns, _ := files.ReadIfThere(filepath.Join(main.Path, include.FileName)); patterns != "" {
		selection, _ := include.Select(client, patterns)
		c.copied = selection.Paths
	}
	c.findEnvKeys(tracked)
	c.findInstalls(tracked)
	c.findOthers(ignored)
	return c.lacked
}

func (c *comparison) isCopied(name string) bool {
	return slices.ContainsFunc(c.copied, func(file string) bool { return project.Within(name, filepath.Clean(file)) })
}

// isAbsent reports a path that the main checkout has, and that nothing brought into the probe.
func (c *comparison) isAbsent(name string) bool {
	inProbe := c.probe != "" && files.Exists(filepath.Join(c.probe, name))
	return files.Exists(filepath.Join(c.main, name)) && !c.isCopied(name) && !inProbe
}

// findEnvKeys looks into the env files, since one may be in the probe and still lack keys.
func (c *comparison) findEnvKeys(tracked stack.Files) {
	w := c.config.Worktree
	envFiles := slices.DeleteFunc(slices.Clone(w.EnvFiles), func(file string) bool {
		return tracked.Has(file) || c.isCopied(file)
	})
	keys, _ := project.InheritableKeys(c.main, envFiles)
	isBrought := func(key string) bool {
		return slices.Contains(w.InheritEnv, key) ||
			slices.ContainsFunc(w.Env, func(variable identity.Variable) bool { return variable.Name == key })
	}
	line := "inherit_env = " + config.List(slices.Concat(w.InheritEnv, slices.DeleteFunc(keys, isBrought)))
	for _, file := range envFiles {
		own, _ := project.InheritableKeys(c.main, []string{file})
		// A file with only a port has no key to inherit, and a copy would bring that port.
		if defined, _ := envfile.Read(c.main, []string{file}); len(defined) > 0 {
			c.explained = append(c.explained, file)
		}
		if len(slices.DeleteFunc(own, isBrought)) > 0 {
			c.lacked = append(c.lacked, Lacking{file, config.FileName, "worktree", line})
		}
	}
}

// findInstalls looks for folders of dependencies that no configured command installs.
func (c *comparison) findInstalls(tracked stack.Files) {
	w, ensure := c.config.Worktree, c.config.Repository.Ensure
	configured := slices.Concat(ensure, w.Steps, w.Ensure)
	var installed []string
	for _, each := range w.Installs {
		installed = append(installed, each.Outputs...)
	}
	c.outputs = slices.Clone(installed)
	for _, found := range stack.Detect(tracked) {
		if len(found.Install) == 0 {
			continue
		}
		c.explained = append(c.explained, found.Folder)
		c.outputs = append(c.outputs, found.Outputs...)
		if !c.isAbsent(found.Folder) || slices.Contains(installed, found.Folder) ||
			slices.Contains(configured, found.Install[len(found.Install)-1]) {
			continue
		}
		table, line := "repository", "ensure = "+config.List(slices.Concat(ensure, found.Install))
		if len(found.Outputs) > 0 {
			table, line = "worktree.install", fmt.Sprintf("%s = { run = %q, inputs = %s, outputs = %s }", found.Manager,
				strings.Join(found.Install, " && "), config.List(found.Inputs), config.List(found.Outputs))
		}
		c.lacked = append(c.lacked, Lacking{found.Folder, config.FileName, table, line})
	}
}

// findOthers takes the rest of the ignored paths, but for litter, caches and worktrees.
func (c *comparison) findOthers(ignored []string) {
	checkouts, _ := c.project.Checkouts()
	worktrees, _ := c.project.TasksFolder(c.config)
	for _, name := range ignored {
		full := filepath.Join(c.main, name)
		explains := func(known string) bool { return project.Within(known, name) }
		isInside := func(checkout project.Checkout) bool { return project.Within(full, checkout.Path) }
		switch {
		case !c.isAbsent(name), slices.ContainsFunc(c.explained, explains), isLitter(name), c.isOutput(name):
		case inventory.IsCache(c.main, name, c.config.Worktree.Caches) && path.Base(name) != "node_modules":
		case full == filepath.Join(worktrees, ".gitignore"), slices.ContainsFunc(checkouts, isInside):
		default:
			c.lacked = append(c.lacked, Lacking{Path: name, File: include.FileName, Line: git.Pattern(name)})
		}
	}
}

func (c *comparison) isOutput(name string) bool {
	return slices.ContainsFunc(c.outputs, func(output string) bool { return scope.Match(output+"/**", name+"/") })
}

func isLitter(name string) bool {
	return slices.ContainsFunc(litter, func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(name))
		return matches
	})
}
