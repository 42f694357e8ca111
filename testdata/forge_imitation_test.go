package scenarios

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Where gh or glab is not installed, a link of that name leads to this executable.
func init() {
	if tool := filepath.Base(os.Args[0]); tool == "gh" || tool == "glab" {
		if err := imitate(tool, os.Args[1:]); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", tool, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// imitate does what the real tools do for `api`, and gh for `pr merge NUMBER --auto METHOD`.
func imitate(tool string, args []string) error {
	option := func(name, otherwise string) string {
		if i := slices.Index(args, name); i >= 0 {
			return args[i+1]
		}
		return otherwise
	}
	method, path, body := option("--method", "GET"), "/"+args[1], io.Reader(os.Stdin)
	switch {
	case args[0] == "pr":
		const mutation = `{"query":"mutation enablePullRequestAutoMerge",` +
			`"variables":{"input":{"pullRequestId":%q,"mergeMethod":%q,"expectedHeadOid":%q}}}`
		filled := fmt.Sprintf(mutation, args[2], strings.ToUpper(args[4][2:]), option("--match-head-commit", ""))
		method, path, body = "POST", "/graphql", strings.NewReader(filled)
	case tool == "glab" && path == "/graphql":
		path = "/api/graphql"
	case tool == "glab":
		path = "/api/v4" + path
	}
	request, err := http.NewRequest(method, os.Getenv("HTTP_PROXY")+path, body)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.TeeReader(response.Body, os.Stdout))
	if err == nil && (response.StatusCode != http.StatusOK || gjson.GetBytes(reply, "errors").Exists()) {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return err
}
