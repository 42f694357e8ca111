package main

import (
	"encoding/json"
	"slices"
	"time"

	"git-discern/lib/git"
	"git-discern/lib/landing"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/text"
)

// landings is what the accept verb has recorded.
type landings struct {
	queue    landing.Queue
	queueErr error
	// killedLanding is the journal of a landing whose process is gone.
	killedLanding *landing.Journal
	completed     []landing.Completed
	exceptions    []*landing.Exception
	exceptionsErr error
	// tipNote is read only for the full view.
	tipNote *landing.Note
	tipAt   time.Time
}

func (s *survey) readLandings() {
	s.queue, s.queueErr = landing.ReadQueue(s.project, s.trunk, s.checkouts())
	if journal, live := landing.UnderWay(s.project); !live {
		s.killedLanding = journal
	}
	s.exceptions, s.exceptionsErr = landing.Exceptions(s.project)
	s.exceptions = slices.DeleteFunc(s.exceptions, func(e *landing.Exception) bool { return e.ResolvedBy != "" && e.Head != s.trunk.Local.ID })
	if s.fleet || s.project.Here.Main {
		s.completed = landing.RecentlyCompleted(s.project)
	}
	if s.verbose && s.trunk.Local.ID != "" {
		s.tipNote, s.tipAt = readNote(s.project.Git, s.trunk.Local.ID)
	}
}

// judgeLanding needs the task's Proof and changes. It asks who may land only what could land.
func (s *survey) judgeLanding(t *row) {
	t.queued = s.queue.Of(t.Checkout)
	if landed := s.queue.Landed[t.GitDir]; landed != nil && !t.Main {
		if t.kept = landing.WhyKept(t.Checkout, landed.EffortID, landed.Head); t.kept.Text == "" {
			t.kept.Text, t.kept.Command = landed.EffortID+" has landed, and its worktree is still there.", via("worktree", "", "worktree", "drop", landed.EffortID)
		}
	}
	if t.Holds(s.trunk.Name) || s.byPullRequest() || !t.filesKnown || s.queueErr != nil {
		return
	}
	var unmet []string
	if t.proven() {
		unmet = t.proof.Record.Unmet()
	}
	if grant := landing.ReadGrant(t.Checkout, t.Branch); grant != nil || t.queued != nil || t.proven() && t.hasWork() {
		t.authority = new(s.queue.Rules().Judge(grant, t.changedPaths(), unmet))
	}
}

