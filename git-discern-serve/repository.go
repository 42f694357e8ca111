package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
)

const noProject result.Slug = "no_project"

// repository decides in which folder a call runs. It is the one that the server was started in.
type repository struct {
	mu sync.Mutex
	// commonDir and home are empty until the project has been opened. An agent's
	// server also starts outside any repository, or beside a config that is broken.
	commonDir, home string
	// start is the checkout that the server was started in, and task the one that it last made.
	start, task string
}

// newRepository leaves the working directory, which a landing may remove. The project may be nil.
func newRepository(p *project.Project) *repository {
	r := &repository{start: project.Resolve(".")}
	if p != nil {
		r.adopt(p)
	}
	_ = os.Chdir("/")
	return r
}

func (r *repository) adopt(p *project.Project) {
	r.commonDir, r.home, r.start = p.CommonDir, p.Home(), p.Git.Dir
}

func (r *repository) open() error {
	if r.home != "" {
		return nil
	}
	p, err := project.Open(r.start)
	if failure, ok := errors.AsType[*result.Error](err); ok && failure.Slug == result.NoRepository {
		return result.Errorf(noProject, "the server was not started in a repository").
			Hint("Give the absolute path of a checkout.", "")
	} else if err == nil {
		r.adopt(p)
	}
	return err
}

// follow notes a new task.
func (r *repository) follow(task string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.task = task
}

// place is where a call runs.
type place struct {
	dir string
	// foreign is true in another repository than the served one.
	foreign bool
	// gone is the checkout that the call would have run in, if it were still there.
	gone string
}

// started is the task that this server last made, or empty.
func (r *repository) started() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.task
}

// find is for a call that, without a path, means the served checkout.
func (r *repository) find(path string) (place, error) { return r.findPreferring(path, "") }

// findPreferring is for one that means the task, for as long as that exists.
func (r *repository) findPreferring(path, task string) (found place, _ error) {
	r.mu.Lock()
	openErr := r.open()
	if path == "" {
		path, found.gone = r.defaultCheckout(task)
	}
	commonDir, home, start := r.commonDir, r.home, r.start
	r.mu.Unlock()

	if !filepath.IsAbs(path) {
		if openErr != nil {
			return found, openErr
		}
		// Not filepath.Join, which would apply ".." before following links.
		path = home + "/" + path
	}
	info, err := os.Stat(path)
	if err != nil {
		return found, outside(path, errors.Unwrap(err))
	}
	if found.dir = project.Resolve(path); !info.IsDir() {
		found.dir = filepath.Dir(found.dir)
	}
	if openErr == nil && (found.dir == home || found.dir == start && isCheckout(start)) {
		return found, nil
	}
	theirs, err := git.Line(git.Client{Dir: found.dir}.Read("rev-parse", "--path-format=absolute", "--git-common-dir"))
	if err != nil {
		return found, outside(path, err)
	}
	found.foreign = openErr == nil && theirs != commonDir
	return found, nil
}

// defaultCheckout is the checkout of a call that names none.
func (r *repository) defaultCheckout(task string) (path, gone string) {
	if task != "" && isCheckout(task) {
		return task, ""
	}
	if r.home != "" && r.start != r.home && !isCheckout(r.start) {
		return r.home, cmp.Or(task, r.start)
	}
	return r.start, task
}

// isCheckout asks for more than the folder, which a dev server may make again after its removal.
func isCheckout(root string) bool {
	_, err := os.Lstat(filepath.Join(root, ".git"))
	return err == nil
}

func outside(path string, cause error) error {
	if errors.Is(cause, git.ErrNotInstalled) {
		return result.Errorf(result.PreconditionFailed, "%v", cause).
			Hint("Put git on the PATH that the server is started with.", "")
	}
	return result.Errorf(noProject, "%s: %v", path, cause).Hint("Give the absolute path of a checkout.", "")
}

func inAnotherRepository(slug result.Slug, dir string) error {
	return result.Errorf(slug, "%s is in another repository", dir).
		Hint("Give a path in a checkout of the served one.", "")
}
