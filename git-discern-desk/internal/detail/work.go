package detail

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-discern/git-discern-desk/internal/screen"
	"git-discern/git-discern-desk/internal/verbs"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/text"
)

// Beyond these sizes a text is cut, and says so.
const (
	mostPatchBytes = 512 << 10
	mostPatchLines = 10_000
	longestList    = 500
)

// Work is the answer of `git discern diff`.
type Work struct {
	Base    string `json:"base"`
	Commits []struct {
		ID      string    `json:"id"`
		Author  string    `json:"author"`
		Date    time.Time `json:"date"`
		Subject string    `json:"subject"`
	} `json:"commits"`
	Files []struct {
		Path        string `json:"path"`
		OldPath     string `json:"old_path"`
		Added       int    `json:"added"`
		Deleted     int    `json:"deleted"`
		Binary      bool   `json:"binary"`
		Uncommitted bool   `json:"uncommitted"`
		Untracked   bool   `json:"untracked"`
	} `json:"files"`
	Nested       []string `json:"nested_repositories"`
	Patch        string   `json:"patch"`
	OmittedBytes int64    `json:"omitted_bytes"`
}

func loadWork(ctx context.Context, runner verbs.Runner, diff verbs.Command, tab Tab) (screen.Lines, error) {
	extent, lines := "--stat", Work.fileLines
	switch tab {
	case Diff:
		extent, lines = "--max-bytes="+strconv.Itoa(mostPatchBytes), Work.patchLines
	case Commits:
		lines = Work.commitLines
	}
	var work Work
	if err := runner.Look(ctx, diff.With(extent)).Decode(&work); err != nil {
		return nil, err
	}
	return lines(work), nil
}

func size(added, deleted int) string { return fmt.Sprintf("+%d −%d", added, deleted) }

func (w Work) fileLines() (lines screen.Lines) {
	if len(w.Files) == 0 {
		return nil
	}
	var added, deleted int
	var sizes []string
	for _, file := range w.Files {
		added, deleted = added+file.Added, deleted+file.Deleted
		if file.Binary {
			sizes = append(sizes, "binary")
		} else {
			sizes = append(sizes, size(file.Added, file.Deleted))
		}
	}
	lines.Add(page.Strong, screen.Join(text.Count(len(w.Files), "file")+" since "+w.Base, size(added, deleted)))
	for i, label := range screen.Labels(sizes[:min(len(sizes), longestList)]) {
		file, tone := w.Files[i], page.Normal
		name := text.Printable(file.Path)
		if file.OldPath != "" {
			name = text.Printable(file.OldPath) + " → " + name
		}
		if file.Uncommitted || file.Untracked {
			name, tone = name+" (uncommitted)", page.Warn
		}
		lines.Item(label, tone, name)
	}
	addRest(&lines, len(w.Files), "more file")
	return lines
}

func addRest(lines *screen.Lines, all int, noun string) {
	if all > longestList {
		lines.Add(page.Dim, "and "+text.Count(all-longestList, noun))
	}
}

func (w Work) commitLines() (lines screen.Lines) {
	if len(w.Commits) == 0 {
		lines.Add(page.Dim, "No commit since "+w.Base+".")
	}
	for _, commit := range slices.Backward(w.Commits[max(0, len(w.Commits)-longestList):]) {
		lines.Item(screen.Toned(page.Warn, git.ShortID(commit.ID)+" "), page.Normal, commit.Subject)
		origin := screen.Join(commit.Author, text.Ago(commit.Date, time.Now()))
		lines.Item(screen.Cell{Text: "        "}, page.Dim, origin)
	}
	addRest(&lines, len(w.Commits), "older commit")
	return lines
}

// patchLines puts each file's name in place of git's header, of which it keeps what the hunks do not say.
func (w Work) patchLines() (lines screen.Lines) {
	if kept := strings.SplitAfterN(w.Patch, "\n", mostPatchLines+1); len(kept) > mostPatchLines {
		rest := kept[mostPatchLines]
		w.Patch, w.OmittedBytes = strings.TrimSuffix(w.Patch, rest), w.OmittedBytes+int64(len(rest))
	}
	cut := "This diff is cut: " + text.Size(w.OmittedBytes) + " more are not shown. V opens all of it in your pager."
	switch {
	case w.OmittedBytes > 0:
		lines.Add(page.Warn, cut)
	case w.Patch == "":
		lines.Add(page.Dim, "No change since "+w.Base+".")
	}
	if len(w.Nested) > 0 {
		lines.Add(page.Warn, "Not shown, since each is a repository of its own: "+text.List(w.Nested, 10))
	}
	inHeader := false
	for line := range strings.Lines(w.Patch) {
		line = strings.TrimSuffix(line, "\n")
		switch names, isFile := strings.CutPrefix(line, "diff --git "); {
		case isFile:
			lines.Gap()
			lines = append(lines, screen.Line{Cell: screen.Toned(page.Strong, fileName(names)), Mark: true})
			inHeader = true
		case strings.HasPrefix(line, "@@"):
			lines.Code(page.Accent, line)
			inHeader = false
		case inHeader && (hasPrefix(line, "index ", "--- ", "+++ ") || line == "new file mode 100644"):
		case inHeader:
			lines.Code(page.Dim, line)
		case strings.HasPrefix(line, "+"):
			lines.Code(page.Good, line)
		case strings.HasPrefix(line, "-"):
			lines.Code(page.Bad, line)
		default:
			lines.Code(page.Normal, line)
		}
	}
	if w.OmittedBytes > 0 {
		lines.Gap()
		lines.Add(page.Warn, cut)
	}
	return lines
}

func hasPrefix(line string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

// fileName reads "a/NAME b/NAME". The two names of a rename may be cut in several ways, and are left as they are.
func fileName(names string) string {
	before, after := names[:len(names)/2], names[min(len(names), len(names)/2+1):]
	if strings.Replace(before, "a/", "b/", 1) != after {
		return names
	}
	// Git quotes a name that is not ASCII, in a way that Go reads.
	if unquoted, err := strconv.Unquote(after); err == nil {
		after = unquoted
	}
	return strings.TrimPrefix(after, "b/")
}
