package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// awkward makes names that look like the records around them.
var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{"A", "1", "?", "!", "#", " ", "\n", "\t", `"`, `\`, "-", "日", "worktree ", "u UU"})
	return strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "pieces"), "")
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRepository(t *testing.T) Client {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	c := Client{Dir: must(filepath.EvalSymlinks(t.TempDir())), Settings: []string{"user.name=T", "user.email=t@example.com"}}
	must(c.Write("init"))
	return c
}

func TestChangesAndDiffsKeepEveryName(t *testing.T) {
	c := newRepository(t)
	write := func(name, content string) { must(0, os.WriteFile(filepath.Join(c.Dir, name), []byte(content), 0o666)) }
	commit := func() string {
		must(c.Write("add", "--all"))
		must(c.Write("commit", "--allow-empty", "--message=x"))
		return must(Line(c.Read("rev-parse", "HEAD")))
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, entry := range must(os.ReadDir(c.Dir)) {
			if entry.Name() != ".git" {
				must(0, os.Remove(filepath.Join(c.Dir, entry.Name())))
			}
		}
		fates := rapid.MapOfN(awkward, rapid.SampledFrom([]string{"kept", "edited", "deleted", "untracked"}), 0, 12).Draw(t, "files")
		for name, fate := range fates {
			if fate != "untracked" {
				write(name, "old")
			}
		}
		before := commit()

		var want []Change
		var added []string
		for name, fate := range fates {
			switch fate {
			case "kept":
				continue
			case "deleted":
				must(0, os.Remove(filepath.Join(c.Dir, name)))
			case "untracked":
				added = append(added, name)
				write(name, "new")
			default:
				write(name, "edited")
			}
			want = append(want, Change{Path: name, Untracked: fate == "untracked", New: fate == "untracked"})
		}
		byPath := func(a, b Change) int { return cmp.Compare(a.Path, b.Path) }
		slices.SortFunc(want, byPath)
		slices.Sort(added)
		if got := slices.SortedFunc(slices.Values(must(c.Changes())), byPath); !slices.Equal(got, want) {
			t.Fatalf("changes are %+v, want %+v", got, want)
		}

		after := commit()
		diffs := append(must(c.Diffs(after+" "+after, after+" "+before)), must(c.Diffs(after))...)
		for _, got := range diffs[1:] {
			if !slices.Equal(got.Changed, Paths(want)) || !slices.Equal(got.Added, added) || diffs[0].Changed != nil {
				t.Fatalf("diffs are %q, want %q", diffs, Paths(want))
			}
		}
	})
}

func TestWorktreesKeepEveryPathAndReason(t *testing.T) {
	c, folder := newRepository(t), must(filepath.EvalSymlinks(t.TempDir()))
	must(c.Write("commit", "--allow-empty", "--message=x"))
	head, made := must(Line(c.Read("rev-parse", "HEAD"))), 0
	rapid.Check(t, func(t *rapid.T) {
		made++
		want := Worktree{Path: filepath.Join(folder, strconv.Itoa(made), awkward.Draw(t, "folder"), "x"), Head: head}
		args := []string{"worktree", "add", "--detach", want.Path}
		if rapid.Bool().Draw(t, "on a branch") {
			want.Branch = "refs/heads/" + strconv.Itoa(made)
			args[2] = "-b" + want.Branch
		}
		if want.Locked = rapid.Bool().Draw(t, "locked"); want.Locked {
			// Git trims the ends of a reason.
			want.LockReason = "<" + awkward.Draw(t, "reason") + ">"
			args = append(args, "--lock", "--reason="+want.LockReason)
		}
		must(c.Write(args...))
		defer os.RemoveAll(filepath.Join(c.Dir, ".git", "worktrees"))
		if got := must(c.Worktrees()); len(got) != 2 || got[0].Path != c.Dir || got[1] != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func FuzzPorcelain(f *testing.F) {
	f.Add("1 A. N... 000000 100644 100644 00 aa new\x00u UU N... 1 2 3 4 aa bb cc both\x00? odd\x00")
	f.Add("worktree /a\x00HEAD 00\x00branch refs/heads/b\x00locked why\x00\x00worktree /c\x00bare\x00\x00")
	f.Add("aa\x00A\x00new\x00M\x00A\x00bb\x00")
	f.Fuzz(func(t *testing.T, output string) {
		changes, _ := parseChanges(output)
		names := Paths(changes)
		for _, worktree := range parseWorktrees(output) {
			names = append(names, worktree.Path, worktree.Branch, worktree.LockReason)
		}
		for _, diff := range parseDiffs(output) {
			if names = append(names, diff.Changed...); len(Shared(diff.Added, diff.Changed)) != len(diff.Added) {
				t.Errorf("added but not changed: %q", diff)
			}
		}
		for _, name := range names {
			if strings.Contains(name, "\x00") || name != "" && !strings.Contains(output+"\x00", name+"\x00") {
				t.Errorf("%q is not the end of a record", name)
			}
		}
	})
}
