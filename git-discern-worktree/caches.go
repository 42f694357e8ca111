package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	sourceFolders map[string]bool
}

func (c *cacheRules) noteSource(file string) {
	if c.sourceFolders == nil {
		c.sourceFolders = map[string]bool{}
	}
	for folder := filepath.Dir(file); !c.sourceFolders[folder]; folder = filepath.Dir(folder) {
		c.sourceFolders[folder] = true
	}
}

// isCache reports whether an ignored path below root can be rebuilt, and so deleted.
// When in doubt it says no: build folders such as dist count only if the project declares them.
func (c *cacheRules) isCache(root, path string) bool {
	full := filepath.Join(root, path)
	info, err := os.Lstat(full)
	if err != nil {
		return false
	}
	parts := strings.Split(path, "/")
	name := parts[len(parts)-1]
	if !info.IsDir() {
		parts = parts[:len(parts)-1]
		if slices.ContainsFunc(cacheFiles, func(pattern string) bool { return scope.Match(pattern, name) }) {
			return true
		}
	}
	isDeclared := func(path string) bool {
		return slices.ContainsFunc(c.declared, func(pattern string) bool { return scope.Match(pattern, path) })
	}
	// Tools that ignore their folder from the inside make git list the files in it one by one.
	folder := ""
	for _, part := range parts {
		folder = filepath.Join(folder, part)
		if isDeclared(folder) || isDeclared(folder+"/") ||
			!c.sourceFolders[folder] && (slices.Contains(cacheFolders, part) || isMarkedAsCache(filepath.Join(root, folder))) {
			return true
		}
	}
	return isDeclared(path)
}

// isMarkedAsCache knows the Cache Directory Tagging Specification, and Python's virtual environments.
func isMarkedAsCache(folder string) bool {
	tag, _ := readIfThere(filepath.Join(folder, "CACHEDIR.TAG"))
	name := filepath.Base(folder)
	return strings.HasPrefix(tag, "Signature: 8a477f597d28d172789f06886806bc55") ||
		(name == ".venv" || name == "venv") && exists(filepath.Join(folder, "pyvenv.cfg"))
}

// dropInnerCaches deletes the caches that were saved along with an ignored folder around them.
func (c *cacheRules) dropInnerCaches(root, folder string) {
	_ = filepath.WalkDir(filepath.Join(root, folder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && c.isCache(root, path[len(root)+1:]) {
			_ = removeAll(path)
			return fs.SkipDir
		}
		return nil
	})
}
