package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// location is what one `git rev-parse` can tell about where we stand.
type location struct {
	commonDir, gitDir string
	// root is empty in a bare repository and inside a git directory.
	root         string
	shallow      bool
	head, branch string
	// originDefault is the branch that origin/HEAD names.
	originDefault string
}

// locateCaller finds the checkout that the process stands in.
//
// Git exports GIT_DIR alone to hooks, and under it takes any working directory
// for the top of that checkout. So the working directory is asked first, and
// GIT_DIR counts only if it names another repository.
func locateCaller() (location, error) {
	gitDir, workTree := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE")
	if workTree != "" {
		return locate(git.Client{GitDir: gitDir, WorkTree: workTree})
	}
	here, err := locate(git.Client{})
	if gitDir == "" || err == nil && Within(here.commonDir, Resolve(gitDir)) {
		return here, err
	}
	return ask(git.Client{GitDir: gitDir}, false)
}

func locate(client git.Client) (location, error) {
	if found, err := ask(client, true); err == nil {
		return found, nil
	}
	return ask(client, false)
}

func ask(client git.Client, withRoot bool) (found location, _ error) {
	flags, paths := []string{"--git-common-dir", "--git-dir"}, []*string{&found.commonDir, &found.gitDir}
	if withRoot {
		flags, paths = append(flags, "--show-toplevel"), append(paths, &found.root)
	}
	revParse := []string{"rev-parse", "--path-format=absolute"}
	// With --revs-only, git stops quietly at the first name that does not exist.
	names := []string{
		"--is-shallow-repository", "--revs-only", "HEAD", "--symbolic-full-name", "HEAD", git.Remotes + "origin/HEAD",
	}
	output, err := client.Read(append(append(revParse, flags...), names...)...)
	if err != nil {
		return found, notARepository(client, err)
	}
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	for last := len(lines) - 1; last >= len(paths); last-- {
		switch line := lines[last]; {
		case strings.HasPrefix(line, git.Remotes+"origin/"):
			found.originDefault = strings.TrimPrefix(line, git.Remotes+"origin/")
		case strings.HasPrefix(line, git.Heads):
			found.branch = git.ShortName(line)
		case line == "true" || line == "false":
			found.shallow = line == "true"
			return found, readPaths(client, lines[:last], flags, paths)
		default:
			found.head = line
		}
	}
	return found, result.Errorf(result.ReadFailed, "git rev-parse gave an answer that we cannot read: %q", output).
		Hint("git discern needs git 2.39 or newer.", "git --version")
}

// readPaths asks again, one path at a time, if a path holds a newline: rev-parse has no -z.
func readPaths(client git.Client, lines, flags []string, paths []*string) error {
	for i, path := range paths {
		if *path = lines[i]; len(lines) > len(paths) {
			output, err := client.Read("rev-parse", "--path-format=absolute", flags[i])
			if err != nil {
				return err
			}
			*path = strings.TrimSuffix(output, "\n")
		}
	}
	return nil
}

// notARepository finds out why git saw no repository, by looking at the nearest .git itself.
func notARepository(client git.Client, err error) error {
	if errors.Is(err, git.ErrNotInstalled) {
		return result.Errorf(result.PreconditionFailed, "%w", err).Hint("Install git 2.39 or newer.", "")
	}
	failure := result.Errorf(result.NoRepository, "%w", err)
	if client.GitDir != "" || client.WorkTree != "" {
		return failure.Hint("The environment names the repository. Have git find it instead.",
			"unset GIT_DIR GIT_WORK_TREE")
	}
	for folder := Resolve(client.Dir); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		info, statErr := os.Lstat(filepath.Join(folder, ".git"))
		if statErr != nil {
			continue
		}
		if gitDir := gitDirOf(folder); filepath.Base(filepath.Dir(gitDir)) == "worktrees" && !isFolder(gitDir) {
			return result.Errorf(result.NoRepository, "the worktree %s is linked to %s, which is not there", folder,
				gitDir).
				Hint(lostRepositoryAdvice(folder, gitDir))
		}
		if owner, ok := info.Sys().(*syscall.Stat_t); ok && int(owner.Uid) != os.Geteuid() {
			return failure.Hint("The repository is another user's. If you trust it, tell git so.",
				text.Command("git", "config", "--global", "--add", "safe.directory", folder))
		}
		return failure.Hint("Git cannot open the repository of "+folder+". See what it says.",
			text.Command("git", "-C", folder, "status"))
	}
	return failure.Hint("Run this inside a checkout of a git repository.", "")
}

// Resolve gives a path the spelling that git uses: absolute, and without
// symbolic links as far as it exists.
func Resolve(path string) string {
	if !filepath.IsAbs(path) {
		// Not filepath.Abs, which would apply ".." before following links.
		cwd, _ := os.Getwd()
		path = cwd + "/" + path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	return filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
}

// Within reports whether path is folder or lies below it. Both must be resolved.
func Within(folder, path string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}
