package git

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Ignored lists the ignored paths of a checkout. A folder that is ignored whole
// is one path, without a slash at its end.
func (c Client) Ignored() (paths []string, _ error) {
	output, err := c.Read("status", "--porcelain=v2", "-z", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all", "--no-renames")
	for _, record := range Records(output) {
		if name, ok := strings.CutPrefix(record, "! "); ok {
			paths = append(paths, strings.TrimSuffix(name, "/"))
		}
	}
	return paths, err
}

// Obstructed lists those local paths of the checkout at root that writing the
// incoming files would replace.
func Obstructed(root string, local, incoming []string) (paths []string) {
	isLocal, isIncoming := map[string]bool{}, map[string]bool{}
	for _, name := range local {
		isLocal[name] = true
	}
	for _, file := range incoming {
		isIncoming[file] = true
		// The deepest part of the path that exists is what would have to give way.
		part := file
		info, err := os.Lstat(filepath.Join(root, part))
		for ; err != nil && part != "."; info, err = os.Lstat(filepath.Join(root, part)) {
			part = path.Dir(part)
		}
		if err == nil && (part == file || !info.IsDir()) && Below(part, isLocal) {
			paths = append(paths, part)
		}
	}
	for _, name := range local {
		// A file is to take the place of a folder above this one.
		if Below(path.Dir(name), isIncoming) {
			paths = append(paths, name)
		}
	}
	return paths
}

// Below reports whether name, or a folder above it, is in the set.
func Below(name string, set map[string]bool) bool {
	for ; name != "."; name = path.Dir(name) {
		if set[name] {
			return true
		}
	}
	return false
}
