package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-dev/internal/servers"
	"git-discern/lib/config"
	"git-discern/lib/dev"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type devData struct {
	ID      string       `json:"id"`
	Path    string       `json:"path"`
	Servers []serverData `json:"servers"`
}

type serverData struct {
	Name string `json:"name"`
	// State is "started", "running" for one that ran already, or "stopped".
	State   string `json:"state"`
	Port    int    `json:"port,omitempty"`
	URL     string `json:"url,omitempty"`
	LogPath string `json:"log_path"`
}

func (d *devData) add(t servers.Task, server dev.Server, state string) {
	d.Servers = append(d.Servers, serverData{server.Name, state, server.Port, server.URL, t.LogPath(server.Name)})
}

func (opts *options) start(ctx context.Context, call *verb.Call, t servers.Task, restart bool) (verb.Report, error) {
	if !t.Checkout.Linked() {
		return verb.Report{}, result.Errorf(result.PreconditionFailed, "the folder of %s is missing", t.ID).
			Hint("See how to mend that.", "git discern status --all")
	}
	c, untrusted, err := task.Config(t.Project, t.Checkout)
	if err != nil {
		return verb.Report{}, err
	}
	if untrusted {
		// Even the trunk's command would run the branch's code.
		return verb.Report{}, result.Errorf(result.PreconditionFailed,
			"%s is not trusted, and a server would run its code", t.ID).
			Hint("If the owner has read it and trusts it, say so.",
				text.Command("git", "discern", "worktree", "setup", t.ID, "--trust"))
	}
	declared, err := opts.choose(c)
	if err != nil {
		return verb.Report{}, err
	}
	id, err := t.Project.IdentityOf(t.Checkout, c)
	if err != nil {
		return verb.Report{}, err
	}
	env := t.Project.CommandEnviron(t.Checkout, c, id)
	if env.Warning != "" {
		call.Warn(env.Warning)
	}

	var stops, starts, waits []verb.Action
	running := opts.running(t)
	if restart {
		stops, running = stopActions(t, running), nil
	}
	data := devData{ID: t.ID, Path: t.Checkout.Path}
	var hints []result.Hint
	began := time.Now()
	for _, declaration := range declared {
		server, state := servers.Resolve(declaration, id, t.Checkout.Path), "started"
		if i := slices.IndexFunc(running, func(other dev.Server) bool { return other.Name == server.Name }); i >= 0 {
			if running[i].Command != server.Command || running[i].Port != server.Port {
				sentence := "[dev." + server.Name + "] has changed since it was started."
				hints = append(hints, result.Hint{ID: "dev-restart", Text: sentence, Command: t.Command("restart")})
			}
			server, state = running[i], "running"
		} else {
			starts = append(starts, action("start", server, server.Command, func() error {
				began = time.Now()
				return t.Start(server, env.Variables)
			}))
		}
		if server.Port != 0 || state == "started" {
			waits = append(waits, action("wait for", server, awaited(server), func() error {
				return t.Await(ctx, server, began, time.Duration(declaration.Timeout)*time.Second)
			}))
		}
		data.add(t, server, state)
	}
	// All are started before any is waited for, since one may need another to come up.
	actions := slices.Concat(stops, starts, waits)
	if call.DryRun() {
		return verb.Preview("Serve "+t.ID, actions), nil
	}
	if err := call.Execute(ctx, actions); err != nil {
		if env.Dropped != "" {
			call.Warn(env.Dropped)
		}
		if failure, ok := errors.AsType[*result.Error](err); ok && len(failure.Diagnostics) > 0 {
			failure.Hints = append(t.SetupHints(c), failure.Hints...)
		}
		return verb.Report{}, err
	}
	hints = append(hints, result.Hint{ID: "dev-logs", Text: "Watch the output.", Command: t.Command("logs", "-f")})
	return data.report("Serving "+t.ID, hints), nil
}

func action(what string, server dev.Server, note string, do func() error) verb.Action {
	return verb.Action{Kind: "dev", Label: what + " " + server.Name, Note: note, Do: do}
}

func awaited(server dev.Server) string {
	if server.URL == "" {
		return "a second, to see that it stays"
	}
	return server.URL
}

// choose lists the declared servers that the user means.
func (opts *options) choose(c *config.Config) ([]config.Server, error) {
	if len(c.Dev) == 0 {
		return nil, result.Errorf(result.PreconditionFailed, "%s declares no dev server", config.FileName).
			Hint(`Add a table such as [dev.web], with run = "npm run dev -- --port @port@" and port = "@port@".`, "")
	}
	var names []string
	for _, server := range c.Dev {
		names = append(names, server.Name)
	}
	for _, name := range opts.names {
		if !slices.Contains(names, name) {
			return nil, result.Errorf(result.InvalidValue, "no server named %q is declared", name).
				Hint("The declared ones are "+strings.Join(names, ", ")+".", "")
		}
	}
	isOther := func(server config.Server) bool { return !opts.selects(server.Name) }
	return slices.DeleteFunc(slices.Clone(c.Dev), isOther), nil
}

func (opts *options) selects(name string) bool {
	return len(opts.names) == 0 || slices.Contains(opts.names, name)
}

// running goes by the records alone, so a server can be stopped whatever has become of the config.
func (opts *options) running(t servers.Task) []dev.Server {
	isOther := func(server dev.Server) bool { return !opts.selects(server.Name) }
	return slices.DeleteFunc(dev.Running(t.Checkout), isOther)
}

func stopActions(t servers.Task, running []dev.Server) (actions []verb.Action) {
	for _, server := range running {
		actions = append(actions, action("stop", server, server.Command, func() error { return t.Stop(server.Name) }))
	}
	return actions
}

func (opts *options) stop(ctx context.Context, call *verb.Call, t servers.Task) (verb.Report, error) {
	running := opts.running(t)
	actions := stopActions(t, running)
	if call.DryRun() {
		return verb.Preview("Stop the servers of "+t.ID, actions), nil
	}
	data := devData{ID: t.ID, Path: t.Checkout.Path, Servers: []serverData{}}
	for _, server := range running {
		data.add(t, server, "stopped")
	}
	title := "Stopped " + text.Count(len(running), "server") + " of " + t.ID
	if len(running) == 0 {
		title = "Nothing to stop in " + t.ID
	}
	return data.report(title, nil), call.Execute(ctx, actions)
}

func (d devData) report(title string, hints []result.Hint) verb.Report {
	return verb.Report{Data: d, Message: title + ".", Hints: hints, Render: func(p *page.Page) {
		p.Title(title)
		var fields []page.Field
		for _, server := range d.Servers {
			fields = append(fields, page.Field{Label: server.Name, Value: p.Join(server.URL, server.State)})
		}
		p.Fields(fields...)
		p.Hints("Next action", hints)
	}}
}
