package adoption

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// AgentsFile is where coding agents look for instructions.
const AgentsFile = "AGENTS.md"

// The lines around our block.
const (
	BeginMarker = "<!-- git-discern:begin -->"
	EndMarker   = "<!-- git-discern:end -->"
)

// lesson is laid out as Markdown formatters and linters would have it. Its ' stand for backticks.
const lesson = `
## Working with git discern

Several tasks run at once in this repository, each in a worktree of its own.

1. Run 'git discern status' first, and whenever in doubt. It names the next
   step.
2. Unless you were opened in a task, begin one with 'git discern start "TITLE"',
   and work only in the folder that it prints. Go there with a 'cd' of its own,
   and then run plain 'git add' and 'git commit', without '-C'.
3. Check as you go with 'git discern prepare' and 'git discern test'.
   'git discern update' merges the trunk in.
4. To try the app, run 'git discern dev', and no dev command of the project. It
   starts the servers that discern.toml names on the ports of this task, in the
   background, and prints their URLs. See also 'git discern dev logs' and
   'git discern dev stop'.
5. Commit, then run 'git discern done'. Its Proof holds for that one commit.
6. Submit it as 'done' tells you. Pass '--confirmed' to 'git discern accept'
   only after the owner has said yes.

If you have tools such as 'discern_start', use them in place of these commands,
and pass the folder of your task as 'path'. A sandbox may stop the commands. To
submit without landing, run 'git discern accept queue'.

The worktree of another task is never free to take, however clean or idle it
looks: do not edit, reuse or remove it. Do not work in the main checkout. Do not
use 'git stash', which all worktrees share. Take ports and database names from
'git discern identity --env'. Every verb takes '--json'.

'git discern refresh' rewrites this section, so put your own notes outside its
markers.

`

// WithBlock returns the content of an AGENTS.md with our block added or brought up
// to date. No byte outside the block changes, and a block that was only rewrapped stays.
func WithBlock(content string) (string, error) {
	if strings.Contains(content, "\x00") {
		return "", fmt.Errorf("it is not UTF-8 text")
	}
	newline := "\n"
	if i := strings.IndexAny(content, "\r\n"); i >= 0 && content[i] == '\r' {
		if newline = "\r"; strings.HasPrefix(content[i:], "\r\n") {
			newline = "\r\n"
		}
	}
	body := strings.NewReplacer("'", "`", "\n", newline).Replace("\n" + lesson)
	begins, ends := findMarkers(content, BeginMarker), findMarkers(content, EndMarker)
	switch {
	case len(begins)+len(ends) == 0:
		if content == "" {
			content = "# Notes for coding agents" + newline
		}
		gap := ""
		for strings.TrimPrefix(content, "\ufeff") != "" && !strings.HasSuffix(content+gap, newline+newline) {
			gap += newline
		}
		return content + gap + BeginMarker + body + EndMarker + newline, nil
	case len(begins) != 1 || len(ends) != 1 || ends[0] < begins[0]:
		lines := func(offsets []int) string {
			var numbers []string
			for _, offset := range offsets {
				numbers = append(numbers, "line "+strconv.Itoa(1+strings.Count(content[:offset],
					newline[len(newline)-1:])))
			}
			if numbers == nil {
				return "no line"
			}
			return strings.Join(numbers, " and ")
		}
		return "", fmt.Errorf("its markers do not make one pair: %s is on %s, and %s on %s", BeginMarker,
			lines(begins), EndMarker, lines(ends))
	}
	start, end := begins[0]+len(BeginMarker), ends[0]
	if slices.Equal(strings.Fields(content[start:end]), strings.Fields(body)) {
		return content, nil
	}
	return content[:start] + body + content[end:], nil
}

// findMarkers leaves out those in the middle of a line, which only mention ours.
func findMarkers(content, marker string) (offsets []int) {
	for at := 0; ; at += len(marker) {
		next := strings.Index(content[at:], marker)
		if next < 0 {
			return offsets
		}
		at += next
		if before := strings.TrimRight(content[:at],
			" \t\ufeff"); before == "" || strings.ContainsAny(before[len(before)-1:], "\r\n") {
			offsets = append(offsets, at)
		}
	}
}
