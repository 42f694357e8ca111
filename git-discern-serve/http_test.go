package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// dashboard is a client of a server that the test started on a free loopback port.
type dashboard struct {
	t    *testing.T
	base string
}

func (w *world) serve(dir string, options ...string) dashboard {
	server := exec.Command("git-discern", append([]string{"serve", "http"}, options...)...)
	server.Dir = dir
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		w.Fatal(err)
	}
	out := bufio.NewReader(stdout)
	w.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		rest, _ := io.ReadAll(out)
		if err := server.Wait(); err != nil || len(rest) > 0 {
			w.Errorf("the server ended with %v, and printed %q", err, rest)
		}
	})
	line, _ := out.ReadString('\n')
	base := strings.TrimSpace(line)
	if gjson.Valid(line) {
		base = gjson.Get(line, "data.url").Str
	}
	if !strings.HasPrefix(base, "http://127.0.0.1:") {
		w.Fatalf("the server printed %q", line)
	}
	return dashboard{w.T, base}
}

// serveWithin runs the handler in this process, with one turn and a timeout of the test's choice.
func (w *world) serveWithin(timeout time.Duration) (dashboard, *api) {
	handler := &api{&repository{start: w.shop}, make(chan struct{}, 1), timeout}
	server := httptest.NewServer(handler)
	w.Cleanup(server.Close)
	return dashboard{w.T, server.URL}, handler
}

