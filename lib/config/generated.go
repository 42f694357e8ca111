package config

import (
	"slices"
)

// Generator is one [generated.NAME]. Its command is among the Jobs.
type Generator struct {
	Name  string
	Paths []string
}

// GeneratorLabel begins the name of a job that is a generator. No other job's name has a colon.
const GeneratorLabel = "generated:"

// readGenerators follows the jobs. Generators then end the fix stage, where one job runs at a
// time: they see formatted sources, and no build reads a file that is half written.
func (c *Config) readGenerators(generated *table) {
	for _, name := range generated.names() {
		t := generated.table(name)
		generator := Generator{Name: name, Paths: patterns(t)}
		job := Job{Name: GeneratorLabel + name, Stage: "fix", Timeout: c.Gate.Timeout}
		t.command("run", &job.Run)
		t.count("timeout", &job.Timeout)
		t.ignore("linguist_generated")
		if slices.ContainsFunc(c.Jobs, func(other Job) bool { return other.Selector() == job.Selector() }) {
			generated.reject(name, "has the same name in needs as the job %s; rename one", job.Selector())
		}
		c.readDependencies(t, job.Selector())
		if d := c.Dependencies[job.Selector()]; len(d.Inputs) > 0 {
			// An earlier pass says nothing of an output that has since been edited by hand.
			d.Inputs = slices.Concat(d.Inputs, generator.Paths)
			c.Dependencies[job.Selector()] = d
		}
		if job.Run != "" {
			c.Jobs, c.Generators = append(c.Jobs, job), append(c.Generators, generator)
		}
	}
}
