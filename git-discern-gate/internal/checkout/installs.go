package checkout

import (
	"git-discern/lib/installed"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// StaleInstalls names the installs whose outputs are not those that the checkout's inputs call for.
func (s *State) StaleInstalls() (names []string, _ error) {
	c, err := task.SetupConfig(s.Project)
	if err != nil {
		return nil, err
	}
	for _, install := range c.Worktree.Installs {
		state, err := installed.Inspect(s.Here, install)
		if err != nil {
			return nil, err
		}
		// The owner installs in the main checkout, as CI does, and everywhere if setup is not to be had.
		isOwners := !state.Stamped && (s.Here.Main || !verb.Installed("worktree"))
		if !state.Current && !isOwners {
			names = append(names, install.Name)
		}
	}
	return names, nil
}

// RequireInstalls refuses a checkout whose jobs would run with other dependencies than its commit names.
func (s *State) RequireInstalls() error {
	stale, err := s.StaleInstalls()
	if len(stale) == 0 {
		return err
	}
	const problem = "a pass here would prove nothing: the outputs of install %s do not match its inputs"
	return result.Errorf(result.PreconditionFailed, problem, text.List(stale, 5)).
		Hint("If an ensure command changes them, take that out. Then run the gate again.", "git discern done")
}
