package git

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// InTheWay lists the untracked things in the checkout at root that making the changes
// would replace. Git spares neither an ignored file nor the inside of a submodule.
func InTheWay(root string, changes []TreeChange) (paths []string) {
	tracked, folded := map[string]bool{}, map[string]string{}
	for _, change := range changes {
		if change.Old.IsFile() {
			tracked[change.Path], folded[strings.ToLower(change.Path)] = true, change.Path
		}
	}
	for _, change := range changes {
		if change.New.Mode == Absent {
			continue
		}
		part, info := firstNonFolder(root, change.Path)
		switch {
		case info == nil || tracked[part] && !info.IsDir():
		case !info.IsDir():
			// Where case does not count, a file that is renamed by case is found under its new name.
			twin, err := os.Lstat(filepath.Join(root, folded[strings.ToLower(part)]))
			if err != nil || !os.SameFile(info, twin) {
				paths = append(paths, part)
			}
		case change.New.IsFile() && holdsOthers(root, part, tracked):
			paths = append(paths, part)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// firstNonFolder walks down to name and follows no link. It returns nil if a part is missing.
func firstNonFolder(root, name string) (reached string, info fs.FileInfo) {
	for part := range strings.SplitSeq(name, "/") {
		reached = path.Join(reached, part)
		if info, _ = os.Lstat(filepath.Join(root, reached)); info == nil || !info.IsDir() {
			break
		}
	}
	return reached, info
}

func holdsOthers(root, folder string, tracked map[string]bool) (found bool) {
	_ = fs.WalkDir(os.DirFS(root), folder, func(name string, entry fs.DirEntry, err error) error {
		if found = err != nil || !entry.IsDir() && !tracked[name]; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
