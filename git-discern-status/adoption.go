package main

import (
	"slices"

	"git-discern/lib/adoption"
	"git-discern/lib/git"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// adoptionData is part of data: how the project's setup stands.
type adoptionData struct {
	SetupUnfinished *unfinishedSetup  `json:"setup_unfinished,omitempty"`
	SetupCompletion string            `json:"setup_completion,omitempty"`
	ManagedVersion  adoption.Versions `json:"managed_version"`

	ManagedCurrencyUnavailable bool     `json:"managed_currency_unavailable,omitempty"`
	PendingTrackedRefresh      []string `json:"pending_tracked_refresh,omitempty"`
	TrackedRefreshPlanErrors   []string `json:"tracked_refresh_plan_errors,omitempty"`
}

type unfinishedSetup struct {
	Phase       string `json:"phase"`
	Reason      string `json:"reason"`
	NextCommand string `json:"next_command"`
}

func (s *survey) readAdoption() {
	p, d := s.project, &s.adoption
	if d.ManagedVersion = adoption.VersionsOf(p.Config); p.Config.Meta.Unproven {
		d.SetupCompletion = "unproven"
	}
	if s.here == nil {
		return
	}
	mainPath := ""
	if main := s.main(); main != nil {
		mainPath = main.Path
	}
	s.setup = adoption.Inspect(p, s.refs[git.Heads+adoption.Branch].ID != "", s.here.readable() && !s.here.dirty(), mainPath, s.trunk.RemoteName)
	if s.setup.Phase == adoption.InProgress {
		d.SetupUnfinished = &unfinishedSetup{s.setup.Phase, s.setup.Next.Text, s.setup.Next.Command}
	}

	if d.ManagedCurrencyUnavailable = d.ManagedVersion.Outdated(); d.ManagedCurrencyUnavailable || !adoption.IsManaged(s.here.Path, p.Config) {
		return
	}
	switch plan, err := adoption.PlanRefresh(s.here.Path, p.Config); {
	case err != nil:
		d.TrackedRefreshPlanErrors = []string{err.Error()}
	case len(plan) > 0 && !plan[0].Creates:
		// An AGENTS.md that is absent is ignored, and so missing from every worktree, or was deleted on purpose.
		d.PendingTrackedRefresh = slices.DeleteFunc(plan.Paths(), func(path string) bool {
			return slices.Contains(s.here.changes, git.Change{Path: path, Untracked: true, New: true})
		})
	}
}

// settingUp reports that finishing setup is what to do next in this checkout.
func (s *survey) settingUp() bool {
	here := s.project.Here
	return s.setup.Phase == adoption.InProgress && here.Main && (here.Branch == adoption.Branch || s.project.Config.Meta.Unfinished)
}

func (s *survey) setupProgressAdvice() []advice {
	next := advice{s.setup.Next, attention}
	if next.Text == "" || s.setup.Phase == adoption.NotStarted {
		return nil
	}
	if !verb.Installed("setup") {
		next.Command = ""
	}
	if s.settingUp() {
		next.place = nextAction
	}
	return []advice{next}
}

func (s *survey) refreshAdvice() []advice {
	switch d := s.adoption; {
	case d.ManagedCurrencyUnavailable:
		return advise(attention, "managed-version", "", "git discern %s last refreshed this project. This is the older %s, which cannot tell whether %s is current.",
			d.ManagedVersion.Adopted, d.ManagedVersion.Running, adoption.AgentsFile)
	case len(d.TrackedRefreshPlanErrors) > 0:
		return advise(attention, "refresh-failed", via("setup", "", "doctor"), "Refresh would fail: %s.", d.TrackedRefreshPlanErrors[0])
	case len(d.PendingTrackedRefresh) > 0:
		return advise(attention, "refresh-pending", via("setup", "", "refresh"), "The instructions for coding agents are out of date. Refresh would change %s.",
			text.List(d.PendingTrackedRefresh, 2))
	}
	return nil
}
