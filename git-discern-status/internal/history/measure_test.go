package history

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

// Each history has merges and may have several roots. Commit N adds the file N.
func TestMeasureAgreesWithGit(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	client := git.Client{Dir: t.TempDir()}
	if output, err := exec.Command("git", "init", "--bare", client.Dir).CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	everyFile := map[string]bool{}
	for n := range 25 {
		everyFile[fmt.Sprint(n)] = true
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
			fmt.Fprintf(&stream, "reset refs/heads/x\ncommit refs/heads/x\nmark :%d\n", n+1)
			fmt.Fprintf(&stream, "committer T <t@example.com> %d +0000\ndata 0\n", 1e9+n)
			if n > 0 && rapid.IntRange(0, 15).Draw(t, "root") < 15 {
				parents := rapid.SliceOfNDistinct(rapid.IntRange(1, n), 1, min(2, n), rapid.ID)
				for i, parent := range parents.Draw(t, "parents") {
					fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[i], n+1-parent)
				}
			}
			fmt.Fprintf(&stream, "M 100644 inline %d\ndata 0\n\nget-mark :%d\n", n, n+1)
		}
		anyCommit := rapid.SampledFrom(ask(stream.String(), "fast-import", "--quiet", "--force"))

		base := anyCommit.Draw(t, "trunk")

		var tips []Tip
		for i, head := range rapid.SliceOfN(anyCommit, 1, 5).Draw(t, "tasks") {
			role := rapid.SampledFrom([]Role{Worktree, Branch}).Draw(t, "role")
			tips = append(tips, Tip{Role: role, Branch: fmt.Sprint(i), Head: head, Against: base})
		}
		repository := Repository{Git: client, Trunk: trunk.Trunk{Local: git.Ref{ID: base}}}
		measurements, _ := repository.Measure(t.Context(), tips)

		own := make([][]string, len(tips))
		for i, tip := range tips {
			own[i] = ask("", "rev-list", base+".."+tip.Head)
		}
		for i, m := range measurements {
			head := tips[i].Head
			want := strings.Join(ask("", "rev-list", "--left-right", "--count", base+"..."+head), " ")
			if got := fmt.Sprint(m.Behind, m.Ahead); got != want {
				t.Fatalf("behind and ahead are %s, want %s", got, want)
			}
			container := ""
			for j, other := range tips {
				if other.Head != head && slices.Contains(own[j], head) {
					container = other.Branch
				}
				if want := len(git.Shared(own[i], own[j])) > 0; m.SharesCommits(&measurements[j]) != want {
					t.Fatalf("%d and %d share commits: want %v", i, j, want)
				}
			}
			if m.ContainedIn != container {
				t.Fatalf("contained in %q, want %q", m.ContainedIn, container)
			}
			forks := ask("", "merge-base", "--all", base, head)
			if m.FilesKnown != (len(forks) > 0) {
				t.Fatalf("files known: %v, with merge bases %v", m.FilesKnown, forks)
			}
			if len(forks) != 1 {
				continue
			}
			got, filter := m.Files.Changed, "--diff-filter=ADM"
			if tips[i].Role == Branch {
				got, filter = slices.Sorted(slices.Values(m.Layer.Added(everyFile))), "--diff-filter=A"
			}
			files := ask("", "diff", "--name-only", "--no-renames", filter, forks[0], head)
			if !slices.Equal(got, files) {
				t.Fatalf("files %v, want %v", got, files)
			}
		}
	})
}

func TestLayerForgetsWhatALaterOneDeleted(t *testing.T) {
	bottom := &Layer{Diff: git.Diff{Added: []string{"a", "b"}}}
	top := &Layer{Diff: git.Diff{Added: []string{"c", "d"}, Deleted: []string{"a"}}, Below: bottom}
	wanted := map[string]bool{"a": true, "b": true, "c": true}
	if got := top.Added(wanted); !slices.Equal(got, []string{"c", "b"}) {
		t.Errorf("got %v", got)
	}
}

func TestMayConflict(t *testing.T) {
	edit := func(path string) git.Diff { return git.Diff{Changed: []string{path}} }
	add := func(path string) git.Diff { return git.Diff{Changed: []string{path}, Added: []string{path}} }
	moved := git.Diff{Changed: []string{"new/a", "old/a"}, Added: []string{"new/a"}, Deleted: []string{"old/a"}}
	for name, c := range map[string]struct {
		one, other git.Diff
		want       bool
	}{
		"the same file":                  {edit("a"), edit("a"), true},
		"different files":                {edit("a"), edit("b"), false},
		"two additions to one folder":    {add("d/a"), add("d/b"), false},
		"a file and a folder of a name":  {add("d"), add("d/e/b"), true},
		"an edit of a moved file":        {edit("old/a"), moved, true},
		"an addition to a moved folder":  {add("old/sub/b"), moved, true},
		"an addition to the destination": {add("new/b"), moved, false},
	} {
		if MayConflict(c.one, c.other) != c.want || MayConflict(c.other, c.one) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
