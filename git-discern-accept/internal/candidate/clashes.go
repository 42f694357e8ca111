package candidate

import "git-discern/lib/git"

// Clashes is for a dry run, whose members were each tried on the base alone. It merges them one after
// another, keeping no object, and returns by id the files in which one conflicts with those before it.
func (b *Builder) Clashes(c Candidate) (map[string][]string, error) {
	clashes := map[string][]string{}
	if len(c.Members) < 2 {
		return clashes, nil
	}
	err := b.state.Git.Quarantined(b.state.Project.CommonDir, func(repo git.Client) error {
		tip := c.Base
		var changed []string
		for _, member := range c.Members {
			merge, err := repo.Merge(tip, member.Head)
			if err != nil {
				return err
			}
			// Any other conflict is with a squash of the task's own commits, which a landing sees through.
			if shared := git.Shared(merge.Conflicts, changed); len(shared) > 0 {
				clashes[member.EffortID] = shared
				continue
			}
			changed = append(changed, member.Paths()...)
			if tip, err = repo.CommitAnonymously("Trial", merge.Tree, tip, member.Head); err != nil {
				return err
			}
		}
		return nil
	})
	return clashes, err
}
