// Package install runs a project's installs once per repository: a checkout keeps the
// outputs that it has, or gets a copy from the store, and only otherwise runs the command.
package install

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/text"
)

// Job is one install in one checkout.
type Job struct {
	config.Install
	// Command is Run with its tokens replaced.
	Command  string
	Checkout project.Checkout
	// Trusted lets the outputs into the store, from which they reach every other task.
	Trusted bool
	// MustRun is for a probe, which is to show that the command itself works.
	MustRun bool
}

// Way is how a checkout came by its outputs.
type Way string

// The ways. Cloned is a copy by reflink, which takes no room.
const (
	Kept   Way = "kept"
	Cloned Way = "cloned"
	Copied Way = "copied"
	Ran    Way = "ran"
)

// Outcome is what became of a Job.
type Outcome struct {
	Name   string `json:"name"`
	Way    Way    `json:"way"`
	Reason string `json:"reason"`
	// Stored is true if this run put its outputs into the store.
	Stored bool `json:"stored"`
}

func (o Outcome) String() string { return fmt.Sprintf("%s, since %s", o.Way, o.Reason) }

const stampFormat = record.Format[stamp](1)

// stamp says which outputs a checkout has from us. Its key is empty while they are incomplete.
type stamp struct {
	Version int      `json:"version"`
	Key     string   `json:"key"`
	Outputs []string `json:"outputs,omitempty"`
}

func (j Job) stampPath() string {
	return filepath.Join(j.Checkout.StateDir(), "installs", j.Name+".json")
}

func (j Job) stamp(key string) error {
	return stampFormat.Write(j.stampPath(), stamp{stampFormat.Version(), key, Outputs(j.Checkout.Path, j.Install)})
}

// plan is what can be decided without the store.
type plan struct {
	key string
	// present are the outputs that the checkout has now.
	present []string
	current bool
	// inPlace, if set, is the reason to leave those alone, and to run the command over them.
	inPlace string
}

func (s Store) plan(j Job) (p plan, err error) {
	if p.key, err = j.key(); err != nil {
		return p, err
	}
	p.present = Outputs(j.Checkout.Path, j.Install)
	// Without a readable stamp, the outputs are not known to be ours.
	last, _ := stampFormat.Read(j.stampPath())
	switch {
	case p.key == "":
		p.inPlace = "none of its inputs exists"
	case last != nil && last.Key == p.key && len(git.Shared(last.Outputs, p.present)) == len(last.Outputs) && !j.MustRun:
		p.current = true
	case s.Limit == 0:
		p.inPlace = "the store is turned off"
	case len(p.present) == 0:
	case last == nil || j.Checkout.Main:
		p.inPlace = p.present[0] + " was there already, and may have been edited"
	default:
		p.inPlace, err = j.reasonToKeep(p.present)
	}
	return p, err
}

// reasonToKeep is empty if the outputs may be deleted, to be replaced by fresh ones.
func (j Job) reasonToKeep(outputs []string) (string, error) {
	if i := slices.IndexFunc(outputs, j.isVirtualenv); i >= 0 {
		return virtualenvReason(outputs[i]), nil
	}
	sources, err := j.unignored(outputs...)
	if len(sources) > 0 {
		return "git does not ignore " + text.List(sources, 1), nil
	}
	return "", err
}

func (j Job) isVirtualenv(output string) bool {
	return isFile(filepath.Join(j.Checkout.Path, output, "pyvenv.cfg"))
}

const (
	unchanged = "its inputs have not changed"
	inStore   = "the store has the outputs for these inputs"
	notStored = "the store had nothing for these inputs"
)

// Foresee says what Install would do, and changes nothing.
func (s Store) Foresee(j Job) (Outcome, error) {
	p, err := s.plan(j)
	found := s.find(p.key)
	switch {
	case p.current:
		return Outcome{Name: j.Name, Way: Kept, Reason: unchanged}, nil
	case p.inPlace != "":
		return Outcome{Name: j.Name, Way: Ran, Reason: p.inPlace}, err
	case found != nil && found.Unshareable == "" && !j.MustRun:
		return Outcome{Name: j.Name, Way: Copied, Reason: inStore}, err
	}
	return Outcome{Name: j.Name, Way: Ran, Reason: notStored}, err
}

