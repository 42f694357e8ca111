package candidate

import (
	"slices"
	"strings"

	"git-discern/git-discern-accept/internal/submission"
	"git-discern/lib/checks"
	"git-discern/lib/config"
	"git-discern/lib/proof"
	"git-discern/lib/result"
)

// stops are the trunk's checkpoints that take an answer.
func (b *Builder) stops() []config.Checkpoint {
	if b.Rules == nil {
		return nil
	}
	// The gate warns of a question_file that cannot be read.
	all, _ := checks.Checkpoints(b.state.Git.Fetching(), b.state.Trunk.Tip().ID, b.Rules)
	return slices.DeleteFunc(all, func(c config.Checkpoint) bool { return c.Mode != checks.StopMode })
}

// change is what the gate would see at commit, if the trunk were at base. Its commits are those up to head,
// since a merge or a squash is no part of how the task was written.
func (b *Builder) change(base, commit, head string) (*checks.Change, error) {
	then := b.state.Trunk
	then.Local.ID = base
	own, err := then.OwnChange(b.state.Git, commit)
	return checks.NewChange(checks.Source{
		Repo: b.state.Git.Fetching(), GitDir: b.state.Project.CommonDir, Own: own, Head: commit,
		Commits: append([]string{head, "--not"}, then.Tips()...),
	}), err
}

// checkAnswers holds a member to its own answers, as if it landed alone after those before it. It returns the ids
// of the checkpoints whose `when` has not judged the member's files as they now are, and which the gate must decide.
func (b *Builder) checkAnswers(m Member) (undecided []string, _ error) {
	stops := b.stops()
	if len(stops) == 0 {
		return nil, nil
	}
	change, err := b.change(m.From, m.Commit, m.Head)
	if err != nil {
		return nil, err
	}
	var open []string
	for _, checkpoint := range stops {
		switch q, err := checks.Ask(checkpoint, change); {
		case err != nil:
			return nil, err
		case len(q.Files) == 0, slices.ContainsFunc(m.Proof.Evidence, q.Fits):
		case checkpoint.When == "":
			open = append(open, q.ID+": "+strings.Join(strings.Fields(q.Question), " "))
		case q.Decision(m.Proof.Completion.Decisions) == nil:
			undecided = append(undecided, q.ID)
		}
	}
	if len(open) == 0 {
		return undecided, nil
	}
	failure := result.Errorf(result.AwaitingDeclaration,
		"%s did not land: merged into %s, a checkpoint needs a new answer\n%s",
		m.EffortID, b.state.Trunk.Name, strings.Join(open, "\n")).
		Hint("Bring the trunk into the task, answer there, and accept again.", m.MendCommand(b.state))
	return nil, &submission.Setback{Cause: "Merged with the trunk, a checkpoint needs a new answer.", Failure: failure}
}

// Answers are for the gate on the whole candidate, which asks each question once about all of its files.
// Add has seen to it that every member has answered for its own, or has left the checkpoint undecided.
func (b *Builder) Answers(c Candidate) (answers []proof.Answer, _ error) {
	stops := b.stops()
	if len(stops) == 0 {
		return nil, nil
	}
	change, err := b.change(c.Base, c.Commit(), c.Commit())
	for _, checkpoint := range stops {
		whole := checks.Watch(checkpoint, change)
		answer := c.answerTo(whole)
		isUndecided := slices.ContainsFunc(c.Members, func(m Member) bool {
			return slices.Contains(m.Undecided, whole.ID)
		})
		switch {
		case len(whole.Files) == 0, isUndecided && answer == nil:
			continue
		case isUndecided:
			// The answer stays bound to the files that it was given for.
		case answer == nil:
			// Together, the members may reach a threshold that none of them reaches.
			answer = &whole.Answer
			answer.Conclusion = proof.NotAsked
		default:
			answer.Subject = whole.Subject
		}
		answers = append(answers, *answer)
	}
	return answers, err
}

// answerTo is the members' answer, or nil if none of them was asked. One unmet answer makes the whole unmet.
func (c Candidate) answerTo(q checks.Question) (answer *proof.Answer) {
	for _, member := range c.Members {
		for _, own := range member.Proof.Evidence {
			isSame := own.ID == q.ID && own.Definition == q.Definition
			if isSame && (answer == nil || answer.Conclusion != proof.Unmet) {
				answer = &own
			}
		}
	}
	return answer
}
