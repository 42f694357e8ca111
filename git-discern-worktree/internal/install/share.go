package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"git-discern/lib/git"
	"git-discern/lib/installed"
	"git-discern/lib/project"
	"git-discern/lib/text"
)

// runAndShare runs the command in a checkout that has no outputs, and offers them to the store.
// held is the key's lock, which is either not taken or exclusive.
func (s Store) runAndShare(ctx context.Context, j Job, key string, held *flock.Flock, reason string) (Outcome, error) {
	before, err := j.uncommitted()
	if err != nil {
		return Outcome{}, err
	}
	after, err := j.runAndStamp(ctx)
	if err != nil {
		return Outcome{}, err
	}
	e := entry{Version: entryFormat.Version(), Name: j.Install.Name, Outputs: after.Outputs, key: key}
	e.Bytes, err = s.measure(ctx, j, key, before, after)
	if why, isTied := errors.AsType[unshareable](err); isTied || err == nil {
		if isTied {
			e.Unshareable, e.Outputs, e.Bytes = string(why), nil, 0
		}
		err = errors.Join(err, s.put(ctx, e, j.Checkout.Path, held))
	}
	// The checkout is ready whatever becomes of the store.
	if err != nil {
		return j.ran(reason + notShared + err.Error()), context.Cause(ctx)
	}
	held.Close()
	_ = s.trim()
	outcome := j.ran(reason + "; they are stored now")
	outcome.Stored = true
	return outcome, nil
}

// measure gives the outputs' size. Its error is an unshareable if a copy would not do what the command did.
func (s Store) measure(
	ctx context.Context, j Job, key string, before map[string]time.Time, after installed.State,
) (int64, error) {
	switch {
	case after.Key != key:
		return 0, unshareable("the command changed its own inputs")
	case len(after.Outputs) == 0:
		return 0, unshareable("the command made none of its outputs")
	}
	if reason, err := j.reasonNotIgnored(after.Outputs); err != nil {
		return 0, err
	} else if reason != "" {
		return 0, unshareable(reason)
	}
	size, err := inspect(ctx, j.Checkout.Path, after.Outputs, j.OwnValues)
	if err != nil {
		return 0, err
	}
	if size > s.limit {
		return 0, unshareable(fmt.Sprintf("%s is over the store's limit of %s", text.Size(size), text.Size(s.limit)))
	}
	now, err := j.uncommitted()
	if others := writtenBeside(after.Outputs, before, now); len(others) > 0 {
		return 0, unshareable("the command also wrote " + text.List(others, 3) + ", which outputs does not list")
	}
	return size, err
}

// uncommitted has the time of each path that is ignored or changed. A folder that is ignored whole is one path.
func (j Job) uncommitted() (map[string]time.Time, error) {
	client := git.Client{Dir: j.Checkout.Path}
	ignored, err := client.Ignored()
	if err != nil {
		return nil, err
	}
	changes, err := client.Changes()
	times := map[string]time.Time{}
	for _, path := range append(ignored, git.Paths(changes)...) {
		if info, err := os.Lstat(filepath.Join(j.Checkout.Path, path)); err == nil {
			times[path] = info.ModTime()
		}
	}
	return times, err
}

// writtenBeside finds what a copy of the outputs would lack. A workspace's own node_modules is the usual case:
// without it, Node would silently load another version of a package from the root's.
func writtenBeside(outputs []string, before, now map[string]time.Time) (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(now)) {
		overlaps := func(output string) bool { return project.Within(output, path) || project.Within(path, output) }
		isLitter := slices.Contains([]string{"__pycache__", ".DS_Store"}, filepath.Base(path))
		if now[path].Equal(before[path]) || isLitter || slices.ContainsFunc(outputs, overlaps) {
			continue
		}
		// Git lists one by one the files of a folder that ignores itself, as .husky/_ does.
		folder := filepath.Dir(path)
		if _, ignoresItself := now[folder+"/.gitignore"]; ignoresItself {
			path = folder
		}
		paths = append(paths, path)
	}
	return slices.Compact(paths)
}
