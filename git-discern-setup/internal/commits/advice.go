package commits

import (
	"slices"
	"strconv"

	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/trunk"
)

// Advice says how to commit files that a command has changed here, so that tasks come to have them.
func Advice(p *project.Project, id, subject string, paths ...string) result.Hint {
	here := p.Here
	hint := result.Hint{ID: id, Text: "Review and commit that. New tasks get it once it has landed."}
	hint.Command = here.GitCommand(slices.Concat([]string{"add", "--"}, paths)...) + " && " +
		here.GitCommand(slices.Concat([]string{"commit", "--message", subject, "--"}, paths)...)
	t, refs, err := trunk.Read(p)
	switch {
	case err != nil || here.Branch != t.Name:
	case p.Config.Repository.Landing != config.LandPullRequest:
		hint.Text = "Review and commit that, so that every new task has it."
	default:
		// A commit on the local trunk would reach no task, and would keep sync from ever moving that.
		branch := "discern-settings"
		for n := 2; refs[git.Heads+branch].ID != ""; n++ {
			branch = "discern-settings-" + strconv.Itoa(n)
		}
		hint.Text = "Tasks start from the remote trunk, so this takes a pull request. Commit it on a branch."
		hint.Command = here.GitCommand("switch", "--create", branch) + " && " + hint.Command
	}
	return hint
}
