// Package scripts lists the shell commands that a project's config holds.
package scripts

import (
	"slices"
	"strings"

	"git-discern/lib/config"
)

// Script is one configured command.
type Script struct {
	Key, Text string
	// Optional is true for a dev server or a resource, which not everyone who works on the project runs,
	// and for a checkpoint's `when`, without which its question is simply asked.
	Optional bool
}

// Of lists them all.
func Of(c *config.Config) (all []Script) {
	add := func(key string, optional bool, texts ...string) {
		for _, text := range texts {
			all = append(all, Script{key, text, optional})
		}
	}
	for _, job := range c.Jobs {
		add(keyOf(job), false, job.Run)
	}
	for _, scope := range c.Scopes {
		add("scopes."+scope.Name+".gate", false, scope.Gate)
	}
	for _, standard := range c.Standards {
		add("standards."+standard.Name, false, standard.Run)
		add("standards."+standard.Name+".extract", false, standard.Extract)
	}
	for _, checkpoint := range c.Checkpoints {
		add("checkpoints."+checkpoint.Name+".when", true, checkpoint.When)
	}
	add("repository.ensure", false, c.Repository.Ensure...)
	add("worktree.setup.steps", false, c.Worktree.Steps...)
	add("worktree.setup.ensure", false, c.Worktree.Ensure...)
	for _, install := range c.Worktree.Installs {
		add("worktree.install."+install.Name, false, install.Run)
	}
	for _, server := range c.Dev {
		add("dev."+server.Name, true, server.Run)
	}
	for _, resource := range c.Worktree.Resources {
		add("worktree.resources."+resource.Name, true, resource.Create, resource.Destroy, resource.Ensure)
	}
	return slices.DeleteFunc(all, func(s Script) bool { return s.Text == "" })
}

// keyOf is where the file declares a job.
func keyOf(job config.Job) string {
	if name, isGenerator := strings.CutPrefix(job.Name, config.GeneratorLabel); isGenerator {
		return "generated." + name
	}
	return "jobs." + job.Name
}
