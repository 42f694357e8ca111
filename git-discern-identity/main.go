// Command git-discern-identity prints a checkout's id, port, seed and names.
package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/identity"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type field struct {
	name, help string
	value      func(identity.Identity) string
}

var fields = []field{
	{"id", "The checkout's stable id. This is the default.", func(i identity.Identity) string { return i.ID }},
	{"branch", "The branch name derived from the id, whatever is checked out.",
		func(i identity.Identity) string { return i.Branch }},
	{"port", "A development port, from 17290 to 19289.",
		func(i identity.Identity) string { return strconv.Itoa(i.Port()) }},
	{"seed", "A number to order tests by.",
		func(i identity.Identity) string { return strconv.FormatUint(uint64(i.Seed()), 10) }},
	{"site", "A DNS label.", identity.Identity.Site},
	{"db", "A database name.", identity.Identity.DB},
	{"worktree", "A name for anything else.", identity.Identity.Handle},
}

type options struct {
	selectors map[string]*bool
	resource  string
	portName  string
	task      string
}

func main() {
	app := verb.New("identity", "Print one of a checkout's stable values, and nothing else.")
	opts := options{selectors: map[string]*bool{"resource": new(bool), "port-of": new(bool)}}
	for _, field := range fields {
		opts.selectors[field.name] = app.Flag(field.name, field.help).Bool()
	}
	app.Flag("port-of", "The further port that @port:NAME@ stands for, from 20000 to 29999.").
		PlaceHolder("NAME").IsSetByUser(opts.selectors["port-of"]).StringVar(&opts.portName)
	app.Flag("resource", "The handle of one declared resource.").
		PlaceHolder("NAME").IsSetByUser(opts.selectors["resource"]).StringVar(&opts.resource)
	opts.selectors["resources"] = app.Flag("resources", "Every declared resource, as NAME=handle lines.").Bool()
	opts.selectors["env"] = app.Flag("env",
		"Every value and all of [worktree.env], as NAME=value lines for eval.").Bool()
	app.Arg("task", "The task to ask about, or any path in a checkout. The default is this checkout.").
		StringVar(&opts.task)
	app.Example("Serve on this checkout's own port.", "PORT=$(git discern identity --port) npm start")
	app.Example("Put every value into the shell.", `eval "$(git discern identity --env)"`)
	os.Exit(app.Run(os.Args[1:], opts.answer))
}

func (opts *options) answer(call *verb.Call) (verb.Report, error) {
	call.OnlyLooks()
	p, err := open(call, opts.task)
	if err != nil {
		return verb.Report{}, err
	}
	selector, err := opts.selector()
	if err != nil {
		return verb.Report{}, err
	}
	id, err := p.Identity()
	if err != nil {
		return verb.Report{}, err
	}
	if warning := id.DBWarning(); warning != "" && (selector == "db" || selector == "env") {
		call.Warn(warning)
	}
	declared := p.Config.Worktree.ResourceNames()
	switch selector {
	case "port-of":
		return namedPort(id, opts.portName)
	case "resource":
		return oneResource(id, declared, opts.resource)
	case "resources":
		return allResources(id, declared), nil
	case "env":
		variables, err := task.Variables(p, id)
		return environment(variables), err
	}
	return oneField(id, selector), nil
}

// open takes a name for a path if it is one or can only be one, since that needs no list of the tasks.
func open(call *verb.Call, name string) (*project.Project, error) {
	if _, err := os.Stat(name); name == "" || err == nil || filepath.IsAbs(name) || strings.HasPrefix(name, ".") {
		return call.Open(name)
	}
	here, err := call.Open("")
	if err != nil {
		// Outside a repository, the name can only have been meant as a path.
		return project.Open(name)
	}
	checkout, err := task.Find(here, name)
	if err != nil {
		return nil, err
	}
	if !checkout.Linked() {
		const problem = "%s is missing, or has lost its link to this repository"
		return nil, result.Errorf(result.PreconditionFailed, problem, checkout.Path).
			Hint("See what became of it.", "git discern status")
	}
	return project.Open(checkout.Path)
}

func (opts *options) selector() (string, error) {
	var chosen []string
	for _, name := range slices.Sorted(maps.Keys(opts.selectors)) {
		if *opts.selectors[name] {
			chosen = append(chosen, name)
		}
	}
	if len(chosen) > 1 {
		return "", result.Errorf(result.InvalidArguments, "--%s cannot be combined", strings.Join(chosen, " and --")).
			Hint("Ask for one value, or for all of them.", "git discern identity --env")
	}
	return append(chosen, "id")[0], nil
}

// data is the answer under --json. Kind says which other fields are set.
type data struct {
	Kind      string            `json:"kind"`
	Field     string            `json:"field,omitempty"`
	Name      string            `json:"name,omitempty"`
	Value     string            `json:"value,omitempty"`
	Resources map[string]string `json:"resources,omitzero"`
	Env       map[string]string `json:"env,omitzero"`
}

func report(d data, lines ...string) verb.Report {
	return verb.Report{Data: d, Render: func(p *page.Page) {
		for _, line := range lines {
			p.Verbatim(line)
		}
	}}
}

func oneField(id identity.Identity, name string) verb.Report {
	value := fields[slices.IndexFunc(fields, func(f field) bool { return f.name == name })].value(id)
	return report(data{Kind: "field", Field: name, Value: value}, value)
}

func namedPort(id identity.Identity, name string) (verb.Report, error) {
	if !identity.ValidPortName(name) {
		return verb.Report{}, result.Errorf(result.InvalidValue, "%q cannot be the name of a port", name).
			Hint("Use only letters, digits, dashes and underscores.", "")
	}
	port := strconv.Itoa(id.PortOf(name))
	return report(data{Kind: "port", Name: name, Value: port}, port), nil
}

func oneResource(id identity.Identity, declared []string, name string) (verb.Report, error) {
	if !slices.Contains(declared, name) {
		failure := result.Errorf(result.InvalidValue, "no resource named %q is declared", name)
		if len(declared) > 0 {
			return verb.Report{}, failure.Hint("The declared ones are "+strings.Join(declared, ", ")+".", "")
		}
		return verb.Report{}, failure.Hint("Declare it in discern.toml, as [worktree.resources.NAME].", "")
	}
	return report(data{Kind: "resource", Name: name, Value: id.Resource(name)}, id.Resource(name)), nil
}

func allResources(id identity.Identity, declared []string) verb.Report {
	d := data{Kind: "resources", Resources: map[string]string{}}
	var lines []string
	for _, name := range declared {
		d.Resources[name] = id.Resource(name)
		lines = append(lines, name+"="+id.Resource(name))
	}
	return report(d, lines...)
}

func environment(variables []identity.Variable) verb.Report {
	d := data{Kind: "env", Env: map[string]string{}}
	var lines []string
	for _, variable := range variables {
		d.Env[variable.Name] = variable.Value
		lines = append(lines, variable.Name+"="+text.Quote(variable.Value))
	}
	return report(d, lines...)
}
