package config

import (
	"slices"
	"strings"

	"git-discern/lib/text"
)

// Standard is one [standards.NAME].
type Standard struct {
	Name, Run, Metric, Direction string
	Limit, Margin                float64
	Timeout                      int

	// Producer is the selector of the check whose output is read, in place of Run.
	Producer string
	// Produced stands for the commands behind that output, so that two configs can be compared.
	Produced string
	// Extract is a command that turns the output, or else the file Artifact, into metrics.
	Extract, Artifact string
	// Per is nil if the metric is divided by nothing, and Scale 0 if it is multiplied by nothing.
	Per   *Per
	Scale float64
}

// Per is what a metric is divided by: another Metric, or the number of a Unit in the files that Pathspecs select.
type Per struct {
	Metric    string
	Unit      string
	Pathspecs []string
}

// The units of Per.
const (
	PerFiles = "files"
	PerLines = "lines"
	PerWords = "words"
	PerBytes = "bytes"
)

func (c *Config) readStandard(standards *table, name string) {
	t := standards.table(name)
	standard := Standard{Name: name, Metric: name, Timeout: c.Gate.Timeout}
	t.command("run", &standard.Run)
	// Earlier, measure held the command, or beside run said when to measure. Here that is at every gate.
	if when := t.value("measure"); t.has("run") || when == "gate" || when == "on-demand" {
		t.ignore("measure")
	} else if t.has("measure") {
		t.command("measure", &standard.Run)
	}
	t.text("metric", &standard.Metric)
	t.choice("direction", &standard.Direction, "up", "down")
	t.number("limit", &standard.Limit)
	t.number("margin", &standard.Margin)
	if standard.Margin < 0 {
		t.reject("margin", "must be 0 or more")
	}
	t.count("timeout", &standard.Timeout)
	t.text("producer", &standard.Producer)
	t.command("extract", &standard.Extract)
	t.file("artifact", &standard.Artifact)
	standard.Per = readPer(t)
	scale := 1.0
	t.number("scale", &scale)
	if scale <= 0 {
		t.reject("scale", "must be more than 0")
	} else if scale != 1 {
		standard.Scale = scale
	}
	c.readDependencies(t, standard.Selector())
	t.require("direction", "limit")
	c.Standards = append(c.Standards, standard)
}

func readPer(standard *table) *Per {
	var per Per
	if !standard.isTable("per") {
		read(standard, "per", &per.Metric, `the name of a metric, or a table such as { lines = "*.go" }`, as[string])
		if per.Metric == "" {
			return nil
		}
		return &per
	}
	t := standard.table("per")
	for _, unit := range []string{PerFiles, PerLines, PerWords, PerBytes} {
		read(t, unit, &per.Pathspecs, "a pathspec or a list of them", asOneOrMore)
		if t.has(unit) {
			per.Unit = unit
		}
	}
	if per.Unit == "" || len(t.entries) > 1 {
		standard.reject("per", "must have exactly one of files, lines, words and bytes")
	}
	for i := range per.Pathspecs {
		per.Pathspecs[i] = t.doc.substitute(per.Pathspecs[i])
	}
	return &per
}

// asOneOrMore takes a string or a list of them, and nothing that is empty.
func asOneOrMore(value any) ([]string, bool) {
	if single, isText := value.(string); isText {
		value = []any{single}
	}
	list, ok := asList(value)
	return list, ok && len(list) > 0 && !slices.Contains(list, "")
}

// linkProducers runs once every check is read. A standard needs its producer.
func (c *Config) linkProducers() {
	commands := map[string]string{}
	for _, job := range c.Jobs {
		commands[job.Selector()] = job.Run
	}
	for _, scope := range c.Scopes {
		commands[scope.Selector()] = scope.Gate
	}
	var selectors []string
	standards := map[string]*Standard{}
	for i, standard := range c.Standards {
		selector := standard.Selector()
		selectors, standards[selector] = append(selectors, selector), &c.Standards[i]
		if d := c.Dependencies[selector]; standard.Producer != "" && !slices.Contains(d.Needs, standard.Producer) {
			d.Needs = append(d.Needs, standard.Producer)
			c.Dependencies[selector] = d
		}
	}
	for _, selector := range c.WithNeeds(selectors...) {
		if standard := standards[selector]; standard != nil {
			standard.Produced = commands[standard.Producer]
			commands[selector] = standard.Source()
		}
	}
}

// Source stands for every command and file that the standard's metrics come from. It is the same whether the
// command is the standard's own or a producer's.
func (s Standard) Source() string {
	if s.Extract == "" {
		return s.Run + s.Produced
	}
	return strings.Join([]string{s.Run + s.Produced, s.Artifact, s.Extract}, "\x00")
}

func (c *Config) noteStandard(t *table, name string) {
	standard := c.Standards[slices.IndexFunc(c.Standards, func(s Standard) bool { return s.Name == name })]
	selectors, stage := c.stageByCheck()
	switch {
	case standard.Run == "" && standard.Producer == "":
		c.noteTable(t, "needs a run or a producer")
	case standard.Run != "" && standard.Producer != "":
		c.note(t, "producer", "cannot be combined with run; a command that reads its output is an extract")
	case standard.Producer != "" && stage[standard.Producer] == "":
		c.note(t, "producer", "%q is no check that has a command; the nearest is %q",
			standard.Producer, text.Nearest(standard.Producer, selectors))
	}
	if standard.Artifact != "" && standard.Extract == "" {
		c.note(t, "artifact", `needs an extract to read it; "cat" does for a file of DISCERN_METRIC lines`)
	}
}
