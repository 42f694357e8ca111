package main

import (
	"git-discern/lib/logbook"
	"git-discern/lib/project"
	"git-discern/lib/verb"
)

// logLines fills in the logbook, where each task that lands has a line of its own.
type logLines struct {
	call    *verb.Call
	project *project.Project
	// recovered is true once the run has settled a landing that was killed.
	recovered bool
}

// facts are those of a line that has no landing yet.
func (l *logLines) facts() *logbook.Facts {
	if landing := l.call.Facts.Landing; landing != nil && landing.TrunkLanded {
		l.call.Again(l.project)
	}
	return &l.call.Facts
}

func (l *logLines) About(branch, head string) { l.facts().About(branch, head) }

func (l *logLines) Merged(effort, head, base string, conflicts []string) {
	l.facts().AddMerge(effort, "accept", head, base, conflicts)
}

func (l *logLines) Recovering() {
	l.facts().Landing, l.recovered = &logbook.Landing{RecoveryPerformed: true}, true
}

func (l *logLines) Landed(facts logbook.Facts) {
	line := l.facts()
	facts.Target, facts.TargetHead, facts.Merges = line.Target, line.TargetHead, line.Merges
	facts.Landing.RecoveryPerformed = line.Landing != nil && line.Landing.RecoveryPerformed
	*line = facts
}

// succeed is for the end of the run. A successful line that says nothing would count as a landing,
// though the task may have landed in another run's batch, which has logged it.
func (l *logLines) succeed() {
	if l.call.Facts.Landing == nil {
		l.call.Facts.Landing = &logbook.Landing{}
	}
}
