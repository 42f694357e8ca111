package logbook

import (
	"slices"
	"strings"
	"time"
)

// Recent is the end of the active logbook. The zero value is an empty one.
type Recent struct {
	// Entries are oldest first.
	Entries  []*Entry
	stateDir string
}

// Activity is what the logbook knows of one branch. Previews count for nothing in it.
type Activity struct {
	// At is when a run last began or ended, or the branch was started. It is zero if none did.
	At time.Time
	// LastAction is the newest run that ended.
	LastAction *Entry
	// Running and Interrupted are begin events that have no end. A later action
	// on the branch puts an interruption out of mind.
	Running, Interrupted *Entry
}

// Activity sums up a branch, since it was last started.
func (r Recent) Activity(branch string, now time.Time) (activity Activity) {
	var open []*Entry
	for _, entry := range r.Entries {
		switch {
		case entry.DryRun || branch == "":
		case entry.Verb == "start" && entry.Outcome == OK && entry.Target == branch:
			activity, open = Activity{At: entry.At}, nil
		case entry.Task() != branch:
		case entry.Kind == "begin":
			activity.At, open = entry.At, append(open, entry)
		case entry.Kind == "verb":
			activity.At, activity.LastAction = entry.At, entry
		}
	}
	open = slices.DeleteFunc(open, func(begin *Entry) bool { return r.find("verb", begin.Invocation) != nil })
	for _, begin := range open {
		// A run that another started is part of that one.
		partOf := func(other *Entry) bool { return other != nil && other.Invocation == begin.Driver.SpawnedBy }
		switch r.Fate(begin, now) {
		case Running:
			if !partOf(activity.Running) {
				activity.Running = begin
			}
		case Interrupted:
			if !partOf(activity.Interrupted) {
				activity.Interrupted = begin
			}
		}
	}
	onBranch := func(run *Entry) bool { return run.Branch == branch || run.Task() == branch }
	if cut := activity.Interrupted; cut != nil && r.followedUp(cut, onBranch) {
		activity.Interrupted = nil
	}
	return activity
}

// Fate says what became of a run that has no end on record. One that left no
// trace of its process is taken to be Running for as long as that is plausible.
func (r Recent) Fate(begin *Entry, now time.Time) Liveness {
	if liveness := LivenessOf(r.stateDir, begin.Invocation); liveness != Untraced {
		return liveness
	}
	overdue := now.Sub(begin.At) > 24*time.Hour
	if typical, known := r.Typical(begin.Verb, begin.Epoch); known {
		overdue = now.Sub(begin.At) > time.Hour && now.Sub(begin.At)/10 > typical
	}
	neededItsLock := func(run *Entry) bool {
		both := func(lock string) bool { return strings.Contains(run.lock, lock) && strings.Contains(begin.lock, lock) }
		return both("common") || both("checkout") && run.Branch == begin.Branch
	}
	if overdue || r.followedUp(begin, neededItsLock) {
		return Untraced
	}
	return Running
}

// followedUp reports whether a matching run that began later, and not as a part
// of this one, has ended unrefused.
func (r Recent) followedUp(begin *Entry, matches func(run *Entry) bool) bool {
	return slices.ContainsFunc(r.Entries, func(run *Entry) bool {
		later := run.Kind == "verb" && run.At.Add(-run.Duration).After(begin.At)
		return later && run.Outcome != Refused && !run.DryRun && matches(run) && !r.descends(run, begin)
	})
}

func (r Recent) descends(run, ancestor *Entry) bool {
	// The bound is for lines that name each other as parents.
	for depth := 0; run != nil && depth < 8; depth++ {
		if run.Driver.SpawnedBy == ancestor.Invocation {
			return true
		}
		run = r.find("begin", run.Driver.SpawnedBy)
	}
	return false
}

func (r Recent) find(kind, invocation string) *Entry {
	for _, entry := range r.Entries {
		if entry.Invocation == invocation && entry.Kind == kind {
			return entry
		}
	}
	return nil
}

// Typical is the median time that a verb takes, on any branch and without waits
// for a test slot. Runs under epoch are preferred; with "", the newest run's is.
func (r Recent) Typical(verb, epoch string) (typical time.Duration, known bool) {
	return r.median(epoch, func(run *Entry) (time.Duration, bool) {
		// A refusal or a reused Proof takes no time, and says nothing of a run that is under way.
		return run.Execution(), run.Verb == verb && run.Outcome != Refused && run.GateRan != No
	})
}

// TypicalJob is the median time in which a job of the gate passes.
func (r Recent) TypicalJob(label string) (typical time.Duration, known bool) {
	return r.median("", func(run *Entry) (time.Duration, bool) {
		for _, step := range run.Steps {
			if step.Label == label && step.Outcome == OK {
				return time.Duration(step.DurationS * float64(time.Second)), true
			}
		}
		return 0, false
	})
}

func (r Recent) median(epoch string, sample func(run *Entry) (time.Duration, bool)) (time.Duration, bool) {
	var all, sameEpoch []time.Duration
	for _, run := range slices.Backward(r.Entries) {
		if took, counts := sample(run); counts && run.Kind == "verb" && !run.DryRun {
			if all = append(all, took); epoch == "" {
				epoch = run.Epoch
			}
			if run.Epoch == epoch {
				sameEpoch = append(sameEpoch, took)
			}
		}
	}
	if len(sameEpoch) > 0 {
		all = sameEpoch
	}
	return Median(all).Round(time.Millisecond), len(all) > 0
}
