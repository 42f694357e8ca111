package config

import (
	"slices"
	"strings"

	"git-discern/lib/envfile"
	"git-discern/lib/text"
)

// Dependencies are what a job, a scope's gate or a standard says that its result depends on.
type Dependencies struct {
	// Inputs are patterns, as a scope's paths are. Without any, a pass holds for one commit.
	Inputs []string `json:",omitzero"`
	// Needs are the selectors of the checks that must pass first. It is nil only if the file lacks the key.
	Needs []string `json:",omitzero"`
	// Artifacts are the files that the check leaves for others.
	Artifacts []string `json:",omitzero"`
	// Toolchain are the paths of further files, which git need not track.
	Toolchain []string `json:",omitzero"`
	// Environment are the names of variables.
	Environment []string `json:",omitzero"`
	// Version is a command that prints the versions of the tools.
	Version string `json:",omitzero"`
}

// Selector is the job's name in `needs`, and in Config.Dependencies.
func (j Job) Selector() string {
	return "jobs." + strings.Replace(j.Name, GeneratorLabel, "discern-generated-", 1)
}

// Selector is the name of the scope's gate in `needs`, and in Config.Dependencies.
func (s Scope) Selector() string { return "scopes." + s.Name + ".gate" }

// Selector is the standard's name in `needs`, and in Config.Dependencies.
func (s Standard) Selector() string { return "standards." + s.Name }

// WithNeeds adds to the selectors all that they need, directly or not. Each comes after what it needs.
func (c *Config) WithNeeds(selectors ...string) (ordered []string) {
	seen := map[string]bool{}
	var visit func(selectors []string)
	visit = func(selectors []string) {
		for _, selector := range selectors {
			if !seen[selector] {
				seen[selector] = true
				visit(c.Dependencies[selector].Needs)
				ordered = append(ordered, selector)
			}
		}
	}
	visit(selectors)
	return ordered
}

func (c *Config) readDependencies(t *table, selector string) {
	d := Dependencies{Inputs: patternsAt(t, "inputs")}
	t.list("needs", &d.Needs)
	if t.has("needs") && d.Needs == nil {
		d.Needs = []string{}
	}
	t.list("artifacts", &d.Artifacts)
	t.list("toolchain", &d.Toolchain)
	t.list("environment", &d.Environment)
	if slices.ContainsFunc(d.Environment, func(name string) bool { return !envfile.ValidKey(name) }) {
		t.reject("environment", "lists the names of variables, without values or wildcards")
	}
	t.command("version", &d.Version)
	if d.Needs != nil || d.Version != "" || slices.Concat(d.Inputs, d.Artifacts, d.Toolchain, d.Environment) != nil {
		c.Dependencies[selector] = d
	}
	t.doc.checks = append(t.doc.checks, checkTable{t, selector})
}

// checkTable is where the file declares a check.
type checkTable struct {
	*table
	selector string
}

// stageByCheck has every check that has a command. Gates and standards run beside the check stage.
func (c *Config) stageByCheck() (selectors []string, stage map[string]string) {
	stage = map[string]string{}
	add := func(selector, its string) { selectors, stage[selector] = append(selectors, selector), its }
	for _, job := range c.Jobs {
		add(job.Selector(), job.Stage)
	}
	for _, scope := range c.Scopes {
		if scope.Gate != "" {
			add(scope.Selector(), "check")
		}
	}
	for _, standard := range c.Standards {
		add(standard.Selector(), "check")
	}
	return selectors, stage
}

// noteNeeds lists each need that no order of the checks could meet.
func (c *Config) noteNeeds(doc *document) {
	selectors, stage := c.stageByCheck()
	// The check and test stages run side by side.
	turn := func(selector string) int { return min(slices.Index(stages, stage[selector]), 2) }
	for _, t := range doc.checks {
		if stage[t.selector] == "" {
			continue
		}
		for _, need := range c.Dependencies[t.selector].Needs {
			switch {
			case t.value("producer") == need:
				// A standard runs in the last turn, and noteStandard names an unknown producer.
			case stage[need] == "":
				c.note(t.table, "needs", "%q is no check that has a command; the nearest is %q",
					need, text.Nearest(need, selectors))
			case turn(need) > turn(t.selector):
				c.note(t.table, "needs", "%s runs after the %s stage, so each would wait for the other; "+
					"put both in one stage", need, stage[t.selector])
			}
		}
	}
	c.noteCycles(doc)
}

// noteCycles names each cycle once, at the check by which the search entered it.
func (c *Config) noteCycles(doc *document) {
	tables := map[string]*table{}
	for _, t := range doc.checks {
		tables[t.selector] = t.table
	}
	seen := map[string]bool{}
	var visit func(selector string, path []string)
	visit = func(selector string, path []string) {
		if start := slices.Index(path, selector); start >= 0 {
			t := tables[selector]
			key := "needs"
			if t.value("producer") == append(path, selector)[start+1] {
				key = "producer"
			}
			c.note(t, key, "is a cycle: %s needs %s", strings.Join(path[start:], " needs "), selector)
		}
		if seen[selector] {
			return
		}
		seen[selector] = true
		for _, need := range c.Dependencies[selector].Needs {
			visit(need, append(path, selector))
		}
	}
	for _, t := range doc.checks {
		visit(t.selector, nil)
	}
}
