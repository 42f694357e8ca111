package adoption

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

const maxFileSize = 1 << 20

// Versions compares this release with the one that last refreshed the project.
type Versions struct {
	Running string `json:"running"`
	Adopted string `json:"adopted,omitempty"`
	// Comparison says whether the running one is "older", "same" or "newer", or is "unknown".
	Comparison string `json:"comparison,omitempty"`
}

// VersionsOf makes no claim about a project that records no version.
func VersionsOf(c *config.Config) Versions {
	v := Versions{Running: verb.Version, Adopted: c.Meta.ManagedVersion}
	if adopted := "v" + strings.TrimPrefix(v.Adopted, "v"); semver.IsValid(adopted) {
		v.Comparison = []string{"older", "same", "newer"}[1+semver.Compare("v"+v.Running, adopted)]
	} else if v.Adopted != "" {
		v.Comparison = "unknown"
	}
	return v
}

// Outdated reports that this release cannot judge what a later one wrote.
func (v Versions) Outdated() bool { return v.Comparison == "older" }

// Edit is a change to one file of a checkout.
type Edit struct {
	// Path is relative to the checkout, with links followed.
	Path     string
	Old, New string
	Creates  bool
}

// Open begins an Edit of a file at the root of a checkout. If the file is not
// ours to write, the error's slug is PreconditionFailed.
func Open(root, name string) (Edit, error) {
	path := filepath.Join(root, name)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Edit{Path: name, Creates: true}, nil
	}
	edit := Edit{Path: name}
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		target, broken := filepath.EvalSymlinks(path)
		edit.Path = strings.TrimPrefix(target, root+"/")
		if broken != nil || !project.Within(root, target) || slices.Contains(strings.Split(edit.Path, "/"), ".git") {
			return edit, result.Errorf(result.PreconditionFailed,
				"%s is a link that leads to no file of this checkout", name).
				Hint("Make it a file, or a link to one in the checkout. See where it leads.",
					text.Command("ls", "-l", path))
		}
		info, err = os.Stat(path)
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize) {
		return edit, result.Errorf(result.ReadFailed, "%s is not a regular file of at most 1 MiB", name).
			Hint("Move it away, or shorten it. See what it is.", text.Command("ls", "-ld", path))
	}
	content, err := os.ReadFile(path)
	edit.Old, edit.New = string(content), string(content)
	return edit, err
}

// IsManaged reports whether the project has ever asked for our block.
func IsManaged(root string, c *config.Config) bool {
	if c.Meta.ManagedVersion != "" {
		return ownsConfig(root, c)
	}
	agents, _ := Open(root, AgentsFile)
	return len(findMarkers(agents.Old, BeginMarker))+len(findMarkers(agents.Old, EndMarker)) > 0
}

// ownsConfig is false for a worktree that borrows the main checkout's.
func ownsConfig(root string, c *config.Config) bool {
	return c.Path == filepath.Join(root, config.FileName)
}

// Refresh is what `git discern refresh` would do in a checkout. AGENTS.md comes first.
type Refresh []Edit

// Paths names the files that would change.
func (r Refresh) Paths() []string {
	paths := []string{}
	for _, edit := range r {
		paths = append(paths, edit.Path)
	}
	return paths
}

// PlanRefresh reads the checkout at root, which c configures.
func PlanRefresh(root string, c *config.Config) (Refresh, error) {
	versions := VersionsOf(c)
	agents, err := Open(root, AgentsFile)
	switch {
	case versions.Outdated():
		return nil, result.Errorf(result.PreconditionFailed,
			"git discern %s last refreshed this project, and this is the older %s", versions.Adopted, versions.Running).
			Hint("Upgrade git discern, or take managed_version out of [meta] to go back to this release's text.", "")
	case versions.Comparison == "unknown":
		return nil, result.Errorf(result.InvalidConfig, "meta.managed_version is %q, which is no version",
			versions.Adopted).
			Hint("Take that key out of discern.toml.", text.Command("grep", "-n", "managed_version", c.Path))
	case err != nil:
		return nil, err
	}
	if agents.New, err = WithBlock(agents.Old); err != nil {
		return nil, result.Errorf(result.InvalidValue, "cannot edit %s: %v", agents.Path, err).
			Hint("Save it as UTF-8, with one pair of markers or none. Nothing but our text belongs between them.", "")
	}
	// A release that brings no new text is no reason to touch the project.
	if agents.New == agents.Old {
		return nil, nil
	}
	if !ownsConfig(root, c) || versions.Comparison == "same" {
		return Refresh{agents}, nil
	}
	settings, err := Open(root, config.FileName)
	if err == nil {
		settings.New, err = WithVersion(settings.Old)
	}
	return Refresh{agents, settings}, err
}

// WithVersion returns the content of a discern.toml with this release recorded in it.
func WithVersion(content string) (string, error) {
	return config.Set(content, strconv.Quote(verb.Version), "meta", "managed_version")
}
