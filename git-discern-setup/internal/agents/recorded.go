package agents

import (
	"slices"

	"git-discern/lib/project"
)

// Listed names the known agents that the project uses.
func Listed(p *project.Project) ([]string, error) {
	if p.Config.Path != "" {
		return known(p.Config.AgentNames), nil
	}
	m, err := readMemory(p)
	return known(m.Agents), err
}

// Recorded names those of Listed that have been set up, in this clone or in another. The list alone is no consent
// to grant an agent anything: it may have been written by hand, or when it had no effect.
func Recorded(p *project.Project) ([]string, error) {
	listed, err := Listed(p)
	if err != nil || len(listed) == 0 {
		return nil, err
	}
	m, err := readMemory(p)
	if err != nil {
		return nil, err
	}
	files := drafts{root: p.Here.Path}
	hasOurHook := func(e entry) bool {
		if e.command == "" {
			return false
		}
		// A file that cannot be read may have it. The plan then names the fault.
		d, err := files.get(e.file)
		return err != nil || part{entry: e}.isIn(d.Document)
	}
	return slices.DeleteFunc(listed, func(name string) bool {
		return !slices.Contains(m.Agents, name) && !slices.ContainsFunc(needs{}.entriesOf(name), hasOurHook)
	}), nil
}
