package result

import (
	"errors"
	"io/fs"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"git-discern/lib/text"
)

func TestAction(t *testing.T) {
	for _, c := range []struct {
		command, dir string
		argv         []string
	}{
		{"", "", nil},
		{"git discern done", "/here", []string{"git", "discern", "done"}},
		{"cd '/a && b'", "/a && b", nil},
		{"cd /task && git commit -m 'it'\\''s'", "/task", []string{"git", "commit", "-m", "it's"}},
		{"git add --all && git commit", "/here", []string{"sh", "-c", "git add --all && git commit"}},
		{"cd /task && echo a >>b", "/task", []string{"sh", "-c", "echo a >>b"}},
		{"CI=1 make", "/here", []string{"sh", "-c", "CI=1 make"}},
		{"rm *.o", "/here", []string{"sh", "-c", "rm *.o"}},
		{`echo "$HOME"`, "/here", []string{"sh", "-c", `echo "$HOME"`}},
	} {
		hint := Hint{ID: "id", Text: "Do it. Run: this", Command: c.command}
		action := hint.Action("/here")
		if action.Dir != c.dir || !slices.Equal(action.Argv, c.argv) {
			t.Errorf("%s: got %q in %q", c.command, action.Argv, action.Dir)
		}
		if back := action.Hint("/here"); back != hint {
			t.Errorf("%s: came back as %s", c.command, back)
		}
	}
}

func TestActionKeepsAnyWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
		argv := append([]string{"git"}, rapid.SliceOf(word).Draw(t, "words")...)
		dir := "/" + word.Draw(t, "dir")
		action := Hint{Command: text.Command("cd", dir) + " && " + text.Command(argv...)}.Action("/here")
		if action.Dir != dir || !slices.Equal(action.Argv, argv) {
			t.Fatalf("got %q in %q", action.Argv, action.Dir)
		}
	})
}

func TestErrorUnwraps(t *testing.T) {
	if err := Errorf(ReadFailed, "cannot read: %w", fs.ErrPermission); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("%v hides its cause", err)
	}
}
