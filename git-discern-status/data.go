package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/identity"
	"git-discern/lib/operation"
	"git-discern/lib/project"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// data is the answer under --json. docs/status.md describes each field.
type data struct {
	Location string        `json:"location"`
	Root     string        `json:"root"`
	Project  string        `json:"project"`
	Worktree *worktreeData `json:"worktree"`
	Git      *gitData      `json:"git"`
	Task     *task.Summary `json:"task,omitempty"`
	Setup    *task.Setup   `json:"setup,omitempty"`
	Trunk    *trunkData    `json:"trunk,omitempty"`

	Operation *operation.Summary `json:"operation,omitempty"`
	standingData

	Scopes         []string              `json:"scopes,omitzero"`
	PreviewActions []scope.PreviewAction `json:"preview_actions,omitempty"`
	Gate           *gateData             `json:"gate,omitempty"`
	Standards      []string              `json:"standards"`

	Fleet            []rowData       `json:"fleet,omitzero"`
	FleetTotal       *int            `json:"fleet_total,omitempty"`
	FleetCollisions  []fileCollision `json:"fleet_collisions,omitempty"`
	ADRCollisions    []adrCollision  `json:"adr_collisions,omitempty"`
	IdentityClashes  []clashData     `json:"identity_clashes,omitempty"`
	UnlandedBranches []string        `json:"unlanded_branches,omitempty"`
	ContainedRefs    []containedRef  `json:"contained_refs,omitempty"`

	landingData
	recoveryData
	adoptionData

	Projection projection `json:"projection"`
}

type worktreeData struct {
	ID        string            `json:"id"`
	Branch    string            `json:"branch"`
	Site      string            `json:"site"`
	Port      int               `json:"port"`
	DB        string            `json:"db"`
	Seed      uint32            `json:"seed"`
	Resources map[string]string `json:"resources"`
}

type gitData struct {
	Branch          string   `json:"branch"`
	Trunk           string   `json:"trunk"`
	Clean           bool     `json:"clean"`
	ChangedFiles    int      `json:"changed_files"`
	BehindTrunk     *count   `json:"behind_trunk"`
	AheadTrunk      *count   `json:"ahead_trunk"`
	IncomingOverlap []string `json:"incoming_overlap,omitempty"`
	progress
}

// progress is what the local block and a fleet row say alike.
type progress struct {
	Unpushed       *int            `json:"unpushed,omitempty"`
	InProgress     project.Stopped `json:"in_progress,omitzero"`
	Conflicts      int             `json:"conflicts,omitempty"`
	HistoryFailure *failure        `json:"history_failure,omitempty"`
}

type trunkData struct {
	Name      string    `json:"name"`
	Landing   string    `json:"landing"`
	Base      string    `json:"base,omitempty"`
	Remote    string    `json:"remote,omitempty"`
	Ahead     *count    `json:"ahead_remote,omitempty"`
	Behind    *count    `json:"behind_remote,omitempty"`
	FetchedAt time.Time `json:"fetched_at,omitzero"`

	Standing           trunk.Standing `json:"standing"`
	LocalTrunkStanding trunk.Standing `json:"local_trunk_standing"`
}

type gateData struct {
	Jobs       []string `json:"jobs"`
	ScopeGates []string `json:"scope_gates"`
}

type clashData struct {
	Kind  string   `json:"kind"`
	Value string   `json:"value"`
	Paths []string `json:"paths"`
}

type containedRef struct {
	Branch      string `json:"branch"`
	ContainedIn string `json:"contained_in"`
}

type failure struct {
	Command string `json:"command,omitempty"`
	Reason  string `json:"reason"`
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	found := &failure{Reason: err.Error()}
	if fault, ok := errors.AsType[*git.Error](err); ok {
		found.Command = fault.Command()
	}
	return found
}

// count is a number of commits, or "unknown".
type count struct {
	n     int
	known bool
}

func (c count) MarshalJSON() ([]byte, error) {
	if !c.known {
		return json.Marshal("unknown")
	}
	return json.Marshal(c.n)
}

func (l *line) counts() (ahead, behind *count) {
	return &count{l.ahead, l.counted}, &count{l.behind, l.counted}
}

func timestamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

