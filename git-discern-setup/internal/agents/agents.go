// Package agents plans what coding agents' own settings need, so that each can work in a task.
// The files are the user's: a plan adds to them, or takes out what it added.
package agents

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/lib/adoption"
	"git-discern/lib/agent"
	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Plan is what a command will do. Making one changes nothing.
type Plan struct {
	// Agents are those that the plan is about.
	Agents []string
	// Changes are to files of the checkout.
	Changes []Change
	// NewFolder is the tasks' folder if it is missing, since Claude Code drops the grant of a missing folder.
	NewFolder string
	// Exclude is a file that git must ignore before it is written, or empty.
	Exclude  string
	Warnings []string

	project           *project.Project
	memory, oldMemory memory
	needs             needs
	removes           bool
	drafts            drafts
}

// known gives our names for those that are known, each once.
func known(names []string) (kept []string) {
	for _, name := range names {
		if name = agent.Canonical(name); agent.Known(name) && !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func requireKnown(names []string) error {
	for _, name := range names {
		if !agent.Known(name) {
			return result.Errorf(result.InvalidValue, "the settings of %q are not known", name).
				Hint("Name any of "+strings.Join(agent.Names, ", ")+".", "")
		}
	}
	return nil
}

// Installed keeps those of the known agents whose program is on PATH.
func Installed(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := exec.LookPath(agent.Program(name))
		return err != nil
	})
}

func onPath() ([]string, error) {
	found := Installed(agent.Names)
	if len(found) == 0 {
		return nil, result.Errorf(result.PreconditionFailed, "no coding agent is on PATH").
			Hint("Name any of "+strings.Join(agent.Names, ", ")+". For example:", "git discern setup agents claude")
	}
	return found, nil
}

