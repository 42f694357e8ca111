package commands

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-discern/lib/identity"
	"git-discern/lib/shell"
)

func TestExpand(t *testing.T) {
	id := identity.OfTask("shop", "agent/", "feature-x")
	const command = "@db@ @site@ @port@ @project_slug@ @worktree@ @dir@/a @resource@ @other@"
	const common = "shop_feature_x shop-feature-x 19257 shop shop-feature-x /w/a "
	wanted := map[string]string{"": common + "@resource@ @other@", "db": common + "shop-feature-x-db @other@"}
	for resource, want := range wanted {
		if got := expand(command, id, "/w", resource); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDirArrivesAsOneWord(t *testing.T) {
	places := []string{
		`printf %s @dir@`,
		`printf %s "@dir@"`,
		`printf %s '@dir@'`,
		`printf %s "$(printf %s @dir@)"`,
		`printf %s "$(printf %s '@dir@')"`,
		`: "it's" '"' \'; (printf %s @dir@)`,
		"# it's a comment\nprintf %s @dir@",
		"tr -d '\\n' <<END\n@dir@\nEND",
		"cat >/dev/null <<'END'\nit's\nEND\nprintf %s @dir@",
	}
	rapid.Check(t, func(t *rapid.T) {
		dir := "/" + rapid.StringOfN(rapid.RuneFrom([]rune("a '\"$`\\*;()#é")), 1, 8, -1).Draw(t, "dir")
		script := exec.Command("sh", "-c", expand(strings.Join(places, "\n"), identity.Identity{}, dir, ""))
		script.Env = append(script.Environ(), shell.DirVariable+"="+dir)
		output, err := script.CombinedOutput()
		if err != nil || string(output) != strings.Repeat(dir, len(places)) {
			t.Fatalf("got %q, %v", output, err)
		}
	})
}
