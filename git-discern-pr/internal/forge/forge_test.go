package forge

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAddress(t *testing.T) {
	t.Setenv("GH_HOST", "code.example.com")
	t.Setenv("GITLAB_HOST", "https://lab.example.com:8443")
	for url, want := range map[string]string{
		"git@github.com:acme/shop.git":                "github github.com acme/shop",
		"https://me:secret@GitHub.com/acme/shop/":     "github github.com acme/shop",
		"https://code.example.com/acme/shop":          "github code.example.com acme/shop",
		"ssh://git@gitlab.com:2222/group/sub/app.git": "gitlab gitlab.com group/sub/app",
		"https://lab.example.com:8443/group/app.git":  "gitlab lab.example.com group/app",
		"https://notgithub.example.com/acme/shop":     "none notgithub.example.com acme/shop",
		"../folder:with/colon":                        "",
		"file:///srv/shop.git":                        "",
		"-oProxyCommand=x:acme/shop":                  "",
	} {
		got := ""
		if address, ok := ParseAddress(url); ok {
			got = string(KindOf(address.Host)) + " " + address.Host + " " + address.Path
		}
		if got != want {
			t.Errorf("%s is %q, want %q", url, got, want)
		}
	}
}

func TestReasons(t *testing.T) {
	const limited = `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit already exceeded"}]}`
	for _, test := range []struct {
		exit           int
		stdout, stderr string
		want           Reason
	}{
		{4, "", "", LoggedOut},
		{1, "", "glab: 401 Unauthorized (HTTP 401)", LoggedOut},
		{1, limited, "", RateLimited},
		{1, "Retry later", "glab: HTTP 429", RateLimited},
		{1, `{"data":{"title":"Add a rate limit"},"errors":[{"message":"timeout"}]}`, "gh: timeout", Failed},
	} {
		if got := reasonFor(test.exit, test.stdout, test.stderr); got != test.want {
			t.Errorf("%+v is taken for %s", test, got)
		}
	}
}

func TestToolThatIsMissingOrSilent(t *testing.T) {
	silent := filepath.Join(t.TempDir(), "silent")
	if err := os.WriteFile(silent, []byte("#!/bin/sh\nexec sleep 600\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]Reason{"no-such-tool": NotInstalled, silent: TimedOut} {
		_, err := tool{name: name, timeout: 20 * time.Millisecond}.run(t.Context(), nil)
		if got := ReasonOf(err); got != want {
			t.Errorf("%s failed with %q (%v), want %s", name, got, err, want)
		}
	}
}
