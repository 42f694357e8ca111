package inventory

import (
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/lib/scope"
)

var (
	cacheFolders = strings.Fields(`node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox
		.next .nuxt .svelte-kit .turbo .parcel-cache .gradle .dart_tool .zig-cache`)
	cacheFiles = []string{".DS_Store", ".eslintcache", "*.pyc", "*.tsbuildinfo"}
)

// cacheRules tell a checkout's caches from its other ignored paths.
type cacheRules struct {
	declared []string
	// sourceFolders hold files that are not ignored, and so are no caches, whatever they are called.
	sourceFolders files.Set
	// inCache remembers the answer for each folder, so that none is judged twice.
	inCache map[string]bool
}

func newCacheRules(declared []string) cacheRules {
	return cacheRules{declared: declared, sourceFolders: files.Set{}, inCache: map[string]bool{".": false}}
}

// isCache reports whether an ignored path below root can be rebuilt, and so deleted.
// When in doubt it says no: build folders such as dist count only if the project declares them.
func (c cacheRules) isCache(root, path string) bool {
	if files.IsFolder(filepath.Join(root, path)) {
		return c.liesInCache(root, path)
	}
	// Tools that ignore their folder from the inside make git list the files in it one by one.
	return scope.MatchAny(cacheFiles, filepath.Base(path)) || scope.MatchAny(c.declared, path) ||
		c.liesInCache(root, filepath.Dir(path))
}

func (c cacheRules) liesInCache(root, folder string) bool {
	answer, known := c.inCache[folder]
	if !known {
		has := func(name string) bool { return files.Exists(filepath.Join(root, folder, name)) }
		answer = c.liesInCache(root, filepath.Dir(folder)) || c.isCacheFolder(root, folder, has)
		c.inCache[folder] = answer
	}
	return answer
}

// isCacheFolder judges a folder by itself, whatever lies above it. has tells whether it holds a name.
// It knows the Cache Directory Tagging Specification, and Python's virtual environments.
func (c cacheRules) isCacheFolder(root, folder string, has func(name string) bool) bool {
	switch name := filepath.Base(folder); {
	case scope.MatchAny(c.declared, folder) || scope.MatchAny(c.declared, folder+"/"):
		return true
	case c.sourceFolders[folder]:
		return false
	case slices.Contains(cacheFolders, name), (name == ".venv" || name == "venv") && has("pyvenv.cfg"):
		return true
	case has("CACHEDIR.TAG"):
		tag, _ := files.ReadIfThere(filepath.Join(root, folder, "CACHEDIR.TAG"))
		return strings.HasPrefix(tag, "Signature: 8a477f597d28d172789f06886806bc55")
	}
	return false
}

// IsCache reports whether an ignored path below root looks like a cache. Unlike an inventory, it does not ask git.
func IsCache(root, path string, declared []string) bool {
	return newCacheRules(declared).isCache(root, path)
}
