package landed

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"git-discern/lib/ancestry"
	"git-discern/lib/git"
	"git-discern/lib/trunk"
)

// commit sets files, each as NAME=LETTERS with a line for each letter. NAME= deletes one.
// The word "merge" gives it the trunk's commit of that number as a second parent, as in "merge=1".
type commit = string

// Every history begins with the files f and g, which both hold the lines a to k, and one that repeats itself.
var histories = map[string]struct {
	task, trunk []commit
	landed      bool
}{
	"squashed":                   {[]commit{"f=x", "f=y n=n"}, []commit{"f=y n=n"}, true},
	"squashed, and edited again": {[]commit{"f=x", "f=y"}, []commit{"f=y", "f=z"}, true},
	"squashed onto a changed file": {
		[]commit{"f=abcdefghijX", "f=abcdefghijY"}, []commit{"f=Abcdefghijk", "f=AbcdefghijY", "f=z"}, true,
	},
	"rebased onto a changed file": {
		[]commit{"g=x", "f=abcdefghijY"}, []commit{"f=Abcdefghijk", "g=x", "f=AbcdefghijY", "f=z g=z"}, true,
	},
	"squashed with another task": {[]commit{"f=x"}, []commit{"f=x g=y", "f=z"}, true},
	"squashed after its parent":  {[]commit{"f=p", "g=x", "g=y"}, []commit{"f=p", "g=y", "f=z g=z"}, true},
	"a deletion, squashed":       {[]commit{"f=", "g=x"}, []commit{"f= g=x", "g=y"}, true},
	"its new file used up since": {[]commit{"f=x n=n"}, []commit{"f=x n=n", "n="}, true},
	"updated after its squash":   {[]commit{"f=x", "merge=2 g=y"}, []commit{"f=x", "g=y"}, true},
	"updated twice after its squash": {
		[]commit{"f=x", "merge=2 g=y", "merge=3 f=z"}, []commit{"f=x", "g=y", "f=z"}, true,
	},
	"updated before its squash": {
		[]commit{"f=x", "merge=1 g=y f=w"}, []commit{"g=y", "f=w", "f=z"}, true,
	},

	"the trunk has another edit":  {[]commit{"f=x"}, []commit{"f=y"}, false},
	"went on after its squash":    {[]commit{"f=x", "f=y"}, []commit{"f=x"}, false},
	"only its last commit picked": {[]commit{"n=n", "f=x"}, []commit{"f=x"}, false},
	"only a part of it taken":     {[]commit{"f=x g=x"}, []commit{"f=x g=y"}, false},
	"squashed and reverted":       {[]commit{"f=x"}, []commit{"f=x", "f=abcdefghijk"}, false},
	"made, undone and made again": {
		[]commit{"g=x", "f=x", "f=abcdefghijk", "f=x"}, []commit{"g=x", "f=x", "f=abcdefghijk"}, false,
	},
	"the same edit at another place": {
		[]commit{"twice=zaXbcdefabz"}, []commit{"twice=zabcdefaXbz"}, false,
	},
	"discarded by its merge":       {[]commit{"f=x", "merge=1 f=y"}, []commit{"f=y"}, false},
	"a merge that adds to it":      {[]commit{"f=x", "merge=1 n=n"}, []commit{"f=x"}, false},
	"commits that undo each other": {[]commit{"n=n", "n="}, []commit{"f=x"}, false},
	"copied between the searched commits": {
		[]commit{"f=x"}, slices.Concat(edits(searchedFirst), []commit{"f=x", "f=z"}, edits(searchedNewest)), false,
	},
	"copied early on a long trunk": {
		[]commit{"f=x"}, slices.Concat([]commit{"f=x", "f=z"}, edits(searchedFirst+searchedNewest)), true,
	},
	"copied late on a long trunk": {
		[]commit{"f=x"}, slices.Concat(edits(searchedFirst+searchedNewest), []commit{"f=x", "f=z"}), true,
	},
}

func edits(n int) []commit { return slices.Repeat([]commit{"g=busy"}, n) }

// importer writes a stream for git fast-import.
type importer struct {
	strings.Builder
	marks int
}

// add returns the new commit's mark. The marks of the trunk's commits follow base.
func (im *importer) add(ref string, parent, base int, c commit) int {
	im.marks++
	fmt.Fprintf(im, "commit %s\nmark :%d\ncommitter T <t@example.com> 1000000000 +0000\n", ref, im.marks)
	fmt.Fprintf(im, "data %d\n%s\n", len(ref), ref)
	if parent > 0 {
		fmt.Fprintf(im, "from :%d\n", parent)
	}
	for word := range strings.FieldsSeq(c) {
		switch name, letters, _ := strings.Cut(word, "="); {
		case name == "merge":
			fmt.Fprintf(im, "merge :%d\n", base+int(letters[0]-'0'))
		case letters == "":
			fmt.Fprintf(im, "D %s\n", name)
		default:
			content := strings.Join(strings.Split(letters, ""), "\n") + "\n"
			fmt.Fprintf(im, "M 100644 inline %s\ndata %d\n%s\n", name, len(content), content)
		}
	}
	return im.marks
}

func TestJudge(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	repo := git.Client{Dir: t.TempDir()}
	names := slices.Sorted(maps.Keys(histories))
	var im importer
	for i, name := range names {
		h, trunkRef := histories[name], fmt.Sprint(git.Heads, "trunk", i)
		base := im.add(trunkRef, 0, 0, "f=abcdefghijk g=abcdefghijk twice=zabcdefabz")
		tip, head := base, base
		for _, c := range h.trunk {
			tip = im.add(trunkRef, tip, base, c)
		}
		for _, c := range h.task {
			head = im.add(fmt.Sprint(git.Heads, "task", i), head, base, c)
		}
	}
	if _, err := repo.Read("init", "--bare"); err != nil {
		t.Fatal(err)
	}
	if _, err := repo.ReadFrom(im.String(), "fast-import", "--quiet"); err != nil {
		t.Fatal(err)
	}
	refs, _ := repo.Refs(git.Heads)
	objectsBefore, _ := repo.Read("count-objects")

	for i, name := range names {
		head, tip := refs[fmt.Sprint(git.Heads, "task", i)].ID, refs[fmt.Sprint(git.Heads, "trunk", i)]
		g, err := ancestry.Read(t.Context(), repo, []string{head, tip.ID})
		if err != nil {
			t.Fatal(err)
		}
		search := Search{Git: repo, CommonDir: repo.Dir, Graph: g, Trunk: trunk.Trunk{Remote: tip}}
		got, want := search.Judge(t.Context(), []string{head})[0], len(histories[name].task)
		if histories[name].landed {
			want = 0
		}
		if got.Missing != want || got.Err != nil || (got.Copy != "") != histories[name].landed {
			t.Errorf("%s: got %+v, want %d missing", name, got, want)
		}
	}
	if objects, _ := repo.Read("count-objects"); objects != objectsBefore {
		t.Errorf("the repository had %s and now has %s", objectsBefore, objects)
	}
}
