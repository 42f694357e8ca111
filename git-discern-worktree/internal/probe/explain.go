package probe

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/include"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// explain turns a failure of setup or of the gate into one of the probe, whose worktree is gone by then.
func (p Prober) explain(ctx context.Context, stage string, err error, lacked []Lacking) *result.Error {
	verdict := &Result{Head: p.Project.Here.Head, FailedStage: stage}
	failure := verb.Explain(err)
	failure.Data = verdict
	if stage == stageSetup && (failure.Diagnostics != nil || ctx.Err() != nil) {
		// Start's last words are about a task. Only a command to clear up is of use here.
		failure.Hints = slices.DeleteFunc(failure.Hints, func(hint result.Hint) bool { return hint.Command == "" })
	}
	if ctx.Err() != nil {
		return suggestRetry(failure, "The probe has no verdict. Try it again.")
	}
	what := "the gate failed in a fresh worktree"
	if stage == stageSetup {
		what = "a fresh worktree could not be set up"
	}
	failure.Message = what + "\n" + failure.Message
	if failure.Diagnostics == nil {
		return failure
	}
	outputs := []string{failure.Message}
	for i, diagnostic := range failure.Diagnostics {
		// A command to reproduce it would have to run in the worktree.
		failure.Hints = slices.DeleteFunc(failure.Hints, func(hint result.Hint) bool {
			return hint.Command == diagnostic.ReproduceCmd
		})
		failure.Diagnostics[i].ReproduceCmd = cmdline.Worktree("probe")
		outputs = append(outputs, diagnostic.Output)
	}
	verdict.Lacked = lacked
	failure.Hints = append(failure.Hints, lackAdvice(lacked, strings.Join(outputs, "\n"), p.Project.Home())...)
	return suggestRetry(failure, "When you have committed a fix, try it again.")
}

// suggestRetry adds a hint with an ID of its own, by which `setup done` knows to leave it out.
func suggestRetry(failure *result.Error, advice string) *result.Error {
	hint := result.Hint{ID: "probe-again", Text: advice, Command: cmdline.Worktree("probe")}
	failure.Hints = append(failure.Hints, hint)
	return failure
}

// explainTeardown fails a probe whose gate passed, since every task would leave the same behind.
func (p Prober) explainTeardown(err error) error {
	failure := verb.Explain(err)
	failure.Message = "the gate passed, but the probe could not be torn down: " + failure.Message
	failure.Data = Result{Head: p.Project.Here.Head, Proven: true, FailedStage: stageTeardown}
	failure.Hints = nil
	return failure.Hint(clearAdvice, cmdline.Worktree("prune"))
}

// lackAdvice offers to copy a file only if the failure names it: many are build output, or someone's data.
func lackAdvice(lacked []Lacking, output, home string) (hints []result.Hint) {
	const most = 3
	var others []Lacking
	var otherPaths []string
	for _, item := range lacked {
		hint := result.Hint{ID: "probe-lacked",
			Text: "The main checkout has " + item.Path + ", and the probe lacked it. "}
		switch {
		case item.Table == "worktree":
			hint.Text = "The probe lacked keys of the main checkout's " + item.Path +
				". To bring them, set this under [worktree] in discern.toml: " + item.Line
		case item.Table != "":
			hint.Text += "To install it, set this under [" + item.Table + "] in discern.toml: " + item.Line
		case strings.Contains(output, path.Base(item.Path)) && len(hints) < most:
			hint.Text += "To copy it into every worktree, name it in " + include.FileName + "."
			hint.Command = text.Command("printf", `\n%s\n`, item.Line) + " >>" +
				text.Quote(filepath.Join(home, include.FileName))
		default:
			others, otherPaths = append(others, item), append(otherPaths, item.Path)
			continue
		}
		hints = append(hints, hint)
	}
	if len(others) > 0 {
		hints = append(hints, result.Hint{ID: "probe-lacked",
			Text: "These ignored paths of the main checkout were not in the probe: " + text.List(otherPaths, 10) +
				". If one is needed, have a command under [worktree.setup] make it, or copy it with a line in " +
				include.FileName + ", such as " + others[0].Line})
	}
	return hints
}
