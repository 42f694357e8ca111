package archive

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"git-discern/git-discern-patterns/internal/list"
	"git-discern/git-discern-patterns/internal/read"
	"git-discern/git-discern-patterns/internal/remedy"
	"git-discern/lib/logbook"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Operation is a way to empty the active logbook.
type Operation int

// Seal moves the history into an archive, and Reset deletes it.
const (
	Seal Operation = iota
	Reset
)

func (op Operation) String() string {
	if op == Seal {
		return "seal"
	}
	return "reset"
}

// Command is what a person types to start the operation.
func (op Operation) Command() string { return "git discern patterns " + op.String() }

// Plan is what a seal or reset would take. A dry run prints it, and a person confirms it.
type Plan struct {
	Operation Operation `json:"-"`
	*contents
	Source      string `json:"source"`
	Destination string `json:"destination,omitempty"`
	// Recovers are the folders that an unfinished seal or reset left. A seal archives them too.
	Recovers []string `json:"recovers,omitempty"`
	// InFlight describes the runs that have begun and are still alive.
	InFlight []string `json:"in_flight,omitempty"`

	stateDir string
	// madeAt goes into the archive's name, so that it gets the name that the person was shown.
	madeAt time.Time
}

// NewPlan looks at the active logbook, and changes nothing.
func NewPlan(op Operation, stateDir string) (*Plan, error) {
	p := &Plan{Operation: op, Source: logbook.Dir(stateDir), stateDir: stateDir, madeAt: time.Now()}
	// Renaming a link would detach only the link, and the history behind it would then be deleted.
	if info, err := os.Lstat(p.Source); err == nil && !info.IsDir() {
		return nil, result.Errorf(result.PreconditionFailed, "%s is not a folder", p.Source).
			Hint(remedy.NotAFolder(p.Source))
	}
	months, err := read.MonthPaths(p.Source)
	if err != nil {
		return nil, err
	}
	p.contents, err = scanFiles(months)
	if err != nil {
		return nil, err
	}
	if op == Seal {
		p.Destination = freeArchivePath(stateDir, p.madeAt)
		p.Recovers = unfinishedFolders(stateDir)
	}
	recent := logbook.ReadRecent(stateDir)
	for _, invocation := range list.SortedKeys(p.unended) {
		if begin := p.unended[invocation]; recent.Fate(begin, p.madeAt) == logbook.Running {
			branch, began := cmp.Or(begin.Branch, "no branch"), text.Ago(begin.At, p.madeAt)
			p.InFlight = append(p.InFlight, fmt.Sprintf("%s on %s (began %s)", begin.Verb, branch, began))
		}
	}
	return p, nil
}

// NothingToDo reports an empty logbook, with nothing to recover either.
func (p *Plan) NothingToDo() bool { return p.empty() && len(p.Recovers) == 0 }

// RequireIdle refuses while a run is in flight, since its begin and end would be in different logbooks.
func (p *Plan) RequireIdle() error {
	if len(p.InFlight) == 0 {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "a run is in flight: %s", text.List(p.InFlight, 3)).
		Hint("Let it end, then try again.", p.Operation.Command())
}

// Steps lists what Apply would do.
func (p *Plan) Steps() []result.Step {
	steps := []result.Step{}
	add := func(label, note string) {
		steps = append(steps, result.Step{Kind: "logbook", Label: label, Disposition: "run", Note: note})
	}
	for _, folder := range p.Recovers {
		add("recover", folder)
	}
	if p.empty() {
		return steps
	}
	add("detach", p.Source)
	if p.Operation == Seal {
		add("publish", p.Destination)
	}
	add("remove", "the detached month files")
	return steps
}
