package trial

import (
	"context"
	"os"
	"path/filepath"

	"git-discern/lib/checks"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/verb"
)

// FromPasses returns a pass without making a worktree, if every check has passed before with the same
// inputs. Otherwise it returns nil, whatever the cause: Run meets the same one, and gives the verdict.
func (t Trial) FromPasses(ctx context.Context) *proof.Record {
	p, commit := t.State.Project, t.Candidate.Commit()
	if t.Rerun || len(t.Scopes) > 0 || !checks.AnyHasInputs(p.Config) {
		return nil
	}
	// The gate keeps its records here in place of a worktree's git directory. The landing lock guards it.
	standIn := project.Checkout{GitDir: filepath.Join(p.StateDir(), "trial")}
	defer os.RemoveAll(standIn.GitDir)
	if os.RemoveAll(standIn.GitDir) != nil || proof.WriteAnswers(standIn.StateDir(), t.Answers) != nil {
		return nil
	}
	done := []string{"done", "--commit=" + commit, "--records=" + standIn.GitDir}
	if _, err := t.Runner.Spawn(ctx, p.Home(), "gate", done...); err != nil {
		return nil
	}
	if found := proof.Inspect(standIn.StateDir(), commit, true); found.Status == proof.Honored {
		return found.Record
	}
	return nil
}

// ReusedAction is the step that a pass from FromPasses is shown as.
func ReusedAction(note string) verb.Action {
	return verb.Action{
		Kind: "gate", Label: "gate", Note: note + "; every check has passed before, so none runs",
		Do: func() error { return nil },
	}
}
