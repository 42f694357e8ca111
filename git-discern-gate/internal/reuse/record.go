package reuse

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"git-discern/git-discern-gate/internal/checkout"
	"git-discern/git-discern-gate/internal/plan"
	"git-discern/git-discern-gate/internal/runner"
	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/installed"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// stamp changes whenever a file is written, even with what it held before.
type stamp struct{ modified, size int64 }

// Watch notes how the inputs stand. Call it before the builds and again before the checks. An edit that is
// undone during the run leaves the checkout clean, but the pass would be for content that no key names.
func (d *Decision) Watch() {
	stamps := map[string]stamp{}
	for _, c := range d.Checks {
		if c.key == nil || c.Job.Reused != nil {
			continue
		}
		for f := range c.key.inputs.files() {
			if _, seen := stamps[f.path]; seen || f.Mode == git.Gitlink {
				continue
			}
			if info, err := os.Lstat(filepath.Join(d.state.Here.Path, f.path)); err == nil {
				stamps[f.path] = stamp{info.ModTime().UnixNano(), info.Size()}
			}
		}
	}
	d.stamps = append(d.stamps, stamps)
}

// writtenInput names an input that was written while the check's group ran. For fixers that is their job.
func (d *Decision) writtenInput(c *Check) string {
	if c.Job.Group() == plan.FixGroup {
		return ""
	}
	before, after := d.stamps[c.Job.Turn()-1], d.stamps[c.Job.Turn()]
	for f := range c.key.inputs.files() {
		if before[f.path] != after[f.path] {
			return f.path
		}
	}
	return ""
}

// KeepUsed keeps the passes that were reused from being the next to leave the store.
func (d *Decision) KeepUsed() {
	for _, c := range d.Checks {
		if c.Job.Reused != nil {
			d.store.touch(c.Job.Label, c.key.id())
		}
	}
}

// Hide records a failure of the labelled check, if a pass could have its key.
func (d *Decision) Hide(label string) error {
	for _, c := range d.Checks {
		if c.Job.Label == label && c.key != nil && !c.key.hasUncommitted {
			defer d.store.trim(mostRecords)
			return d.store.addFailure(label, c.key.id())
		}
	}
	return nil
}

// HideContradicted is for a run that failed because the checkout changed, as when a formatter rewrites
// a file and exits with 0. Any check that ran may be the cause, so none keeps an earlier pass.
func (d *Decision) HideContradicted(ran *runner.Result) error {
	var failures []error
	for i, c := range d.Checks {
		if c.key == nil || ran.Jobs[i].StartedAt.IsZero() {
			continue
		}
		if earlier, _ := d.store.find(c.Job.Label, c.key.id()); earlier != nil {
			failures = append(failures, d.Hide(c.Job.Label))
		}
	}
	return errors.Join(failures...)
}

// HideFailed is Hide for a run that made no Decision.
func HideFailed(ctx context.Context, s *checkout.State, labels []string, caller runner.Caller) error {
	if len(labels) == 0 || !checks.AnyHasInputs(s.Config) {
		return nil
	}
	// A key covers the builds and the fixers, which that run may have left out.
	everything := checks.Select(s.Config, scope.Everything(s.Config.Scopes), nil)
	whole := plan.Done(s.Config, everything, everything.Standards)
	d, err := Decide(ctx, s, whole, Options{Looking: true, Caller: caller})
	if err != nil {
		return err
	}
	var failures []error
	for _, label := range labels {
		failures = append(failures, d.Hide(label))
	}
	return errors.Join(failures...)
}

// Store records the passes of a run during which the checkout stayed whole and clean.
// The warnings say why a pass was left out.
func (d *Decision) Store(ctx context.Context, ran *runner.Result) (warnings []string, _ error) {
	var news []int
	for i, c := range d.Checks {
		if c.key != nil && c.Job.Reused == nil && ran.Jobs[i].State == result.StepOK {
			news = append(news, i)
		}
	}
	if len(news) == 0 {
		return nil, nil
	}
	if why, err := d.unfitToStore(); err != nil {
		return nil, err
	} else if why != "" {
		return []string{"no pass is kept for reuse: " + why}, nil
	}
	d.Watch()
	clear(d.keyer.machine.printed)
	var failures []error
	var doubted []*Check
	for _, i := range news {
		c, j := d.Checks[i], ran.Jobs[i]
		if doubt := d.doubt(ctx, c, d.Checks[:i], doubted); doubt != "" {
			doubted = append(doubted, c)
			warnings = append(warnings, "the pass of "+j.Label+" is not kept for reuse: "+doubt)
			continue
		}
		failures = append(failures, d.store.addPass(c.key.id(), pass{
			Label: j.Label, Commit: d.state.Here.Head, StartedAt: j.StartedAt.UTC(), DurationS: j.DurationS,
			Value: j.Value(), Parts: c.key.parts, Tools: c.tools,
		}))
	}
	d.store.trim(mostRecords)
	return warnings, errors.Join(failures...)
}

// unfitToStore says why no pass in this checkout may stand for one in another. It is empty if they may.
func (d *Decision) unfitToStore() (string, error) {
	s := d.state
	if untrusted, err := task.IsUntrusted(s.Project, s.Here); untrusted || err != nil {
		// Nobody is nudged to trust a branch that was started as someone else's.
		if metadata, unread := task.ReadMetadata(s.Here); unread != nil || metadata.Untrusted {
			return "this task is untrusted", err
		}
		return "this worktree is untrusted, since plain git made it. If its commits are yours: " +
			text.Command("git", "discern", "worktree", "setup", task.ID(s.Project, s.Here), "--trust"), err
	}
	// The gate takes the owner's word for these, but a key says that they were made from its lockfile.
	for _, install := range d.keyer.setup.Worktree.Installs {
		if state, err := installed.Inspect(s.Here, install); err != nil || !state.Current {
			return "install " + install.Name + " was not run here by git discern, " +
				"so its outputs may be those of another commit", err
		}
	}
	return "", nil
}

// doubt says why the check may have seen something else than its key names. It is empty if there is no doubt.
func (d *Decision) doubt(ctx context.Context, c *Check, earlier, doubted []*Check) string {
	if i := slices.IndexFunc(doubted, func(other *Check) bool { return c.Job.BuildsOn(other.Job) }); i >= 0 {
		return "it builds on " + doubted[i].Job.Label
	}
	if path := d.writtenInput(c); path != "" {
		return "its input " + path + " was written during the run"
	}
	now, err := d.keyer.keyOf(c.Job, earlier)
	if err != nil {
		return err.Error()
	}
	if !maps.Equal(now.parts, c.key.parts) {
		return differences(now.parts, c.key.parts)[0] + " changed during the run"
	}
	if tools, err := d.keyer.machine.versions(ctx, c.key.versions); err != nil || tools != c.tools {
		return "the output of version changed during the run"
	}
	return ""
}