func (s *survey) data() *data {
	c := s.project.Config
	d := &data{
		Location: "worktree", Root: s.project.Here.Path, Project: c.Project.Slug, Standards: []string{},
		Worktree: s.worktreeData(), Git: s.gitData(), Trunk: s.trunkData(),
		FleetCollisions: collidingPairs(s.overlaps), ADRCollisions: s.adrs, recoveryData: s.recoveryData(), landingData: s.landingData(),
		adoptionData: s.adoption,
	}
	if s.project.Here.Main {
		d.Location = "main"
	}
	if s.here != nil {
		d.Task, d.Setup, d.standingData = s.here.summary(), s.here.setup, s.standingData(s.here)
		if s.here.operation != nil {
			d.Operation = &s.here.operation.Summary
		}
	}
	for _, standard := range c.Standards {
		d.Standards = append(d.Standards, standard.Name)
	}
	if s.impact != nil {
		d.Scopes, d.PreviewActions, d.Gate = s.impact.Names(), s.impact.PreviewActions(), s.plannedChecks()
	}
	if s.fleet {
		d.Fleet = make([]rowData, len(s.tasks))
		for i, t := range s.tasks {
			d.Fleet[i] = s.rowData(t)
		}
	}
	for _, clash := range s.clashes {
		entry := clashData{Kind: clash.kind, Value: clash.value}
		for _, t := range clash.tasks {
			entry.Paths = append(entry.Paths, t.Path)
		}
		d.IdentityClashes = append(d.IdentityClashes, entry)
	}
	unlanded, contained := s.looseWork()
	d.UnlandedBranches = branchesOf(unlanded)
	for _, l := range contained {
		d.ContainedRefs = append(d.ContainedRefs, containedRef{l.branch, l.containedIn})
	}
	if d.Projection.Mode = "full"; !s.verbose {
		orient(d)
	}
	return d
}

func branchesOf(lines []*line) (branches []string) {
	for _, l := range lines {
		branches = append(branches, l.branch)
	}
	return branches
}

func (s *survey) worktreeData() *worktreeData {
	if s.identityErr != nil {
		return nil
	}
	id := s.identity
	d := &worktreeData{ID: id.ID, Branch: id.Branch, Site: id.Site(), Port: id.Port(), DB: id.DB(), Seed: id.Seed(), Resources: map[string]string{}}
	if s.here != nil {
		d.Resources = s.here.recordedResources()
	}
	return d
}

// recordedResources are those that setup created, and the declared ones whose handle is in the env files.
func (t *row) recordedResources() map[string]string {
	handles := map[string]string{}
	maps.Copy(handles, t.resources)
	if t.settingsErr != nil {
		return handles
	}
	for _, name := range t.config.Worktree.ResourceNames() {
		if handle := t.env[identity.ResourceVariable(name)].Value; handle != "" {
			handles[name] = handle
		}
	}
	return handles
}

func (t *row) summary() *task.Summary {
	if t.Main {
		return nil
	}
	return new(t.metadata.Summarize(cmp.Or(t.identity.ID, t.Name()), t.Branch, t.metadataErr))
}

func (s *survey) gitData() *gitData {
	t := s.here
	if t == nil || !t.readable() {
		return nil
	}
	d := &gitData{Branch: t.Branch, Trunk: s.trunk.Name, Clean: !t.dirty(), ChangedFiles: len(t.changes), progress: t.progress()}
	if s.trunk.Base.ID != "" {
		d.AheadTrunk, d.BehindTrunk = t.counts()
	}
	if t.Main {
		d.BehindTrunk = nil
	}
	d.IncomingOverlap = t.incomingOverlap()
	return d
}

// incomingOverlap is the files that both the task and the trunk changed since they parted.
func (t *row) incomingOverlap() []string { return git.Shared(t.changedPaths(), t.incoming.Changed) }

func (t *row) progress() progress {
	return progress{t.unpushed, t.stopped, t.conflicts(), failureOf(t.historyErr)}
}

func (s *survey) trunkData() *trunkData {
	if s.trunk.Name == "" {
		return nil
	}
	d := &trunkData{Name: s.trunk.Name, Landing: s.project.Config.Repository.Landing, FetchedAt: timestamp(s.fetchedAt)}
	if s.trunk.Base.ID != "" {
		d.Base = s.trunk.Base.Name
	}
	if s.trunk.Remote.ID != "" {
		d.Remote = s.trunk.Remote.Name
	}
	d.Standing, d.LocalTrunkStanding = trunk.Unmeasured, s.standing(s.localTrunk)
	if s.here != nil {
		d.Standing = s.standing(&s.here.line)
	}
	if s.localTrunk != nil {
		d.Ahead, d.Behind = s.localTrunk.counts()
	}
	return d
}

func (s *survey) plannedChecks() *gateData {
	d := &gateData{Jobs: []string{}, ScopeGates: []string{}}
	for _, job := range s.project.Config.Jobs {
		d.Jobs = append(d.Jobs, job.Name)
	}
	for _, scope := range s.impact.Changed {
		if scope.Gate != "" {
			d.ScopeGates = append(d.ScopeGates, scope.Name)
		}
	}
	return d
}
