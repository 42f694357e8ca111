package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

// model is a history in which commit N adds the file N to its first parent's tree. It answers by definition.
type model struct{ parents [][]int }

func drawModel(t *rapid.T) (m model) {
	for n := range rapid.IntRange(1, 25).Draw(t, "commits") {
		var parents []int
		if n > 0 && rapid.IntRange(0, 15).Draw(t, "root") < 15 {
			distances := rapid.SliceOfNDistinct(rapid.IntRange(1, n), 1, min(2, n), rapid.ID)
			for _, back := range distances.Draw(t, "parents") {
				parents = append(parents, n-back)
			}
		}
		m.parents = append(m.parents, parents)
	}
	return m
}

// stream is input for git fast-import, which then prints each commit's id.
func (m model) stream() string {
	var stream strings.Builder
	for n, parents := range m.parents {
		fmt.Fprintf(&stream, "reset refs/heads/x\ncommit refs/heads/x\nmark :%d\n", n+1)
		fmt.Fprintf(&stream, "committer T <t@example.com> %d +0000\ndata 0\n", 1e9+n)
		for i, parent := range parents {
			fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[i], parent+1)
		}
		fmt.Fprintf(&stream, "M 100644 inline %d\ndata 0\n\nget-mark :%d\n", n, n+1)
	}
	return stream.String()
}

func (m model) history(n int) []int {
	all := []int{n}
	for _, parent := range m.parents[n] {
		all = append(all, m.history(parent)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (m model) mergeBases(a, b int) []int {
	common := without(m.history(a), without(m.history(a), m.history(b)))
	var below []int
	for _, n := range common {
		below = append(below, m.parents[n]...)
	}
	return without(common, below)
}

func (m model) files(n int) []string {
	if len(m.parents[n]) == 0 {
		return []string{fmt.Sprint(n)}
	}
	return append(m.files(m.parents[n][0]), fmt.Sprint(n))
}

func without[T comparable](all, unwanted []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(unwanted, item) })
}

// Each history has merges and may have several roots.
func TestMeasureAgreesWithTheDefinitions(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	// Packs that are neither synced nor unpacked spare each history a process and most of its time.
	client := git.Client{Dir: t.TempDir(), Settings: []string{"core.fsync=none", "fastimport.unpackLimit=0"}}
	if _, err := client.Read("init", "--bare"); err != nil {
		t.Fatal(err)
	}
	everyFile := map[string]bool{}
	for n := range 25 {
		everyFile[fmt.Sprint(n)] = true
	}
	rapid.Check(t, func(t *rapid.T) {
		model := drawModel(t)
		output, err := client.ReadFrom(model.stream(), "fast-import", "--quiet", "--force")
		if err != nil {
			t.Fatal(err)
		}
		ids, anyCommit := strings.Fields(output), rapid.IntRange(0, len(model.parents)-1)
		base, heads := anyCommit.Draw(t, "trunk"), rapid.SliceOfN(anyCommit, 1, 5).Draw(t, "tasks")

		var tips []Tip
		var own [][]int
		for i, head := range heads {
			role := rapid.SampledFrom([]Role{Worktree, Branch}).Draw(t, "role")
			tips = append(tips, Tip{Role: role, Branch: fmt.Sprint(i), Head: ids[head], Against: ids[base]})
			own = append(own, without(model.history(head), model.history(base)))
		}
		repository := Repository{Git: client, CommonDir: client.Dir, Trunk: trunk.Trunk{Local: git.Ref{ID: ids[base]}}}
		measurements, _ := repository.Measure(t.Context(), tips)

		for i, m := range measurements {
			head := heads[i]
			behind := len(without(model.history(base), model.history(head)))
			if m.Behind != behind || m.Ahead != len(own[i]) {
				t.Fatalf("behind and ahead are %d and %d, want %d and %d", m.Behind, m.Ahead, behind, len(own[i]))
			}
			// Only the task has the file of its last commit.
			if m.Copy != "" || m.CopyErr != nil {
				t.Fatalf("has the copy %q, or the error %v", m.Copy, m.CopyErr)
			}
			container := ""
			for j, other := range heads {
				if other != head && slices.Contains(own[j], head) {
					container = tips[j].Branch
				}
				if want := len(without(own[i], own[j])) < len(own[i]); m.SharesCommits(&measurements[j]) != want {
					t.Fatalf("%d and %d share commits: want %v", i, j, want)
				}
			}
			if m.ContainedIn != container {
				t.Fatalf("contained in %q, want %q", m.ContainedIn, container)
			}
			forks := model.mergeBases(base, head)
			if m.FilesKnown != (len(forks) > 0) {
				t.Fatalf("files known: %v, with merge bases %v", m.FilesKnown, forks)
			}
			if len(forks) != 1 {
				continue
			}
			before, after := model.files(forks[0]), model.files(head)
			got, want := m.Layer.Added(everyFile), without(after, before)
			if tips[i].Role == Worktree {
				got, want = m.Files.Changed, append(want, without(before, after)...)
			}
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Fatalf("files %v, want %v", got, want)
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
