package main

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// The slugs that only this surface has.
const (
	forbidden        result.Slug = "forbidden"
	methodNotAllowed result.Slug = "method_not_allowed"
	busy             result.Slug = "busy"
	timedOut         result.Slug = "timed_out"
)

// statusCodes gives a failure's status. Any other is 500.
var statusCodes = map[result.Slug]int{
	result.InvalidArguments: http.StatusBadRequest,
	result.InvalidValue:     http.StatusBadRequest,
	forbidden:               http.StatusForbidden,
	noProject:               http.StatusNotFound,
	result.UnknownCommand:   http.StatusNotFound,
	result.UnknownTarget:    http.StatusNotFound,
	methodNotAllowed:        http.StatusMethodNotAllowed,
	busy:                    http.StatusServiceUnavailable,
	timedOut:                http.StatusGatewayTimeout,
}

const (
	concurrentCalls = 4
	// callTimeout includes the wait for a turn.
	callTimeout = 30 * time.Second
	openAPIPath = "/openapi.json"
)

type api struct {
	repository *repository
	// turns has an entry for each verb that is running.
	turns   chan struct{}
	timeout time.Duration
}

type listening struct {
	URL string `json:"url"`
}

func serveHTTP(call *verb.Call, listen string) error {
	p, err := project.Open("")
	if err != nil {
		return err
	}
	address, err := listenAddress(listen)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return result.Errorf(result.PreconditionFailed, "%v", err).
			Hint("Let the server find a free port.", "git discern serve http")
	}
	stop := call.Begin()
	server := &http.Server{
		Handler:     &api{newRepository(p), make(chan struct{}, concurrentCalls), callTimeout},
		BaseContext: func(net.Listener) context.Context { return stop },
		ReadTimeout: 5 * time.Second, WriteTimeout: callTimeout + 15*time.Second,
		IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
	}
	base := "http://" + listener.Addr().String()
	call.Announce(verb.Report{Data: listening{base}, Render: func(p *page.Page) { p.Verbatim(base) }})
	call.Progress("Serving until Ctrl-C. The routes are in " + base + openAPIPath)

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-stop.Done():
		return server.Shutdown(context.Background())
	}
}

func (a *api) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	route := slices.IndexFunc(tools, func(t *tool) bool { return t.route != "" && t.route == request.URL.Path })
	err := refuseForeign(request)
	switch {
	case err != nil:
	case route < 0 && request.URL.Path != openAPIPath:
		err = result.Errorf(result.UnknownCommand, "there is no route %.80q", request.URL.Path).
			Hint("The routes are in "+openAPIPath+".", "")
	case request.Method != http.MethodGet && request.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		err = result.Errorf(methodNotAllowed, "this server is read-only").Hint("Use GET.", "")
	case route < 0:
		_, _ = w.Write(openAPIDocument())
		return
	}
	name, answer := "serve http", verb.Answer{}
	if err == nil {
		name = tools[route].name
		answer, err = a.run(request, tools[route])
	}
	if err != nil {
		answer = verb.Refusal(name, err)
	}
	if !answer.Get("ok").Bool() {
		w.WriteHeader(cmp.Or(statusCodes[result.Slug(answer.Get("error").Str)], http.StatusInternalServerError))
	}
	_, _ = io.WriteString(w, answer.Raw+"\n")
}

func (a *api) run(request *http.Request, t *tool) (verb.Answer, error) {
	given, err := t.parseQuery(request.URL.RawQuery)
	if err != nil {
		return verb.Answer{}, err
	}
	path, args, err := t.commandLine(given)
	if err != nil {
		return verb.Answer{}, err
	}
	ctx, cancel := context.WithTimeoutCause(request.Context(), a.timeout,
		result.Errorf(timedOut, "%s gave no answer within %v", t.name, a.timeout).
			Hint("See what keeps it.", "git discern "+t.name))
	defer cancel()
	select {
	case a.turns <- struct{}{}:
		defer func() { <-a.turns }()
	case <-time.After(a.timeout / 3):
		return verb.Answer{}, result.Errorf(busy, "the server is busy with other calls").Hint("Ask again later.", "")
	case <-ctx.Done():
		return verb.Answer{}, context.Cause(ctx)
	}
	where, err := a.repository.find(path)
	if err == nil && where.foreign {
		err = inAnotherRepository(forbidden, where.dir)
	}
	if err != nil {
		return verb.Answer{}, err
	}
	// A dashboard polls. Were that logged, it would soon push each task's last action out of status's sight.
	return verb.Sibling{Verb: t.verb, Args: args, Dir: where.dir, For: &verb.Caller{}}.Run(ctx)
}

func (t *tool) parseQuery(raw string) (arguments, error) {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return nil, result.Errorf(result.InvalidArguments, "the query cannot be read: %v", err)
	}
	given := arguments{}
	for name, values := range query {
		if len(values) > 1 {
			return nil, result.Errorf(result.InvalidArguments, "%.80q is given more than once", name)
		}
		given[name] = values[0]
	}
	for _, in := range t.inputs {
		if word := given[in.name]; in.kind == boolean && (word == "" || word == "true" || word == "false") {
			given[in.name] = word != "false"
		}
	}
	return given, nil
}
