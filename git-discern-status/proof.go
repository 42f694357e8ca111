package main

import (
	"strings"

	"git-discern/lib/page"
	"git-discern/lib/proof"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

func (t *row) inspectProof() {
	t.proof = proof.Inspect(t.StateDir(), t.Head, t.readable() && !t.dirty())
}

func (t *row) proven() bool { return t.proof.Status == proof.Honored }

// hasGate reports whether done could prove the task.
func (t *row) hasGate() bool {
	return t.config != nil && t.config.HasChecks()
}

// proofData is nil for a main checkout that has never been proven.
func (t *row) proofData() *proof.Inspection {
	if t.Main && t.proof.Status == proof.Missing {
		return nil
	}
	return &t.proof
}

// proofCell is empty where there is nothing to prove.
func proofCell(t *row) page.Cell {
	switch status := t.proof.Status; {
	case status == proof.Honored:
		return page.Cell{Text: "honored", Tone: page.Good}
	case status == proof.ReadFailed:
		return page.Cell{Text: "unreadable", Tone: page.Bad}
	case status == proof.Missing && (t.Main || !t.hasGate() || !t.dirty() && !t.hasWork()), status == proof.Stale && t.Main:
		return page.Cell{}
	case status == proof.Missing:
		return page.Cell{Text: "missing", Tone: page.Dim}
	}
	return page.Cell{Text: strings.ReplaceAll(string(t.proof.Status), "_", "-"), Tone: page.Warn}
}

func (s *survey) renderProofs(p *page.Page) {
	for _, t := range s.shown() {
		if !s.verbose || t.proof.Status == proof.Missing {
			continue
		}
		p.Section("Proof of " + t.name())
		if !t.proven() {
			p.Item(page.Warn, "Not honored: "+t.proof.Reason+".", "")
		}
		if t.proof.Record != nil {
			t.proof.Record.Render(p, s.now)
		}
	}
}

// gateAdvice is for a clean task with work and no Proof. It is empty if there is no gate to run.
func (s *survey) gateAdvice(t *row, subject string) []advice {
	if t.setback() != "" && t.logged.LastAction.Error == string(result.AwaitingDeclaration) && t.logged.LastAction.Verb == "done" {
		return advise(nextAction, "checkpoints-open", gitIn(t, "discern", "checkpoints"), "%s has a checkpoint to answer before the gate runs.", subject)
	}
	if !t.hasGate() || t.proven() || !verb.Installed("gate") {
		return nil
	}
	if failure := proof.LastFailure(t.StateDir()); failure != nil && failure.Head == t.Head {
		return advise(nextAction, "gate-red", gitIn(t, "discern", "progress", failure.Handle), "%s failed %s. See why, and commit a fix.", subject, s.list(failure.Failed))
	}
	return advise(nextAction, "done", gitIn(t, "discern", "done"), "%s has work without Proof. Run the gate.", subject)
}

// operationAdvice takes the place of any next step, which would only collide with the run.
func (s *survey) operationAdvice() []advice {
	if s.here == nil || s.here.operation == nil {
		return nil
	}
	run := s.here.operation
	return advise(nextAction, "operation-running", via("gate", "", "progress", run.Handle), "A %s is under way here: %s.", run.Verb, run.Latest)
}
