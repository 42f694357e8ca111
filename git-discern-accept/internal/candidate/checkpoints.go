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

// questions are those that the gate would stop for at commit, if the trunk were at base.
func (b *Builder) questions(base, commit string) (asked []proof.Answer, _ error) {
	if b.Rules == nil {
		return nil, nil
	}
	stops := slices.DeleteFunc(checks.Checkpoints(b.Rules), func(c config.Checkpoint) bool {
		return c.Mode != checks.StopMode
	})
	if len(stops) == 0 {
		return nil, nil
	}
	then := b.state.Trunk
	then.Local.ID = base
	change, err := then.OwnChange(b.state.Git, commit)
	content := checks.Content(change.Files)
	for _, checkpoint := range stops {
		if question, files := checks.Ask(checkpoint, content); len(files) > 0 {
			asked = append(asked, question)
		}
	}
	return asked, err
}

// requireAnswers holds each member to its own answers, as if it landed alone after those before it.
func (b *Builder) requireAnswers(m Member) error {
	asked, err := b.questions(m.From, m.Commit)
	if err != nil {
		return err
	}
	var open []string
	for _, question := range asked {
		if !slices.ContainsFunc(m.Proof.Evidence, func(a proof.Answer) bool {
			return a.ID == question.ID && a.Definition == question.Definition && a.Subject == question.Subject
		}) {
			open = append(open, question.ID+": "+strings.Join(strings.Fields(question.Question), " "))
		}
	}
	if len(open) == 0 {
		return nil
	}
	failure := result.Errorf(result.AwaitingDeclaration,
		"%s did not land: merged into %s, a checkpoint needs a new answer\n%s",
		m.EffortID, b.state.Trunk.Name, strings.Join(open, "\n")).
		Hint("Bring the trunk into the task, answer there, and accept again.", m.MendCommand(b.state))
	return &submission.Setback{Cause: "Merged with the trunk, a checkpoint needs a new answer.", Failure: failure}
}

// Answers are for the gate on the whole candidate, which asks each question once about all of its files.
// Add has seen to it that every member has answered for its own. One unmet answer makes the whole unmet.
func (b *Builder) Answers(c Candidate) ([]proof.Answer, error) {
	asked, err := b.questions(c.Base, c.Commit())
	for i, question := range asked {
		for _, member := range c.Members {
			for _, own := range member.Proof.Evidence {
				isSame := own.ID == question.ID && own.Definition == question.Definition
				if isSame && asked[i].Conclusion != proof.Unmet {
					own.Subject = question.Subject
					asked[i] = own
				}
			}
		}
	}
	return asked, err
}
