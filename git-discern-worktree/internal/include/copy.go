package include

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/ignore"
	"git-discern/lib/envfile"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/text"
)

// Copy is one copying from the main checkout into a worktree. It never replaces a file.
type Copy struct {
	Main, Worktree string
	// Checkouts are the roots of all of the repository's checkouts.
	Checkouts []string
	// Patterns is the content of .worktreeinclude.
	Patterns string
	// Only limits the copy to the paths that an earlier one withheld, unless it is nil.
	Only []string
	// EnvFiles is [worktree].env_files. Adapt edits the content of those, and of any file that is named like one.
	EnvFiles []string
	Adapt    func(content string) string
	// Note is for what is as it should be, and Warn for what will not work.
	Note, Warn func(string)
	// Mend gives the command that ignores files, and then runs setup again.
	Mend func(files ...string) string
}

// copier is a Copy under way.
type copier struct {
	Copy
	// root keeps any link that the branch brings from leading a copy out of the worktree.
	root    *os.Root
	scratch string
	// virtualenvs has, for each folder that was looked at, the virtualenv that it is in.
	virtualenvs map[string]string
	problems    problems
}

// Run copies what can work in the worktree, and warns of the rest.
// It returns the paths that it withheld because git would commit them there.
func (c Copy) Run(ctx context.Context) (withheld []string, _ error) {
	if strings.Contains(c.Patterns, "\x00") {
		c.Warn(FileName + " is UTF-16 or binary, so nothing is copied; save it as UTF-8")
		return nil, nil
	}
	selection, err := Select(git.Client{Dir: c.Main}, c.Patterns)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(c.Worktree)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	scratch, removeScratch, err := envfile.Scratch(c.Worktree)
	if err != nil {
		return nil, err
	}
	defer removeScratch()

	k := &copier{Copy: c, root: root, scratch: scratch, virtualenvs: map[string]string{".": ""}, problems: problems{}}
	if c.Only == nil {
		k.reportUnselected(selection)
	}
	safe, withheld, err := k.keepIgnored(k.candidates(selection.Paths))
	if err != nil {
		return nil, err
	}
	if err := k.copyAll(ctx, safe); err != nil {
		return nil, err
	}
	k.problems.report(c.Warn)
	return withheld, nil
}

// reportUnselected accounts for what the patterns name and git does not offer.
func (c *copier) reportUnselected(selection Selection) {
	if len(selection.unnamed) > 0 {
		c.Note("  not looking into ignored folders that no pattern names: " + text.List(selection.unnamed, 5))
	}
	for _, file := range selection.unignored {
		if !c.isCheckout(file) {
			c.problems.add(unignoredInMain, file)
		}
	}
	for _, pattern := range parse(c.Patterns) {
		file := path.Clean(strings.TrimPrefix(pattern, "/"))
		info, err := os.Lstat(filepath.Join(c.Main, file))
		if err != nil || !filepath.IsLocal(file) || c.has(file) {
			continue
		}
		if info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0 {
			c.problems.add(special, file)
		}
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if files.Exists(filepath.Join(c.Main, folder, ".git")) || isLink(filepath.Join(c.Main, folder)) {
				c.problems.add(outOfSight, file)
			}
		}
	}
}

// candidates leaves out what the worktree has, and what cannot be moved.
func (c *copier) candidates(paths []string) (names []string) {
	only := files.SetOf(c.Only)
	for _, file := range paths {
		if c.Only != nil && !only[file] || c.has(file) || c.isCheckout(file) {
			continue
		}
		if virtualenv := c.virtualenvAround(path.Dir(file)); virtualenv != "" {
			c.problems.add(isVirtualenv, virtualenv)
		} else if strings.HasSuffix(file, "/") {
			c.problems.add(isRepository, path.Clean(file))
		} else {
			names = append(names, file)
		}
	}
	return names
}

