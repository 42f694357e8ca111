package scenarios

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func init() { commands["forge"] = forgeCommand }

// standIn plays GitHub or GitLab for the project acme/shop, which is the script's origin.git. Its fork me/shop
// is fork.git. It is also the proxy of gh and glab, so whatever else they ask for ends here.
type standIn struct {
	sync.Mutex
	ts    *testscript.TestScript
	pulls []*standInPull
	// requests are such as "POST /graphql", since the last `forge requests`.
	requests []string
	// trouble is "logged-out", "rate-limit", "partial", "old", "train" or anything else for none.
	trouble string
}

// standInPull has the values of its state, review and checks in the forge's own words.
type standInPull struct {
	Number                                int
	Repository, Branch, Base, Title, Body string
	State, Review, Checks, Commit         string
	Draft                                 bool
	// Merge is how auto-merge was asked for, and for which commit.
	Merge string
}

var standIns sync.Map

// forge start github|gitlab   serves origin.git, and points the repository shop and the forge's tool at it
// forge set NUMBER JSON       changes a pull request, or adds the next one
// forge show NUMBER           prints one
// forge requests              prints the requests since it was last called
// forge trouble KIND          makes the answers go wrong
func forgeCommand(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		standIns.Store(ts, startStandIn(ts, args[1]))
		return
	}
	value, _ := standIns.Load(ts)
	s := value.(*standIn)
	s.Lock()
	defer s.Unlock()
	switch args[0] {
	case "set":
		if args[1] == strconv.Itoa(len(s.pulls)+1) {
			s.add(standInPull{Repository: "acme/shop", Base: "main"})
		}
		ts.Check(json.Unmarshal([]byte(args[2]), s.pull(args[1])))
	case "show":
		ts.Check(json.NewEncoder(ts.Stdout()).Encode(s.pull(args[1])))
	case "requests":
		fmt.Fprintln(ts.Stdout(), strings.Join(s.requests, "\n"))
		s.requests = nil
	case "trouble":
		s.trouble = args[1]
	default:
		ts.Fatalf("forge has no command %s", args[0])
	}
}

func startStandIn(ts *testscript.TestScript, kind string) *standIn {
	s := &standIn{ts: ts}
	answer, tool := s.answerAsGitHub, "gh"
	if kind == "gitlab" {
		answer, tool = s.answerAsGitLab, "glab"
	}
	server := httptest.NewServer(s.handler(answer))
	ts.Defer(server.Close)

	work, host := ts.Getenv("WORK"), kind+".localhost"
	for folder, path := range map[string]string{"origin.git": "acme/shop", "fork.git": "me/shop"} {
		url := "http://" + host + "/" + path + ".git"
		ts.Check(ts.Exec("git", "config", "--global", "url."+filepath.Join(work, folder)+".insteadOf", url))
	}
	ts.Check(ts.Exec("git", "-C", work+"/shop", "remote", "set-url", "origin", "http://"+host+"/acme/shop.git"))

	settings := filepath.Join(work, ".forge")
	ts.Check(os.Mkdir(settings, 0o700))
	for name, value := range map[string]string{
		"HTTP_PROXY": server.URL, "HTTPS_PROXY": server.URL, "DO_NOT_TRACK": "1",
		"GH_CONFIG_DIR": settings + "/gh", "GH_HOST": "github.localhost", "GH_TOKEN": "none",
		"GH_TELEMETRY": "false", "GH_NO_UPDATE_NOTIFIER": "1",
		"GLAB_CONFIG_DIR": settings, "GITLAB_HOST": "gitlab.localhost",
		"GLAB_SEND_TELEMETRY": "false", "GLAB_CHECK_UPDATE": "false",
	} {
		ts.Setenv(name, value)
	}
	glabConfig := "hosts:\n  gitlab.localhost:\n    token: none\n    api_protocol: http\n"
	ts.Check(os.WriteFile(settings+"/config.yml", []byte(glabConfig), 0o600))

	if _, err := exec.LookPath(tool); err != nil {
		self, err := os.Executable()
		ts.Check(err)
		ts.Check(os.Symlink(self, filepath.Join(settings, tool)))
		ts.Setenv("PATH", settings+":"+ts.Getenv("PATH"))
		ts.Logf("%s is not installed, and is imitated", tool)
	}
	return s
}

// object is a piece of a forge's answer.
type object = map[string]any

func (s *standIn) handler(answer func(route string, body gjson.Result) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.Lock()
		defer s.Unlock()
		body, _ := io.ReadAll(r.Body)
		route := r.Method + " " + r.URL.EscapedPath()
		s.requests = append(s.requests, route)
		status := http.StatusOK
		var reply any
		switch s.trouble {
		case "logged-out":
			status, reply = http.StatusUnauthorized, object{"message": "401 Unauthorized"}
		case "rate-limit":
			status, reply = http.StatusForbidden, object{"message": "API rate limit exceeded"}
		default:
			if reply = answer(route, gjson.ParseBytes(body)); reply == nil {
				status, reply = http.StatusNotFound, object{"message": "no such route: " + route}
			}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func (s *standIn) add(pull standInPull) *standInPull {
	pull.Number = len(s.pulls) + 1
	s.pulls = append(s.pulls, &pull)
	return &pull
}

func (s *standIn) pull(number string) *standInPull {
	n, _ := strconv.Atoi(number)
	return s.pulls[n-1]
}

// head follows the pull request's branch, unless the script has set a commit.
func (s *standIn) head(pull *standInPull) string {
	if pull.Commit != "" {
		return pull.Commit
	}
	folder := map[string]string{"acme/shop": "origin.git", "me/shop": "fork.git"}[pull.Repository]
	gitDir := "--git-dir=" + filepath.Join(s.ts.Getenv("WORK"), folder)
	id, _ := exec.Command("git", gitDir, "rev-parse", "--verify", "--quiet", "refs/heads/"+pull.Branch).Output()
	return strings.TrimSpace(string(id))
}

// asked keeps the fields that a query names, as a real server does.
func asked(query string, node object) object {
	words := " " + strings.NewReplacer("{", " ", "}", " ", "(", " ", ",", " ", "\n", " ").Replace(query) + " "
	for field := range node {
		if !strings.Contains(words, " "+field+" ") {
			delete(node, field)
		}
	}
	return node
}

// take copies the fields that a request has.
func take(body gjson.Result, fields map[string]*string) {
	for name, field := range fields {
		if value := body.Get(name); value.Exists() {
			*field = value.String()
		}
	}
}
