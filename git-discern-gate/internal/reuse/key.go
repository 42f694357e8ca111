package reuse

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"git-discern/git-discern-gate/internal/configdigest"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/lib/config"
	"git-discern/lib/git"
)

// keyFormat must change whenever a key comes to cover more, so that no older pass is taken for a newer one.
const keyFormat = 2

// parts has a digest of each thing that a key covers. The names are those by which a user is told what changed.
type parts map[string]string

const inputsPart, declarationPart = "its inputs", "its declaration"

// key says what a check depends on. Two runs with equal parts and equal versions have the same verdict.
type key struct {
	parts  parts
	inputs *inputs
	// versions are the `version` commands of the check and of those that it builds on. Their output
	// is kept apart from the parts, so that a command which only looks can find a pass without running them.
	versions []string
	// hasUncommitted is true if the key stands for any edit of some file, and so for no content in particular.
	hasUncommitted bool
}

func (k *key) id() string { return digest(keyFormat, k.parts) }

func digest(values ...any) string {
	// Only a number that is not finite could fail here, and the config refuses those.
	encoded, _ := json.Marshal(values)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}

// keyer makes the keys of one plan.
type keyer struct {
	tree    *Tree
	machine *machine
	// setup is the config by which the checkout was set up.
	setup *config.Config
}

// keyOf fails with the reason why the check has no key. earlier are the checks before it in the plan.
func (k keyer) keyOf(j plan.Job, earlier []*Check) (*key, error) {
	made := &key{inputs: newInputs(k.tree), parts: parts{
		declarationPart:        declarationOf(j),
		"the platform":         runtime.GOOS + "/" + runtime.GOARCH,
		"the worktree's setup": digest(configdigest.SetupSettings(k.setup)),
	}}
	if j.Version != "" {
		made.versions = []string{j.Version}
	}
	if err := made.addEarlier(j, earlier); err != nil {
		return nil, err
	}
	if err := k.addFiles(made, j); err != nil {
		return nil, err
	}
	// Tools differ in what they let pass under CI, and the gate itself sets it.
	for _, name := range append([]string{"CI"}, j.Environment...) {
		value, err := k.machine.variable(name)
		if err != nil {
			return nil, err
		}
		made.parts["$"+name] = value
	}
	return made, nil
}

// declarationOf covers every field of the job, so that none can be forgotten. A standard's
// limit is left out: a stored value is held against the limit in force.
func declarationOf(j plan.Job) string {
	if j.Standard != nil {
		measured := *j.Standard
		measured.Limit, measured.Margin = 0, 0
		j.Standard = &measured
	}
	j.Reused = nil
	return digest(j)
}

// addEarlier covers the checks whose outputs the job may use: by their keys, or if
// it does not need them by name and they have no inputs, by their declarations.
func (k *key) addEarlier(j plan.Job, earlier []*Check) error {
	for _, other := range earlier {
		label := other.Job.Label
		switch {
		case !j.BuildsOn(other.Job):
		case j.Needs == nil && len(other.Job.Inputs) == 0:
			k.parts[label] = declarationOf(other.Job)
		case other.key == nil:
			return errors.New("it builds on " + label + ", which cannot be reused")
		default:
			k.parts[label], k.versions = other.key.id(), append(k.versions, other.key.versions...)
			k.hasUncommitted = k.hasUncommitted || other.key.hasUncommitted
		}
	}
	slices.Sort(k.versions)
	k.versions = slices.Compact(k.versions)
	return nil
}

func (k keyer) addFiles(made *key, j plan.Job) error {
	in := made.inputs
	if idle, found := in.addPatterns(j.Inputs, j.Generated...); found {
		return &misdeclared{fmt.Sprintf("its input %q matches no tracked file", idle)}
	}
	in.addNamed(j.Command)
	if j.Standard != nil {
		in.addNamed(j.Standard.Extract)
	}
	// Many programs load the env files for themselves.
	for _, path := range k.setup.Worktree.EnvFiles {
		if i, isTracked := k.tree.find(path); isTracked {
			in.add(i)
		}
	}
	// A lockfile decides what is installed, and so what any check runs.
	for _, install := range k.setup.Worktree.Installs {
		in.addPatterns(install.Inputs)
	}
	if j.Standard != nil && j.Standard.Per != nil {
		if err := k.addCounted(in, j.Standard.Per.Pathspecs); err != nil {
			return err
		}
	}
	for _, path := range j.Toolchain {
		if !filepath.IsAbs(path) && in.addPath(path) {
			continue
		}
		content, err := k.machine.content(path)
		if err != nil {
			return err
		}
		if content == absent {
			return &misdeclared{fmt.Sprintf("its toolchain file %q does not exist", path)}
		}
		made.parts[path] = content
	}
	made.parts[inputsPart] = in.digest()
	for f := range in.files() {
		made.hasUncommitted = made.hasUncommitted || f.Entry == uncommitted
	}
	return k.addUntracked(made)
}

// addCounted adds the files by whose size a standard is divided. Only git knows what a pathspec selects.
func (k keyer) addCounted(in *inputs, pathspecs []string) error {
	if len(pathspecs) == 0 {
		return nil
	}
	root := k.machine.root
	if root == "" {
		return needsCheckout("what per counts")
	}
	listed, err := git.Client{Dir: root}.Read(
		append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, pathspecs...)...)
	for _, path := range git.Records(listed) {
		if i, found := k.tree.find(path); found {
			in.add(i)
		}
	}
	return err
}

// addUntracked covers what git's ids leave open: where links lead, and whether submodules are checked out.
func (k keyer) addUntracked(made *key) (err error) {
	for _, link := range made.inputs.outwardIfFolder {
		if err := k.machine.requireNoFolder(link); err != nil {
			return err
		}
	}
	for _, link := range made.inputs.outward {
		if made.parts[link], err = k.machine.content(link); err != nil {
			return err
		}
	}
	for _, i := range k.tree.indirect {
		if f := k.tree.files[i]; f.Mode == git.Gitlink && made.inputs.has[i] {
			lacking, err := k.machine.lackingSubmodules(f.path)
			if err != nil {
				return err
			}
			made.parts["the checkout of "+f.path] = digest(lacking)
		}
	}
	return nil
}

// misdeclared is a reason for having no key that the user can mend, and is therefore warned of.
type misdeclared struct{ reason string }

func (m *misdeclared) Error() string { return m.reason }
