package diff

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/project"
)

// locate chooses where git runs, so that the paths mean in the task what they mean where the user stands.
func (r Request) locate(p *project.Project) (git.Client, []string) {
	root := r.Subject.Checkout.Path
	if root == "" {
		root = p.Here.Path
	}
	if root == "" {
		return p.Repo(), r.Paths
	}
	dir, prefix := filepath.Join(root, r.Prefix), ""
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || len(r.Paths) == 0 {
		dir, prefix = root, r.Prefix
	}
	var paths []string
	for _, typed := range r.Paths {
		switch {
		case filepath.IsAbs(typed):
			resolved := project.Resolve(typed)
			if !project.Within(root, resolved) && p.Here.Path != "" && project.Within(p.Here.Path, resolved) {
				typed = filepath.Join(root, strings.TrimPrefix(resolved, p.Here.Path))
			}
		case prefix != "" && !strings.HasPrefix(typed, ":"):
			typed = path.Join(prefix, typed)
		}
		paths = append(paths, typed)
	}
	return git.Client{Dir: dir}, paths
}
