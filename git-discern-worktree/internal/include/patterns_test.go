package include

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	got := parse("\ufeff.env\r\n# why\r\n\r\ndata/  \r\nend\\ \r\n\\#x")
	if want := []string{".env", "data/", `end\ `, `\#x`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNames(t *testing.T) {
	const folder = "apps/web/certs"
	for pattern, want := range map[string]bool{
		"certs": true, "certs/": true, "web": true, "/apps": true, "apps/*": true, "apps/**": true, "cert[!x]": true,
		"apps/web/certs/*.pem": true, "apps/*/certs/a/b": true, "**/certs/*.pem": true, "apps/**/certs/**": true,
		"*.pem": false, "**/*.pem": false, "apps/**/*.pem": false, "/certs": false, "certs/a.pem": false,
	} {
		if got := names(pattern, folder); got != want {
			t.Errorf("%s: got %v, want %v", pattern, got, want)
		}
	}
}
