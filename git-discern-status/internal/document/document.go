// Package document builds the `data` of status's JSON. docs/reference/status.md describes each field.
// Programs rely on those fields, so none is renamed or removed.
package document

import (
	"encoding/json"
	"errors"
	"time"

	"git-discern/git-discern-status/internal/advice"
	"git-discern/git-discern-status/internal/assess"
	"git-discern/git-discern-status/internal/history"
	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/checks"
	"git-discern/lib/git"
	"git-discern/lib/operation"
	"git-discern/lib/result"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
)

// Document is the answer under --json.
type Document struct {
	Location string        `json:"location"`
	Root     string        `json:"root"`
	Project  string        `json:"project"`
	Worktree *worktree     `json:"worktree"`
	Git      *gitState     `json:"git"`
	Task     *task.Summary `json:"task,omitempty"`
	Setup    *task.Setup   `json:"setup,omitempty"`
	Trunk    *trunkState   `json:"trunk,omitempty"`

	Operation *operation.Summary `json:"operation,omitempty"`
	condition
	NextAction *result.Action  `json:"next_action,omitempty"`
	Attention  []result.Action `json:"attention,omitempty"`

	Scopes         []string              `json:"scopes,omitzero"`
	PreviewActions []scope.PreviewAction `json:"preview_actions,omitempty"`
	Gate           *checks.Summary       `json:"gate,omitempty"`
	Standards      []string              `json:"standards"`

	Fleet      []row `json:"fleet,omitzero"`
	FleetTotal *int  `json:"fleet_total,omitempty"`
	risks
	landings
	leftovers
	adoptionState

	Projection projection `json:"projection"`
}

// Line is the answer under --line --json. It is empty where there is no checkout.
type Line struct {
	Line  string       `json:"line"`
	State assess.State `json:"state,omitempty"`
	Group assess.Group `json:"group,omitempty"`
}

type worktree struct {
	ID        string            `json:"id"`
	Branch    string            `json:"branch"`
	Site      string            `json:"site"`
	Port      int               `json:"port"`
	DB        string            `json:"db"`
	Seed      uint32            `json:"seed"`
	Resources map[string]string `json:"resources"`
}

type gitState struct {
	Branch          string   `json:"branch"`
	Trunk           string   `json:"trunk"`
	Clean           bool     `json:"clean"`
	ChangedFiles    int      `json:"changed_files"`
	BehindTrunk     *count   `json:"behind_trunk"`
	AheadTrunk      *count   `json:"ahead_trunk"`
	IncomingOverlap []string `json:"incoming_overlap,omitempty"`
	gitProgress
}

type trunkState struct {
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

// Build describes a snapshot to a program that stands in dir. Without --verbose, every list is cut to a sample.
func Build(s *snapshot.Snapshot, a *assess.Assessment, advised advice.Advice, dir string) *Document {
	d := &Document{
		Location: "worktree", Project: s.Config.Project.Slug, Standards: []string{},
		Worktree: worktreeOf(s), Git: gitStateOf(s), Trunk: trunkStateOf(s),
		risks: risksOf(s, a), landings: landingsOf(s), leftovers: leftoversOf(s, dir), adoptionState: adoptionOf(s),
		Projection: projection{Mode: "full"},
	}
	if s.FromMain {
		d.Location = "main"
	}
	if focus := a.Focus; focus != nil {
		d.Root, d.Setup, d.condition = focus.Path, focus.Records.Setup, conditionOf(s, focus, dir)
		if !focus.Main {
			d.Task = summaryOf(focus.Checkout)
		}
		if focus.GateRunning() {
			d.Operation = &focus.Activity.GateRun.Summary
		}
	}
	if advised.Next.Text != "" {
		d.NextAction = new(advised.Next.Action(dir))
	}
	for _, standard := range s.Config.Standards {
		d.Standards = append(d.Standards, standard.Name)
	}
	if c := s.Checks; c != nil {
		d.Scopes, d.PreviewActions, d.Gate = c.Impact.Names(), c.Impact.PreviewActions(), &c.Selected
	}
	if s.Fleet {
		d.Fleet = []row{}
		for _, shown := range a.Sample(s.Request.Limit(len(a.Tasks()))) {
			d.Fleet = append(d.Fleet, rowOf(s, shown, dir))
		}
	}
	if s.Request.Verbose {
		for _, hint := range advised.Attention {
			d.Attention = append(d.Attention, hint.Action(dir))
		}
		return d
	}
	d.Projection = projection{Mode: "orientation", Omitted: cutLists(d)}
	if s.Fleet {
		d.FleetTotal = new(len(a.Tasks()))
		if left := len(a.Rows) - len(d.Fleet); left > 0 {
			d.Projection.Omitted["fleet"] = left
		}
	}
	return d
}

func worktreeOf(s *snapshot.Snapshot) *worktree {
	if s.IdentityErr != nil {
		return nil
	}
	id := s.Identity
	w := &worktree{
		ID: id.ID, Branch: id.Branch, Site: id.Site(), Port: id.Port(), DB: id.DB(), Seed: id.Seed(),
		Resources: map[string]string{},
	}
	if s.Focus != nil {
		w.Resources = s.Focus.ResourceHandles()
	}
	return w
}

func gitStateOf(s *snapshot.Snapshot) *gitState {
	c := s.Focus
	if c == nil || !c.Readable() {
		return nil
	}
	state := &gitState{
		Branch: c.Branch, Trunk: s.Trunk.Name, Clean: !c.Dirty(), ChangedFiles: len(c.Changes.Files),
		IncomingOverlap: c.IncomingOverlap(), gitProgress: gitProgressOf(c),
	}
	if s.Trunk.Base.ID != "" {
		state.AheadTrunk, state.BehindTrunk = countsOf(&c.History)
	}
	if c.Main {
		state.BehindTrunk = nil
	}
	return state
}

func trunkStateOf(s *snapshot.Snapshot) *trunkState {
	t := s.Trunk
	if t.Name == "" {
		return nil
	}
	state := &trunkState{
		Name: t.Name, Landing: s.Config.Repository.Landing, FetchedAt: timestamp(t.FetchedAt),
		Standing: trunk.Unmeasured, LocalTrunkStanding: s.Standing(t.Drift),
	}
	if t.Base.ID != "" {
		state.Base = t.Base.Name
	}
	if t.Remote.ID != "" {
		state.Remote = t.Remote.Name
	}
	if s.Focus != nil {
		state.Standing = s.Standing(&s.Focus.History)
	}
	if t.Drift != nil {
		state.Ahead, state.Behind = countsOf(t.Drift)
	}
	return state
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

func countsOf(m *history.Measurement) (ahead, behind *count) {
	return &count{m.Ahead, m.Counted}, &count{m.Behind, m.Counted}
}

func timestamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