// keepIgnored keeps the files that git ignores in the worktree too. The main checkout
// may ignore one by a rule that is uncommitted, or that this branch lacks.
func (c *copier) keepIgnored(names []string) (safe, withheld []string, _ error) {
	if err := c.copyIgnoreFiles(names); err != nil {
		return nil, nil, err
	}
	names = slices.DeleteFunc(names, func(file string) bool { return path.Base(file) == ".gitignore" && c.has(file) })
	states, err := ignore.Check(c.Worktree, names)
	if err != nil {
		return nil, nil, err
	}
	var unignored []string
	for _, file := range names {
		switch states[file] {
		case ignore.Ignored:
			safe = append(safe, file)
			continue
		case ignore.Unignored:
			unignored = append(unignored, file)
		case ignore.Blocked:
			c.problems.add(blocked, file)
		case ignore.Tracked, ignore.Excepted:
			c.problems.add(committable, file)
		}
		withheld = append(withheld, file)
	}
	if len(unignored) > 0 {
		rules := c.ignoredInMain(unignored)
		c.Warn("did not copy " + text.List(rules, 5) + ", which git does not ignore in this worktree. " +
			"Ignore it there too, and finish the setup. Run: " + c.Mend(rules...))
	}
	return safe, withheld, nil
}

// ignoredInMain puts the folders that the main checkout ignores whole in place of their files.
func (c *copier) ignoredInMain(names []string) (paths []string) {
	listed, _ := git.Client{Dir: c.Main}.Ignored()
	ignored := files.SetOf(listed)
	for _, file := range names {
		paths = append(paths, cmp.Or(outermost(ignored, file), file))
	}
	return slices.Compact(paths)
}

// copyIgnoreFiles brings first the .gitignore with which a folder ignores itself, since the rest of it depends on that.
func (c *copier) copyIgnoreFiles(names []string) error {
	rules := slices.DeleteFunc(slices.Clone(names), func(file string) bool {
		return path.Base(file) != ".gitignore" || path.Dir(file) == "." || !ignoresAll(c.Main, file)
	})
	states, err := ignore.Check(c.Worktree, rules)
	if err != nil {
		return err
	}
	for _, file := range rules {
		if states[file] != ignore.Unignored {
			continue
		}
		if err := c.copyFile(file); err != nil {
			return err
		}
	}
	return nil
}

// copyAll makes the links last, when it is known what they would lead to.
func (c *copier) copyAll(ctx context.Context, names []string) error {
	var links []string
	for _, file := range names {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if isLink(filepath.Join(c.Main, file)) {
			links = append(links, file)
		} else if err := c.copyFile(file); err != nil {
			return err
		}
	}
	coming := files.SetOf(links)
	for _, link := range links {
		if err := c.copyLink(link, coming); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) has(file string) bool { return files.Exists(filepath.Join(c.Worktree, file)) }

func (c *copier) isCheckout(file string) bool {
	return strings.HasSuffix(file, "/") && slices.Contains(c.Checkouts, filepath.Join(c.Main, file))
}

// checkoutOf is the root of the innermost checkout that holds a resolved path, or "".
func (c *copier) checkoutOf(file string) (root string) {
	for _, checkout := range c.Checkouts {
		if len(checkout) > len(root) && project.Within(checkout, file) && !project.Within(checkout+"/.git", file) {
			root = checkout
		}
	}
	return root
}

func (c *copier) virtualenvAround(folder string) string {
	found, known := c.virtualenvs[folder]
	if known {
		return found
	}
	found = c.virtualenvAround(path.Dir(folder))
	if found == "" && holdsVirtualenv(filepath.Join(c.Main, folder)) {
		found = folder
	}
	c.virtualenvs[folder] = found
	return found
}

func holdsVirtualenv(folder string) bool {
	return files.Exists(filepath.Join(folder, "pyvenv.cfg")) || files.Exists(filepath.Join(folder, "conda-meta"))
}

func isLink(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
