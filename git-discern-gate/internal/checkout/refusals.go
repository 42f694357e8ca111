package checkout

import (
	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// RequireCommit refuses a branch that has no commit yet.
func (s *State) RequireCommit() error {
	if s.Here.Head != "" {
		return nil
	}
	return result.Errorf(result.PreconditionFailed, "there is no commit yet").
		Hint(s.commitAdvice(s.Uncommitted, "Make the first commit."))
}

// DirtyRefusal names the uncommitted files, the reason why they are in the way, and how to commit them.
func (s *State) DirtyRefusal(because string) *result.Error {
	paths := git.Paths(s.Uncommitted)
	are := "are"
	if len(paths) == 1 {
		are = "is"
	}
	return result.Errorf(result.DirtyWorktree, "%s %s uncommitted, and %s: %s",
		text.Count(len(paths), "file"), are, because, text.List(paths, 5)).
		Hint(s.commitAdvice(s.Uncommitted, "Commit your work first."))
}

// commitAdvice is the sentence ifSafe and a command that commits everything. If that would commit
// a conflict, a secret or something that setup made, it is what to do about that first.
func (s *State) commitAdvice(changes []git.Change, ifSafe string) (sentence, command string) {
	advice := task.DirtyAdvice(s.Project, s.Here, changes)
	if advice.ID == "commit" {
		return ifSafe, advice.Command
	}
	return advice.Text, advice.Command
}

// AddJobAdvice says how to configure the named job. A project that has no
// config yet can have one written for it, so there the advice has a command.
func (s *State) AddJobAdvice(job string) (sentence, command string) {
	sentence = "Add one to discern.toml at the checkout's root: under [jobs], " + job + ` = "COMMAND".`
	if s.Config.Path == "" && verb.Installed("setup") {
		return sentence + " Or have setup write that file.", "git discern setup"
	}
	return sentence, ""
}
