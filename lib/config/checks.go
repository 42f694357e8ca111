package config

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Gate is [gate]. Timeouts here and below are in seconds, and 0 means none.
type Gate struct {
	Timeout            int
	FailFast           bool
	ConcurrentTestRuns int
}

// Acceptance is [acceptance].
type Acceptance struct {
	PreAuthorized []string
	// Strategy is empty if the file leaves the choice to git's settings.
	Strategy string
}

// The values of [acceptance].strategy.
const (
	StrategyMerge  = "merge"
	StrategySquash = "squash"
	StrategyRebase = "rebase"
)

// Job is an entry of [jobs] that has a command. Jobs are kept in stage order.
type Job struct {
	Name, Stage, Run string
	Timeout          int
}

// Scope is one [scopes.NAME].
type Scope struct {
	Name          string
	Paths         []string
	Neutral       bool
	Gate, Preview string
	Timeout       int
	// Previewable marks a scope as worth a preview, though it may have no command for one.
	Previewable bool
}

// KnownJobs are the jobs whose name gives their stage.
var KnownJobs = []string{"format", "build", "lint", "typecheck", "test", "smoke"}

var (
	stages        = []string{"fix", "build", "check", "test"}
	knownJobStage = map[string]string{
		"format": "fix", "build": "build", "lint": "check", "typecheck": "check", "test": "test", "smoke": "test",
	}
)

func (c *Config) readChecks(root *table) {
	root.doc.substitutions = []string{"${map.dir}", c.Map.Dir}
	for _, name := range []string{"skills.dir", "scripts.dir", "project.todo", "project.gotchas_doc"} {
		section, key, _ := strings.Cut(name, ".")
		if value, ok := root.peek(section, key).(string); ok {
			root.doc.substitutions = append(root.doc.substitutions, "${"+name+"}", value)
		}
	}

	gate := root.table("gate")
	gate.count("timeout", &c.Gate.Timeout)
	gate.flag("fail_fast", &c.Gate.FailFast)
	gate.count("concurrent_test_runs", &c.Gate.ConcurrentTestRuns)
	gate.ignore("stream_output", "stream")
	acceptance := root.table("acceptance")
	acceptance.list("pre_authorized", &c.Acceptance.PreAuthorized)
	acceptance.choice("strategy", &c.Acceptance.Strategy, StrategyMerge, StrategySquash, StrategyRebase)

	readCheckpoint := func(parent *table, name string) { c.readCheckpoint(root, parent, name) }
	for _, section := range []struct {
		name string
		read func(parent *table, name string)
	}{{"jobs", c.readJob}, {"scopes", c.readScope}, {"standards", c.readStandard}, {"checkpoints", readCheckpoint}} {
		parent := root.table(section.name)
		for _, name := range parent.names() {
			section.read(parent, name)
		}
	}
	c.readFormerChecks(root)
	c.readGenerators(root.table("generated"))
	c.linkProducers()
	slices.SortStableFunc(c.Jobs, func(a, b Job) int {
		return slices.Index(stages, a.Stage) - slices.Index(stages, b.Stage)
	})
}

func (c *Config) readJob(jobs *table, name string) {
	stage, known := knownJobStage[name]
	job := Job{Name: name, Stage: stage, Timeout: c.Gate.Timeout}
	switch {
	case jobs.isTable(name):
		t := jobs.table(name)
		t.command("run", &job.Run)
		t.count("timeout", &job.Timeout)
		t.choice("stage", &job.Stage, stages...)
		t.ignore("provides")
		c.readDependencies(t, job.Selector())
		t.require("run")
		// Under [checks], every job used to name its stage.
		if !known {
			t.require("stage")
		} else if t.has("stage") && jobs.path[0] == "jobs" {
			t.reject("stage", "%s always runs in the %s stage; remove this key", name, stage)
		}
	case known:
		jobs.command(name, &job.Run)
	default:
		jobs.reject(name, "not one of format, build, lint, typecheck, test and smoke; "+
			"a job of your own is a table with stage and run")
	}
	if job.Run != "" {
		c.Jobs = append(c.Jobs, job)
	}
}

func (c *Config) readScope(scopes *table, name string) {
	t := scopes.table(name)
	scope := Scope{Name: name, Paths: patterns(t), Timeout: c.Gate.Timeout}
	t.flag("neutral", &scope.Neutral)
	t.command("gate", &scope.Gate)
	t.command("preview", &scope.Preview)
	// Earlier, a scope said only whether it has a preview.
	if _, isFlag := t.value("previewable").(bool); isFlag {
		t.flag("previewable", &scope.Previewable)
	} else if !t.has("preview") && t.has("previewable") {
		t.command("previewable", &scope.Preview)
	}
	t.count("timeout", &scope.Timeout)
	c.readDependencies(t, scope.Selector())
	t.require("paths")
	c.Scopes = append(c.Scopes, scope)
}

func patterns(t *table) []string { return patternsAt(t, "paths") }

func patternsAt(t *table, key string) (paths []string) {
	t.list(key, &paths)
	for i := range paths {
		if paths[i] = strings.TrimPrefix(t.doc.substitute(paths[i]), "./"); !doublestar.ValidatePattern(paths[i]) {
			t.reject(key, "%q has an unclosed bracket or brace", paths[i])
		}
	}
	return paths
}

// HasChecks reports whether the gate has anything to prove a commit with.
func (c *Config) HasChecks() bool {
	hasGate := func(s Scope) bool { return s.Gate != "" && !s.Neutral }
	return len(c.Jobs)+len(c.Standards) > 0 || slices.ContainsFunc(c.Scopes, hasGate)
}
