package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/trunk"
)

// Each history has merges and may have several roots. Commit N adds the file N.
func TestMeasureAgreesWithGit(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	client := git.Client{Dir: t.TempDir()}
	if output, err := exec.Command("git", "init", "--bare", client.Dir).CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	rapid.Check(t, func(t *rapid.T) {
		ask := func(input string, args ...string) []string {
			output, err := client.ReadFrom(input, args...)
			if err != nil && !git.AnsweredNo(err) {
				t.Fatal(err)
			}
			return strings.Fields(output)
		}
		var stream strings.Builder
		for n := range rapid.IntRange(1, 25).Draw(t, "commits") {
			fmt.Fprintf(&stream, "reset refs/heads/x\ncommit refs/heads/x\nmark :%d\ncommitter T <t@example.com> %d +0000\ndata 0\n", n+1, 1e9+n)
			if n > 0 && rapid.IntRange(0, 15).Draw(t, "root") < 15 {
				for i, parent := range rapid.SliceOfNDistinct(rapid.IntRange(1, n), 1, min(2, n), rapid.ID).Draw(t, "parents") {
					fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[i], n+1-parent)
				}
			}
			fmt.Fprintf(&stream, "M 100644 inline %d\ndata 0\n\nget-mark :%d\n", n, n+1)
		}
		anyCommit := rapid.SampledFrom(ask(stream.String(), "fast-import", "--quiet", "--force"))

		base := anyCommit.Draw(t, "trunk")
		s := survey{project: &project.Project{Git: client}, trunk: trunk.Trunk{Local: git.Ref{ID: base}}}
		var lines []*line
		for _, head := range rapid.SliceOfN(anyCommit, 1, 3).Draw(t, "tasks") {
			lines = append(lines, &line{head: head, against: base})
		}
		s.measure(lines)

		for _, l := range lines {
			if got, want := fmt.Sprint(l.behind, l.ahead), strings.Join(ask("", "rev-list", "--left-right", "--count", base+"..."+l.head), " "); got != want {
				t.Fatalf("behind and ahead are %s, want %s", got, want)
			}
			forks := ask("", "merge-base", "--all", base, l.head)
			if l.filesKnown != (len(forks) > 0) {
				t.Fatalf("files known: %v, with merge bases %v", l.filesKnown, forks)
			}
			if len(forks) == 1 {
				if want := ask("", "diff", "--name-only", "--no-renames", forks[0], l.head); !slices.Equal(l.files.Changed, want) {
					t.Fatalf("changed %v, want %v", l.files.Changed, want)
				}
			}
		}
	})
}