// landingData is part of data.
type landingData struct {
	Queue               []landing.Entry     `json:"queue,omitempty"`
	QueueUnavailable    *failure            `json:"queue_unavailable,omitempty"`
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

func (s *survey) landingData() landingData {
	d := landingData{Queue: s.queue.Entries, QueueUnavailable: failureOf(s.queueErr), RecentlyCompleted: s.completed}
	if j := s.killedLanding; j != nil {
		d.InterruptedLanding = &interruptedLanding{j.Effort, j.Phase}
	}
	if s.tipNote != nil && s.tipNote.Proof != nil {
		d.LandedProof = &landedProof{s.trunk.Local.ID, s.tipAt, landing.NotesRef, s.tipNote.Proof.Summary}
	}
	for _, e := range s.exceptions {
		v := validation{e.LandingID, e.Head, e.Reason, e.Exceptions, "resolved", e.ResolvedBy, ""}
		if e.ResolvedBy == "" {
			v.State, v.NextAction = "outstanding", e.Advice(project.Holder(s.checkouts(), s.trunk.Name)).Command
		}
		if d.EmergencyValidation = append(d.EmergencyValidation, v); e.Head == s.trunk.Local.ID {
			d.LandedException = &landedException{e.Head, landing.NotesRef, e.LandingID, e.Reason, len(e.Exceptions), v.State}
		}
	}
	return d
}

func (s *survey) interruptedLandingAdvice() []advice {
	j := s.killedLanding
	if j == nil {
		return nil
	}
	state := "before it touched the trunk. Clear it."
	switch {
	case j.Phase == landing.Landed || j.Phase == landing.Moving && s.trunk.Local.ID == j.Note.Subject.Commit:
		state = "after the trunk had moved. Finish tidying up."
	case j.Phase == landing.Moving:
		state = "while it wrote the trunk's files. Do not commit them: finish it."
	}
	command := via("accept", "", "accept")
	if command != "" && !s.project.Here.Holds(s.trunk.Name) {
		command = text.Command("git", "-C", s.project.Home(), "discern", "accept")
	}
	return advise(nextAction, "landing-interrupted", command, "The landing of %s was interrupted %s", j.Effort, state)
}

// ownerAdvice is what landings have left for the owner.
func (s *survey) ownerAdvice() (all []advice) {
	for _, e := range s.exceptions {
		if e.ResolvedBy == "" {
			all = append(all, advice{e.Advice(project.Holder(s.checkouts(), s.trunk.Name)), attention})
		}
	}
	for _, err := range []error{s.exceptionsErr, s.queueErr} {
		if err != nil {
			all = append(all, advise(attention, "landing-unreadable", "", "A record of landings cannot be read: %v", err)...)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(s.shown()), func(t *row) bool { return t.kept.Text == "" || t.hasWork() || t.dirty() })
	for _, t := range kept[:s.limit(len(kept))] {
		all = append(all, advice{t.kept, attention})
	}
	return all
}

// queueAdvice is the owner's next step.
func (s *survey) queueAdvice() []advice {
	i := slices.IndexFunc(s.queue.Entries, func(e landing.Entry) bool { return e.Reason == "" })
	if i < 0 || !s.canAccept() {
		return nil
	}
	entry := s.queue.Entries[i]
	if entry.Granted() {
		return advise(nextAction, "land-granted", entry.Command(), "%s has a grant, and can land.", entry.Effort)
	}
	return advise(nextAction, "land-review", entry.Command(), "%s waits for your approval.", entry.Effort)
}

// acceptAdvice is for a task that is ready.
func (s *survey) acceptAdvice(t *row, subject string) []advice {
	switch entry := t.queued; {
	case !t.current:
		return advise(nextAction, "land-unsubmitted", text.Command("git", "discern", "accept", "--target", t.identity.ID), "%s is proven, though not submitted.", subject)
	case entry == nil || entry.Head != t.Head || entry.Granted() && entry.Reason == "":
		return advise(nextAction, "accept", "git discern accept", "%s is proven. Submit it for landing.", subject)
	case entry.Reason == "":
		return advise(nextAction, "awaiting-owner", entry.Command(), "%s is queued, and waits for the owner, who can land it.", subject)
	case entry.BeingLanded:
		return advise(nextAction, "being-landed", "", "%s is being landed.", subject)
	default:
		return advise(nextAction, "queue-waiting", s.catchUpCommand(t), "%s Bring the trunk in, then run done and accept again.", entry.Reason)
	}
}

func (s *survey) renderLandings(p *page.Page) {
	s.queue.Render(p, s.project.Here, s.limit(len(s.queue.Entries)))
	if !s.verbose {
		return
	}
	p.Section("Landed")
	var fields []page.Field
	for _, done := range s.completed {
		grounds := done.ProofLine
		if grounds == "" {
			grounds = git.ShortID(done.Head) + " without Proof"
		}
		fields = append(fields, page.Field{Label: text.Ago(done.CompletedAt, s.now), Value: grounds})
	}
	p.Fields(fields...)
}

// readNote returns a commit's note, or nil if it has none of ours, and the commit's time.
func readNote(repo git.Client, commit string) (*landing.Note, time.Time) {
	output, _ := repo.Read("log", "-1", "-z", "--no-show-signature", "--encoding=UTF-8", "--no-notes", "--notes="+landing.NotesRef, "--format=%cI%x00%N", commit, "--")
	var note landing.Note
	fields := git.Records(output)
	if len(fields) != 2 || json.Unmarshal([]byte(fields[1]), &note) != nil || note.Subject.Commit != commit {
		return nil, time.Time{}
	}
	at, _ := time.Parse(time.RFC3339, fields[0])
	return &note, at.UTC()
}
