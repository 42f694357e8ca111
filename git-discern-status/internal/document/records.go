package document

import (
	"time"

	"git-discern/git-discern-status/internal/advice"
	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/adoption"
	"git-discern/lib/landing"
	"git-discern/lib/proof"
	"git-discern/lib/task"
)

// landings is what the accept verb has recorded.
type landings struct {
	Queue               []landing.Entry     `json:"queue,omitempty"`
	QueueUnavailable    *failure            `json:"queue_unavailable,omitempty"`
	Batch               *landing.Batch      `json:"batch,omitempty"`
	InterruptedLanding  *interruptedLanding `json:"interrupted_landing,omitempty"`
	LandedProof         *landedProof        `json:"landed_proof,omitempty"`
	LandedException     *landedException    `json:"landed_exception,omitempty"`
	EmergencyValidation []validation        `json:"emergency_validation,omitempty"`
	RecentlyCompleted   []landing.Completed `json:"recent_completed_tasks,omitempty"`
}

type interruptedLanding struct {
	Effort string `json:"effort"`
	Phase  string `json:"phase"`
}

type landedProof struct {
	Commit   string        `json:"commit"`
	CommitAt time.Time     `json:"commit_at,omitzero"`
	Ref      string        `json:"ref"`
	Proof    proof.Summary `json:"proof"`
}

type landedException struct {
	Commit     string `json:"commit"`
	Ref        string `json:"ref"`
	LandingID  string `json:"landing_id"`
	Reason     string `json:"reason"`
	Exceptions int    `json:"exceptions"`
	Validation string `json:"validation"`
}

type validation struct {
	LandingID  string            `json:"landing_id"`
	Head       string            `json:"head"`
	Reason     string            `json:"reason"`
	Exceptions []landing.Skipped `json:"exceptions"`
	State      string            `json:"state"`
	ResolvedBy string            `json:"resolved_by,omitempty"`
	NextAction string            `json:"next_action,omitempty"`
}

func landingsOf(s *snapshot.Snapshot) landings {
	recorded, tip := s.Landings, s.Trunk.Local.ID
	found := landings{
		Queue: recorded.Queue, QueueUnavailable: failureOf(recorded.QueueErr), RecentlyCompleted: recorded.Completed,
		Batch: recorded.Batch,
	}
	if journal := recorded.Interrupted; journal != nil {
		found.InterruptedLanding = &interruptedLanding{journal.Effort, journal.Phase}
	}
	if note := recorded.TipNote; note != nil && note.Proof != nil {
		found.LandedProof = &landedProof{tip, note.CommitAt, note.Ref, note.Proof.Summary}
	}
	for _, e := range recorded.Emergencies {
		v := validation{
			LandingID: e.LandingID, Head: e.Head, Reason: e.Reason, Exceptions: e.Exceptions,
			State: "resolved", ResolvedBy: e.ResolvedBy,
		}
		if e.ResolvedBy == "" {
			v.State, v.NextAction = "outstanding", e.Remedy.Command
		}
		found.EmergencyValidation = append(found.EmergencyValidation, v)
		if e.Head == tip {
			found.LandedException = &landedException{
				tip, landing.NotesRef, e.LandingID, e.Reason, len(e.Exceptions), v.State,
			}
		}
	}
	return found
}

// leftovers is what the worktree verb has recorded of tasks that have no worktree.
type leftovers struct {
	ParkedTasks            []parkedTask      `json:"parked_tasks,omitempty"`
	ParkedTasksUnavailable *unavailable      `json:"parked_tasks_unavailable,omitempty"`
	ReappearedPaths        []task.Reappeared `json:"reappeared_worktree_paths,omitempty"`
	InterruptedStarts      []string          `json:"interrupted_starts,omitempty"`
	InterruptedRemovals    []string          `json:"interrupted_removals,omitempty"`
}

type parkedTask struct {
	ID          string       `json:"id"`
	Branch      string       `json:"branch"`
	Head        string       `json:"head"`
	ParkedAt    time.Time    `json:"parked_at"`
	Task        task.Summary `json:"task"`
	Uncommitted bool         `json:"uncommitted,omitempty"`
	classification
}

type unavailable struct {
	Reason      string `json:"reason"`
	NextCommand string `json:"next_command"`
}

func leftoversOf(s *snapshot.Snapshot, dir string) leftovers {
	recorded := s.Leftovers
	found := leftovers{
		ReappearedPaths:   recorded.Reappeared,
		InterruptedStarts: recorded.HalfStarted, InterruptedRemovals: recorded.HalfRemoved,
	}
	for _, p := range recorded.Parked {
		found.ParkedTasks = append(found.ParkedTasks, parkedTask{
			ID: p.ID, Branch: p.Branch, Head: p.Head, ParkedAt: p.ParkedAt, Task: p.Task.Summarize(p.ID, p.Branch, nil),
			Uncommitted:    p.Uncommitted,
			classification: classify(assess.Parked, advice.Resume(s, p), dir),
		})
	}
	if recorded.ParkedErr != nil {
		found.ParkedTasksUnavailable = &unavailable{recorded.ParkedErr.Error(), "git branch --list"}
	}
	return found
}

// adoptionState is how the project's own setup stands.
type adoptionState struct {
	SetupUnfinished *unfinishedSetup  `json:"setup_unfinished,omitempty"`
	SetupCompletion string            `json:"setup_completion,omitempty"`
	ManagedVersion  adoption.Versions `json:"managed_version"`
	ReleaseReminder string            `json:"release_reminder,omitempty"`

	ManagedCurrencyUnavailable bool     `json:"managed_currency_unavailable,omitempty"`
	PendingTrackedRefresh      []string `json:"pending_tracked_refresh,omitempty"`
	TrackedRefreshPlanErrors   []string `json:"tracked_refresh_plan_errors,omitempty"`
}

type unfinishedSetup struct {
	Phase       string `json:"phase"`
	Reason      string `json:"reason"`
	NextCommand string `json:"next_command"`
}

func adoptionOf(s *snapshot.Snapshot) adoptionState {
	observed := s.Adoption
	found := adoptionState{
		ManagedVersion: observed.Versions, ManagedCurrencyUnavailable: observed.Versions.Outdated(),
		PendingTrackedRefresh: observed.PendingRefresh, ReleaseReminder: advice.ReleaseReminder(s).Text,
	}
	if s.Config.Meta.Unproven {
		found.SetupCompletion = "unproven"
	}
	if progress := observed.Progress; progress.Phase == adoption.InProgress {
		found.SetupUnfinished = &unfinishedSetup{progress.Phase, progress.Next.Text, progress.Next.Command}
	}
	if observed.RefreshErr != nil {
		found.TrackedRefreshPlanErrors = []string{observed.RefreshErr.Error()}
	}
	return found
}