// Install gives the checkout its outputs. The caller keeps other runs off that checkout.
// The function run runs the command, and progress hears of a wait.
func (s Store) Install(ctx context.Context, j Job, run func() error, progress func(string)) (Outcome, error) {
	p, err := s.plan(j)
	switch {
	case err != nil:
		return Outcome{}, err
	case p.current:
		s.touch(p.key)
		return Outcome{Name: j.Name, Way: Kept, Reason: unchanged}, nil
	case p.inPlace != "":
		return j.runUnshared(run, p.inPlace)
	}
	if err := j.clear(); err != nil {
		return Outcome{}, err
	}
	found, held, err := s.claim(ctx, p.key, func() { progress("waiting for another task's install of " + j.Name) })
	if err != nil {
		return Outcome{}, err
	}
	defer held.Close()
	var reason string
	switch {
	case found == nil && j.Trusted:
		return s.runAndStore(ctx, j, p.key, run)
	case found == nil:
		reason = notStored + "; the outputs of an untrusted branch are not stored"
	case j.MustRun:
		reason = "a probe must show that the command works"
	case found.Unshareable != "":
		s.touch(p.key)
		reason = found.Unshareable
	default:
		outcome, err := s.restore(ctx, j, found)
		if err == nil || ctx.Err() != nil {
			return outcome, err
		}
		if err := j.clear(); err != nil {
			return Outcome{}, err
		}
		reason = "the copy from the store failed: " + err.Error()
	}
	// Nobody gains by waiting for this run.
	held.Close()
	return j.runUnshared(run, reason)
}

// clear deletes outputs that are out of date, so that no edit to them can reach the store.
func (j Job) clear() error {
	if err := j.stamp(""); err != nil {
		return err
	}
	for _, output := range Outputs(j.Checkout.Path, j.Install) {
		if err := os.RemoveAll(filepath.Join(j.Checkout.Path, output)); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) restore(ctx context.Context, j Job, found *entry) (Outcome, error) {
	s.touch(found.key)
	reflinked, err := s.copyOut(ctx, found, j.Checkout.Path)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Name: j.Name, Way: Copied, Reason: inStore}
	if reflinked {
		outcome.Way = Cloned
	}
	return outcome, j.stamp(found.key)
}

// runAndStamp returns the key as it is afterwards, since some commands rewrite their lockfile.
func (j Job) runAndStamp(run func() error) (key string, err error) {
	if err := j.stamp(""); err != nil {
		return "", err
	}
	if err := run(); err != nil {
		return "", err
	}
	if key, err = j.key(); err != nil {
		return "", err
	}
	return key, j.stamp(key)
}

func (j Job) runUnshared(run func() error, reason string) (Outcome, error) {
	_, err := j.runAndStamp(run)
	return Outcome{Name: j.Name, Way: Ran, Reason: reason}, err
}

func (s Store) runAndStore(ctx context.Context, j Job, key string, run func() error) (Outcome, error) {
	keyAfter, err := j.runAndStamp(run)
	if err != nil {
		return Outcome{}, err
	}
	// The checkout is ready whatever becomes of the store.
	if err := s.offer(ctx, j, key, keyAfter); err != nil {
		reason := notStored + "; its outputs are not shared: " + err.Error()
		return Outcome{Name: j.Name, Way: Ran, Reason: reason}, context.Cause(ctx)
	}
	_ = s.Trim()
	return Outcome{Name: j.Name, Way: Ran, Reason: notStored + "; it has them now", Stored: true}, nil
}

func (s Store) offer(ctx context.Context, j Job, key, keyAfter string) error {
	outputs := Outputs(j.Checkout.Path, j.Install)
	switch {
	case keyAfter != key:
		return unshareable("the command changed its own inputs")
	case len(outputs) == 0:
		return unshareable("the command made none of them")
	}
	sources, err := j.unignored(outputs...)
	if err != nil {
		return err
	}
	if len(sources) > 0 {
		return unshareable("git does not ignore " + text.List(sources, 1))
	}
	return s.put(ctx, key, j.Name, j.Checkout.Path, outputs)
}
