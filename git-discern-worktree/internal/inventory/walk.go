package inventory

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"git-discern/git-discern-worktree/internal/files"
)

// Barriers are the paths that would stop a removal halfway. The worktree itself is ".".
type Barriers struct {
	// Mounts are mount points. What lies below one is not the worktree's to delete.
	Mounts []string
	// Foreign belong to another user, such as a container's root, and we cannot move or empty them.
	Foreign []string
	// Closed belong to this user, but their modes forbid reading them.
	Closed []string
}

// FindBarriers looks through a folder that is to be deleted whole.
func FindBarriers(root string) Barriers { return walkWhole(root).Barriers }

// RepositoriesAndMounts lists those in a cache, which are not ours to delete with it.
func RepositoriesAndMounts(root string) []string {
	v := walkWhole(root)
	return slices.Concat(v.Nested, v.Mounts)
}

// HoldsRepository reports a folder that is a checkout or a repository, or has one below it.
func HoldsRepository(root string) bool {
	v := walkWhole(root)
	return len(v.Nested) > 0 || files.Exists(filepath.Join(root, ".git")) || files.Exists(filepath.Join(root, "HEAD"))
}

// walkWhole takes all of a folder for a cache.
func walkWhole(root string) *Inventory {
	v := newInventory(nil)
	v.Caches = []string{"."}
	v.walk(root)
	return v
}

// walker finds what git does not: barriers, and the repositories and caches inside ignored folders.
// It opens each folder through the one above, since by its path each would cost as much as it is deep.
type walker struct {
	*Inventory
	root                       string
	ignored, caches, mountedAt files.Set
}

// zone is what a folder inherits from the one above it.
type zone struct {
	ignored, cache bool
	above          *unix.Stat_t
}

func (v *Inventory) walk(root string) {
	w := walker{v, root, files.SetOf(v.ignored), files.SetOf(v.Caches), mountsBelow(root)}
	w.visit(unix.AT_FDCWD, root, ".", zone{})
}

func (w walker) visit(parent int, name, path string, z zone) {
	var stat unix.Stat_t
	if unix.Fstatat(parent, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return
	}
	if w.mountedAt[path] || z.above != nil && z.above.Dev != stat.Dev {
		w.Mounts = append(w.Mounts, path)
		return
	}
	z = zone{z.ignored || w.ignored[path], z.cache || w.caches[path], &stat}
	fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		w.noteDenied(parent, name, path, err)
		return
	}
	folder := os.NewFile(uintptr(fd), w.root+"/"+path)
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	if err == nil && len(entries) > 0 {
		err = mayEmpty(fd, &stat)
	}
	if err != nil {
		w.noteDenied(parent, name, path, err)
		return
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if z.ignored && !z.cache && w.rules.isCacheFolder(w.root, path, has) {
		w.Caches, z.cache = append(w.Caches, path), true
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for _, entry := range entries {
		w.visitEntry(fd, path, entry, z)
	}
}

func (w walker) visitEntry(parent int, folder string, entry fs.DirEntry, z zone) {
	name := entry.Name()
	path := strings.TrimPrefix(folder+"/"+name, "./")
	switch {
	case name == ".git" && w.isRepository(folder, entry):
		w.Nested = append(w.Nested, folder)
	case entry.IsDir():
		w.visit(parent, name, path, z)
	case w.mountedAt[path]:
		w.Mounts = append(w.Mounts, path)
	case entry.Type().IsRegular() && !z.cache && !w.caches[path]:
		// To be saved it may have to be committed or copied.
		w.noteDenied(parent, name, path, unix.Faccessat(parent, name, unix.R_OK, 0))
	}
}

// isRepository tells the .git of another repository or worktree from our own, from a submodule's,
// and from the empty ones that some package managers leave as markers.
func (w walker) isRepository(folder string, dotGit fs.DirEntry) bool {
	if dotGit.IsDir() {
		return true
	}
	if folder == "." || slices.Contains(w.Populated, folder) {
		return false
	}
	info, err := os.Stat(filepath.Join(w.root, folder, ".git"))
	return err != nil || info.IsDir() || info.Size() > 0
}

func isOurs(stat *unix.Stat_t) bool { return int(stat.Uid) == os.Geteuid() }

func mayEmpty(folder int, stat *unix.Stat_t) error {
	switch {
	case isOurs(stat):
		// If it is read-only, we can change that.
		return unix.Faccessat(folder, ".", unix.X_OK, 0)
	case stat.Mode&unix.S_ISVTX != 0 && os.Geteuid() != 0:
		// In a sticky folder each user may delete only their own.
		return fs.ErrPermission
	}
	return unix.Faccessat(folder, ".", unix.W_OK|unix.X_OK, 0)
}

func (w walker) noteDenied(parent int, name, path string, err error) {
	var stat unix.Stat_t
	switch {
	case !errors.Is(err, fs.ErrPermission):
	case unix.Fstatat(parent, name, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil && isOurs(&stat):
		w.Closed = append(w.Closed, path)
	default:
		w.Foreign = append(w.Foreign, path)
	}
}

var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// mountsBelow asks Linux, where a bind mount can have the device number of the folder around it.
func mountsBelow(root string) files.Set {
	table, _ := os.ReadFile("/proc/self/mountinfo")
	return parseMounts(string(table), root)
}

func parseMounts(table, root string) files.Set {
	const mountPointField = 4
	mounts := files.Set{}
	for line := range strings.Lines(table) {
		fields := strings.Split(line, " ")
		if len(fields) <= mountPointField {
			continue
		}
		if below, inside := strings.CutPrefix(mountEscapes.Replace(fields[mountPointField])+"/", root+"/"); inside {
			mounts[filepath.Clean(below)] = true
		}
	}
	return mounts
}
