package history

import (
	"slices"
	"strings"
	"testing"
)

func TestSquashMessages(t *testing.T) {
	ann, bob := author{name: "Ann", email: "ann@example.com"}, author{name: "Bob", email: "bob@example.com"}
	plain := &commit{author: ann, subject: "fix: a", message: "fix: a\n"}
	signed := &commit{
		author: bob, subject: "test: b", body: "Why.\n\nRefs: 1,\n 2\nSigned-off-by: Bob\n",
		trailers: "Refs: 1,\n 2\nSigned-off-by: Bob",
	}
	fixup := &commit{
		author: bob, subject: "fixup! fix: a", body: "Signed-off-by: Bob\n", trailers: "Signed-off-by: Bob",
	}
	words := strings.Repeat("word ", 14)
	for name, test := range map[string]struct {
		task    Task
		commits []*commit
		want    []string
	}{
		"a name is no title": {Task{ID: "login-1a2b", Title: "Login"}, []*commit{plain}, []string{"fix: a\n"}},
		"--message":          {Task{Title: "Mend it", Message: "mine"}, []*commit{plain}, []string{"mine"}},
		"a title": {
			Task{Title: "Mend it"}, []*commit{plain},
			[]string{"Mend it\n\n* fix: a\n", "fix: a\n\nMend it\n"},
		},
		"a brief": {
			Task{Brief: words + "and more\r\n\r\n  " + words + "as code\r\n"}, []*commit{plain},
			[]string{"fix: a\n\n" + strings.TrimSpace(words) + "\nand more\n\n  " + words + "as code\n"},
		},
		"trailers": {
			Task{}, []*commit{plain, signed, fixup, plain},
			[]string{"fix: a\n\n* fix: a\n\n* test: b\n\nWhy.\n\n* fix: a\n\n" +
				"Refs: 1,\n 2\nSigned-off-by: Bob\nCo-authored-by: Bob <bob@example.com>\n"},
		},
	} {
		if got := squashMessages(test.task, test.commits); !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, test.want)
		}
	}
}

func TestMergeSubject(t *testing.T) {
	for _, test := range []struct {
		branch, trunk string
		entries       []string
		want          string
	}{
		{"agent/x", "main", nil, "Merge branch 'agent/x'\n"},
		{"agent/x", "develop", nil, "Merge branch 'agent/x' into develop\n"},
		{"agent/x", "develop", []string{"merge.suppressdest\ndev*"}, "Merge branch 'agent/x'\n"},
		{"", "main", []string{"merge.suppressdest\n"}, "Merge commit 'abc' into main\n"},
	} {
		task := Task{Branch: test.branch, Commit: "abc"}
		got := mergeMessage(task, test.trunk, parseSettings(test.entries, test.trunk))
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestDefaultStrategy(t *testing.T) {
	for _, test := range []struct {
		entries []string
		want    string
	}{
		{nil, Merge},
		{[]string{"merge.ff\nonly"}, Rebase},
		{[]string{"merge.ff\nonly", "merge.ff"}, Merge},
		{[]string{"branch.main.mergeoptions\n--no-edit --ff-only", "merge.ff\nfalse"}, Rebase},
		{[]string{"merge.ff\nonly", "branch.main.mergeoptions\n--no-ff"}, Merge},
		{[]string{"branch.other.mergeoptions\n--ff-only"}, Merge},
		{[]string{"branch.main.mergeoptions\n--squash"}, Squash},
	} {
		if got := parseSettings(test.entries, "main").defaultStrategy(); got != test.want {
			t.Errorf("%q: got %s, want %s", test.entries, got, test.want)
		}
	}
}