// ask takes headers as pairs. Whatever they say, it dials only the test's own server.
func (d dashboard) ask(method, target string, status int, headers ...string) gjson.Result {
	d.t.Helper()
	request, _ := http.NewRequestWithContext(d.t.Context(), method, d.base+target, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		d.t.Error(err)
		return gjson.Result{}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if status != 0 && response.StatusCode != status || response.Header.Get("Content-Type") != "application/json" || response.Header.Get("Access-Control-Allow-Origin") != "" {
		d.t.Errorf("%s %s %q: want %d, got %s %v\n%s", method, target, headers, status, response.Status, response.Header, body)
	}
	return gjson.ParseBytes(body)
}

func (d dashboard) get(target string, status int, headers ...string) gjson.Result {
	d.t.Helper()
	return d.ask(http.MethodGet, target, status, headers...)
}

func TestEveryRoute(t *testing.T) {
	for _, tool := range tools {
		if tool.route == "" {
			continue
		}
		t.Run(tool.name, func(t *testing.T) {
			w := newWorld(t, "")
			d := w.serve(w.docs)
			if tool.effect != looks {
				t.Fatal("a route has an effect")
			}
			got, published := d.get(tool.route, 200), d.get(openAPIPath, 200)
			conforms(t, got, published.Get("components.schemas.Envelope").Raw)
			conforms(t, got.Get("data"),
				published.Get("paths."+tool.route+".get.responses.200.content.application/json.schema.properties.data").Raw)
			for _, in := range tool.inputs {
				for _, sample := range in.samples() {
					answer := d.get(fmt.Sprintf("%s?%s=%v", tool.route, in.name, sample), 0)
					if want(t, answer, "verb", tool.name); in.kind != value {
						want(t, answer, "ok", "true")
					}
					if strings.Contains(answer.Get("message").Str, "unknown long flag") {
						t.Error(answer.Raw)
					}
				}
			}
			w.sh("test ! -e shop/.git/discern")
			if printed := w.sh("git -C docs discern " + tool.name + " --json"); printed != got.Raw {
				t.Errorf("the route gives\n%s\nand the command prints\n%s", got.Raw, printed)
			}
		})
	}
}

func TestOpenAPI(t *testing.T) {
	w := newWorld(t, "")
	document := w.serve(w.shop, "--json", "--listen", "localhost:0").get("/openapi.json", 200)
	want(t, document, "openapi", "3.1.0",
		"paths.@keys", `["/api/v1/identity","/api/v1/patterns","/api/v1/status","/api/v1/worktrees/trunk"]`,
		"paths./api/v1/worktrees/trunk.get.operationId", "worktree.trunk",
		"paths./api/v1/status.get.parameters.#.name", `["path","all","local","verbose"]`,
		"paths./api/v1/status.get.responses.200.content.application/json.schema.$ref", "#/components/schemas/Envelope",
		"components.schemas.Envelope.required|@ugly", `["ok","verb"]`,
		"@dig:additionalProperties|#(==false)#", "[]",
	)
}

func TestRequests(t *testing.T) {
	w := newWorld(t, "")
	w.sh("git clone -q shop other && git init -q shop/nested && ln -s ../other shop/link && mkdir plain")
	d := w.serve(w.docs)
	for path, root := range map[string]string{"": w.docs, ".": w.shop, "../docs/f": w.docs, w.docs: w.docs} {
		want(t, d.get("/api/v1/status?all&local=false&path="+url.QueryEscape(path), 200), "data.root", root, "data.fleet.#", "2")
	}
	for _, tool := range tools {
		for _, path := range []string{w.dir + "/other", "nested", "link", "../other/.git"} {
			if tool.route != "" {
				want(t, d.get(tool.route+"?path="+url.QueryEscape(path), 403), "error", "forbidden", "verb", tool.name)
			}
		}
	}
	want(t, d.get("/api/v1/status?path=../plain", 404), "error", "no_project")
	for _, query := range []string{"watch", "all=yes", "path=.&path=..", "path=%zz", "path=%00", "all&local"} {
		want(t, d.get("/api/v1/status?"+query, 400), "error", "invalid_arguments")
	}
	for _, target := range []string{"/", "/api/v1/accept", "/api/v1/status/"} {
		want(t, d.get(target, 404), "error", "unknown_command")
	}
	for _, method := range []string{"POST", "PUT", "DELETE", "OPTIONS"} {
		want(t, d.ask(method, "/api/v1/status", 405), "error", "method_not_allowed")
	}
	d.ask("HEAD", "/api/v1/identity", 200)

	w.sh("git -C shop worktree remove ../docs")
	want(t, d.get("/api/v1/status", 200), "data.root", w.shop)
	w.sh("echo '[broken' >>shop/discern.toml")
	want(t, d.get("/api/v1/status", 500), "error", "invalid_toml")
}

func TestForeignHostsAndOrigins(t *testing.T) {
	w := newWorld(t, "")
	d := w.serve(w.shop)
	port := d.base[strings.LastIndex(d.base, ":"):]
	for _, headers := range [][]string{
		{"Host", "example.invalid" + port},
		{"Host", "localhost.example.invalid"},
		{"Host", "127.0.0.1.example.invalid" + port},
		{"Host", "example.invalid" + port, "Origin", "http://example.invalid" + port},
		{"Origin", "https://example.invalid"},
		{"Origin", "http://127.0.0.1"},
		{"Origin", "null"},
		{"Sec-Fetch-Site", "cross-site"},
	} {
		want(t, d.get("/api/v1/identity", 403, headers...), "error", "forbidden")
		d.get("/openapi.json", 403, headers...)
	}
	for _, headers := range [][]string{{"Host", "LocalHost" + port}, {"Host", "[::1]" + port}, {"Origin", d.base}, {"Sec-Fetch-Site", "none"}} {
		d.get("/api/v1/identity", 200, headers...)
	}
}

// Nothing is bound here: the function only reads the address.
func TestListenAddress(t *testing.T) {
	for listen, expected := range map[string]string{
		"127.0.0.1:0": "127.0.0.1:0", "localhost:80": "127.0.0.1:80", "[::1]:7": "[::1]:7", "[::ffff:127.0.0.2]:7": "127.0.0.2:7",
		":80": "loopback only", "0.0.0.0:80": "loopback only", "[::]:80": "loopback only", "192.0.2.1:80": "loopback only", "example.invalid:80": "loopback only",
		"": "not HOST:PORT", "8080": "not HOST:PORT", "localhost:http": "a port is a number", "localhost:65536": "a port is a number",
	} {
		address, err := listenAddress(listen)
		contains(t, fmt.Sprint(address, err), expected)
	}
}

func TestRefusesToStart(t *testing.T) {
	w := newWorld(t, "")
	refusal := func(dir string, options ...string) gjson.Result {
		return gjson.Parse(w.sh(`cd "$1" && shift && ! git discern serve http --json "$@"`, append([]string{dir}, options...)...))
	}
	// With this port, nothing could be bound even if the host were let through.
	contains(t, refusal("shop", "--listen", "0.0.0.0:none").Get("message").Str, "loopback only")
	taken := strings.TrimPrefix(w.serve(w.shop).base, "http://")
	contains(t, refusal("shop", "--listen", taken).Get("message").Str, "address already in use")
	want(t, refusal("."), "error", "no_repository")
}

func TestCallsAreBounded(t *testing.T) {
	w := newWorld(t, "")
	w.holdStatus()
	d := w.serve(w.docs)
	answers := make(chan gjson.Result)
	for range concurrentCalls + 2 {
		go func() { answers <- d.get("/api/v1/status", 200) }()
	}
	w.eventually(fmt.Sprintf("test $(wc -l <held) -ge %d", concurrentCalls))
	d.get("/openapi.json", 200)
	// A status elsewhere takes as long as the two that wait would need to get to their git.
	w.sh("git -C shop discern status --local")
	if held := strings.Count(w.sh("cat held"), "\n"); held != concurrentCalls {
		t.Errorf("%d calls run at once", held)
	}
	w.sh(": >go")
	for range concurrentCalls + 2 {
		want(t, receive(t, answers), "data.git.clean", "false")
	}
}

func TestTimeouts(t *testing.T) {
	w := newWorld(t, "")
	w.holdStatus()
	d, handler := w.serveWithin(300 * time.Millisecond)
	handler.turns <- struct{}{}
	want(t, d.get("/api/v1/status?path=../docs", 503), "error", "busy")
	<-handler.turns

	// On a busy machine, a call can time out before it gets as far as git status.
	for range 100 {
		want(t, d.get("/api/v1/status?path=../docs", 504), "error", "timed_out")
		if _, err := os.Stat(w.dir + "/held"); err == nil {
			break
		}
	}
	w.sh(`head -n 1 held >pid && for try in 1 2 3 4 5 6 7 8 9; do gone pid && exit; sleep 1; done; exit 1`)
}
