package project

import (
	"crypto/sha256"
	"encoding/base64"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// foreignVirtualenvs lists the Python environments that env activates, and that serve another
// checkout. Poetry, Pipenv and conda keep theirs outside every checkout.
func (b boundary) foreignVirtualenvs(env []string) []string {
	var folders []string
	for _, variable := range env {
		switch name, value, _ := strings.Cut(variable, "="); name {
		case "VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT":
			if filepath.IsAbs(value) {
				folders = append(folders, Resolve(value))
			}
		case "PATH":
			for _, entry := range filepath.SplitList(value) {
				if folder := filepath.Dir(filepath.Clean(entry)); filepath.IsAbs(folder) && isVirtualenv(folder) {
					folders = append(folders, Resolve(folder))
				}
			}
		}
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool {
		return !slices.ContainsFunc(sourcesOf(folder), b.isForeign) && !b.isAnothersPoetryEnv(folder)
	})
}

func isVirtualenv(folder string) bool { return exists(filepath.Join(folder, "pyvenv.cfg")) }

// borrowedVirtualenv warns of a virtualenv in a usual place that is a link to another checkout's, or a copy of it.
func (b boundary) borrowedVirtualenv() string {
	for _, name := range []string{".venv", "venv"} {
		folder := filepath.Join(b.root, name)
		sources := VirtualenvSources(folder)
		if i := slices.IndexFunc(sources, b.isForeign); i >= 0 {
			return "the virtualenv " + folder + " runs the code in " + sources[i] +
				", which is another checkout's; remove it, and install afresh in this checkout"
		}
	}
	return ""
}

// VirtualenvSources lists the folders whose code a virtualenv runs. Any other folder has none.
func VirtualenvSources(folder string) []string {
	if !isVirtualenv(folder) {
		return nil
	}
	return sourcesOf(folder)
}

// sourcesOf lists the folders that a virtualenv's packages were installed from, and the project it was made for.
func sourcesOf(virtualenv string) (paths []string) {
	files := os.DirFS(virtualenv)
	const packages = "lib/*/site-packages/"
	patterns := []string{
		".project", packages + "*.pth", packages + "*.egg-link", packages + "*.dist-info/direct_url.json",
	}
	for _, pattern := range patterns {
		names, _ := fs.Glob(files, pattern)
		for _, name := range names {
			content, _ := fs.ReadFile(files, name)
			if filepath.Ext(name) != ".json" {
				paths = append(paths, strings.Split(strings.ReplaceAll(string(content), "\r", ""), "\n")...)
				continue
			}
			// Only an install from a folder has dir_info. A wheel that is kept in the repository is no checkout's code.
			origin := gjson.ParseBytes(content)
			if address, err := url.Parse(origin.Get("url").Str); err == nil && origin.Get("dir_info").Exists() {
				paths = append(paths, address.Path)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// isAnothersPoetryEnv goes by the name, NAME-HASH-pyVERSION, in which Poetry hashes the project's
// folder. That is the only sign when the project itself is not installed.
func (b boundary) isAnothersPoetryEnv(virtualenv string) bool {
	name := filepath.Base(virtualenv)
	if !strings.Contains(name, "-py") {
		return false
	}
	roots := append(slices.Collect(maps.Keys(b.project.gitDirsByPath())), filepath.Dir(b.project.CommonDir))
	return slices.ContainsFunc(roots, func(root string) bool {
		sum := sha256.Sum256([]byte(root))
		return strings.Contains(name, "-"+base64.URLEncoding.EncodeToString(sum[:6])+"-py") && b.isForeign(root)
	})
}