// begin starts a plan from the edits that refresh has for AGENTS.md and discern.toml.
func begin(p *project.Project, refresh adoption.Refresh) (_ *Plan, err error) {
	plan := &Plan{project: p, drafts: drafts{root: p.Here.Path}}
	if plan.needs, err = needsOf(p); err != nil {
		return nil, err
	}
	if plan.oldMemory, err = readMemory(p); err != nil {
		return nil, err
	}
	plan.memory = plan.oldMemory
	for _, edit := range refresh {
		if _, err := plan.drafts.add(edit.Path, edit); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

// Refresh brings AGENTS.md up to date, and the settings of the agents that the project has set up.
func Refresh(p *project.Project) (*Plan, error) {
	recorded, err := Recorded(p)
	if err != nil {
		return nil, err
	}
	return add(p, recorded, recorded)
}

// Add sets up the named agents, or else those on PATH.
func Add(p *project.Project, names []string) (_ *Plan, err error) {
	if len(names) == 0 {
		if names, err = onPath(); err != nil {
			return nil, err
		}
	}
	if err := requireKnown(names); err != nil {
		return nil, err
	}
	recorded, err := Recorded(p)
	if err != nil {
		return nil, err
	}
	plan, err := add(p, known(names), recorded)
	if err == nil && plan.needs.folder.Portable == "" {
		plan.Warnings = append(plan.Warnings, "in this layout no agent is granted the tasks' folder; "+
			"open each in its task with start --agent")
	}
	return plan, err
}

func add(p *project.Project, names, recorded []string) (*Plan, error) {
	refresh, err := adoption.PlanRefresh(p.Here.Path, p.Config)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		plan := &Plan{project: p}
		for _, edit := range refresh {
			plan.Changes = append(plan.Changes, Change{Edit: edit})
		}
		return plan, nil
	}
	plan, err := begin(p, refresh)
	if err != nil {
		return nil, err
	}
	plan.Agents = names
	fresh, all := without(names, recorded), known(slices.Concat(recorded, names))
	if err := plan.record(fresh, nil); err != nil {
		return nil, err
	}
	if err := plan.noteTheirs(fresh, recorded); err != nil {
		return nil, err
	}
	if err := plan.apply(plan.needs.entriesOf(all...)); err != nil {
		return nil, err
	}
	// An earlier folder goes after the new one has come, so that its list stays where it is.
	if err := plan.remove(plan.asLastGranted().entriesOf(recorded...), plan.needs.entriesOf(all...)); err != nil {
		return nil, err
	}
	plan.Changes = plan.drafts.changes()
	return plan, plan.grantFolder()
}

// Remove takes out the settings of the named agents, or else of all. The section of AGENTS.md stays.
func Remove(p *project.Project, names []string) (*Plan, error) {
	if err := requireKnown(names); err != nil {
		return nil, err
	}
	recorded, err := Listed(p)
	if err != nil {
		return nil, err
	}
	plan, err := begin(p, nil)
	if err != nil {
		return nil, err
	}
	if plan.Agents = known(names); len(names) == 0 {
		plan.Agents = recorded
	}
	if err := plan.record(nil, plan.Agents); err != nil {
		return nil, err
	}
	var going []entry
	for _, name := range plan.Agents {
		entries := slices.Concat(plan.asLastGranted().entriesOf(name), plan.needs.entriesOf(name))
		if !slices.Contains(recorded, name) {
			// What the shared files have is the user's. Ours can only be this clone's grant, after a pulled removal.
			entries = slices.DeleteFunc(entries, func(e entry) bool {
				return e.file != claudeLocal || plan.oldMemory.Folder.Absolute == ""
			})
		}
		going = append(going, entries...)
	}
	if err := plan.remove(going, plan.needs.entriesOf(without(recorded, plan.Agents)...)); err != nil {
		return nil, err
	}
	plan.Changes, plan.removes = plan.drafts.changes(), true
	return plan, nil
}

// asLastGranted is the needs with the folder that the settings may still name.
func (plan *Plan) asLastGranted() needs {
	earlier := plan.needs
	if plan.project.Here.Main {
		earlier.folder = cmp.Or(plan.oldMemory.Folder, earlier.folder)
	}
	return earlier
}

// record adds to and takes from the project's list of agents.
func (plan *Plan) record(added, removed []string) error {
	p := plan.project
	if len(added)+len(removed) > 0 {
		plan.memory.Agents = without(known(slices.Concat(plan.memory.Agents, added)), removed)
	}
	added = without(added, known(p.Config.AgentNames))
	switch {
	case p.Config.Path == "":
		// A discern.toml of ours would count as a finished setup, and keep setup begin from writing a real one.
		return nil
	case len(added)+len(removed) == 0:
		return nil
	case p.Config.Path != filepath.Join(p.Here.Path, config.FileName):
		return result.Errorf(result.PreconditionFailed, "this worktree has no %s of its own to list the agents in",
			config.FileName).
			Hint("Run it in the checkout that has one.", text.Command("cd", filepath.Dir(p.Config.Path)))
	}
	d, err := plan.drafts.get(config.FileName)
	if err != nil {
		return err
	}
	list := file(config.FileName).list("project.agents", added...)
	if err := list.apply(d.Document); err != nil {
		return plan.drafts.cannotEdit(d.Path, err)
	}
	for i, name := range slices.Backward(p.Config.AgentNames) {
		if slices.Contains(removed, agent.Canonical(name)) {
			if err := d.RemoveItem(list.path, i); err != nil {
				return plan.drafts.cannotEdit(d.Path, err)
			}
		}
	}
	return nil
}

func ids(entries []entry) (ids []string) {
	for _, p := range partsOf(entries) {
		ids = append(ids, p.id())
	}
	return ids
}

// noteTheirs remembers what the files have of a new agent's needs, unless we put it there for another agent.
func (plan *Plan) noteTheirs(fresh, recorded []string) error {
	ours := ids(plan.needs.entriesOf(recorded...))
	for _, p := range partsOf(plan.needs.entriesOf(fresh...)) {
		d, err := plan.drafts.get(p.file)
		if err != nil {
			return err
		}
		if id := p.id(); !slices.Contains(ours, id) {
			plan.memory.Theirs = without(plan.memory.Theirs, []string{id})
			if p.isIn(d.Document) {
				plan.memory.Theirs = append(plan.memory.Theirs, id)
			}
		}
	}
	return nil
}

// remove takes out the entries that are neither the user's own nor among those that stay.
func (plan *Plan) remove(going, staying []entry) error {
	kept := slices.Concat(ids(staying), plan.memory.Theirs)
	for _, p := range slices.Backward(partsOf(going)) {
		if slices.Contains(kept, p.id()) {
			continue
		}
		d, err := plan.drafts.get(p.file)
		if err != nil {
			return err
		}
		if err := p.remove(d.Document); err != nil {
			return plan.drafts.cannotEdit(d.Path, err)
		}
	}
	return nil
}

func (plan *Plan) apply(entries []entry) error {
	instructions, err := plan.drafts.get(adoption.AgentsFile)
	if err != nil {
		return err
	}
	for _, e := range entries {
		d, err := plan.drafts.get(e.file)
		if err != nil {
			return err
		}
		switch {
		case d == instructions:
			// One is a link to the other, and needs no pointer.
		case e.file == claudeLocal && plan.isTracked(d.Path):
			plan.warn(d.Path + " is committed, so it gets no path of this machine, " +
				"and Claude Code asks before it edits a task")
		case e.unless != nil && e.unless(d.Document):
			plan.warn(e.warning)
		default:
			if err := e.apply(d.Document); err != nil {
				return plan.drafts.cannotEdit(d.Path, err)
			}
			if e.file == claudeLocal {
				plan.Exclude = d.Path
			}
		}
	}
	return nil
}

func (plan *Plan) warn(warning string) {
	if warning != "" && !slices.Contains(plan.Warnings, warning) {
		plan.Warnings = append(plan.Warnings, warning)
	}
}
