package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

type doneData struct {
	// Head is the commit that carries the marker.
	Head       string   `json:"head,omitempty"`
	Proven     bool     `json:"worktree_proven"`
	Completion string   `json:"setup_completion,omitempty"`
	Coverage   coverage `json:"coverage"`
	// FailedStage is the label of the step that failed.
	FailedStage string `json:"failed_stage,omitempty"`
	// Lacked is the probe's.
	Lacked json.RawMessage `json:"lacked,omitempty"`
}

// completion is one `setup done`.
type completion struct {
	*run
	doneData
	// beforeMarker is set once this call has committed the marker.
	beforeMarker string
}

func (r *run) done() (verb.Report, error) {
	if err := r.enter(); err != nil {
		return verb.Report{}, err
	}
	if !r.onBranch() || r.project.Config.Path == "" {
		return verb.Report{}, r.outOfTurn("there is no setup to finish in this checkout")
	}
	c := &completion{run: r, doneData: doneData{Coverage: coverageOf(r.project.Config)}}
	if r.progress.Proven && !r.DryRun() {
		c.Head, c.Proven = r.project.Here.Head, true
		return c.summary("Setup is proven, and nothing has changed since"), nil
	}
	halfDone := r.halfDone()
	if err := r.requireClean("only a commit can be proven", git.Paths(halfDone)...); err != nil {
		return verb.Report{}, err
	}
	if !r.unproven {
		if err := verb.RequireInstalled("worktree", "gate"); err != nil {
			return verb.Report{}, err
		}
	}
	actions := c.actions(halfDone)
	if r.DryRun() {
		return verb.Preview("Finish setup", actions, "Coverage: "+c.Coverage.String()+"."), nil
	}
	if err := adoption.ForgetProbe(r.project.Here); err != nil {
		return verb.Report{}, err
	}
	if err := r.Execute(r.ctx, actions); err != nil {
		return verb.Report{}, c.fail(err)
	}
	if err := r.reread(); err != nil {
		return verb.Report{}, err
	}
	if c.Completion = completionOf(r.project.Config); r.unproven {
		return c.summary("Setup is marked complete, without proof"), nil
	}
	return c.summary("Setup is proven"), nil
}

func (c *completion) actions(halfDone []git.Change) (actions []verb.Action) {
	if len(halfDone) > 0 {
		actions = append(actions, verb.Action{Kind: "git", Label: "resume", Note: "take back our uncommitted edits of " + strings.Join(git.Paths(halfDone), " and "),
			Do: func() error { return c.putBack(halfDone) }})
	}
	proving := func(kind, label, note string, do func() error) verb.Action {
		if c.unproven {
			return verb.Action{Kind: kind, Label: label, Note: "--unproven"}
		}
		return verb.Action{Kind: kind, Label: label, Note: note, Do: do}
	}
	actions = append(actions,
		verb.Action{Kind: "git", Label: "refresh", Note: "commit the section for coding agents in " + adoption.AgentsFile, Do: c.commitRefresh},
		proving("gate", "doctor", "the installation and the config", c.consultDoctor),
		verb.Action{Kind: "git", Label: "marker", Note: "commit bootstrapped = true", Do: c.commitMarker},
		proving("gate", "worktree_probe", "that commit, in a fresh worktree", c.probe),
	)
	if len(c.project.Config.Repository.Ensure) > 0 {
		actions = append(actions, proving("repository-ensure", "ensure", "in the main checkout", c.ensure))
	}
	actions = append(actions, proving("gate", "gate", "in the main checkout", c.gate))
	for i := range actions {
		if c.progress.Proven {
			actions[i].Do, actions[i].Note = nil, "already proven"
		}
	}
	return actions
}

func (c *completion) commitRefresh() error {
	// If an earlier try added the section and it is gone, the user has opted out.
	earlier, _ := c.project.Git.Read("log", "-1", "--format=%H", "-S"+adoption.BeginMarker, "HEAD", "^"+c.trunk.Local.Name, "--")
	if earlier != "" && !adoption.IsManaged(c.project.Here.Path, c.project.Config) {
		return nil
	}
	plan, err := adoption.PlanRefresh(c.project.Here.Path, c.project.Config)
	if err != nil && verb.Explain(err).Slug == result.PreconditionFailed {
		// A file that is not ours to write is no reason to stay unadopted.
		c.Warn(adoption.AgentsFile + " stays as it is: " + err.Error())
		return nil
	}
	if err != nil || len(plan) == 0 {
		return err
	}
	return cmp.Or(c.commit("Tell coding agents how to use git discern", plan...), c.reread())
}

func (c *completion) consultDoctor() error {
	checks := slices.DeleteFunc(examine(c.Call, c.project), func(found check) bool { return found.Name == phaseCheck })
	installs := len(c.project.Config.Repository.Ensure)+len(c.project.Config.Worktree.Steps)+len(c.project.Config.Worktree.Ensure) > 0
	for i, found := range checks {
		if found.Name == "commands" && found.Status == fail && installs {
			// One of those may install the program. The probe will tell.
			checks[i].Status = warn
		}
		if checks[i].Status == warn {
			c.Warn(found.Detail + ". " + found.Fix)
		}
	}
	if failure := failureOf(slices.DeleteFunc(checks, func(found check) bool { return found.Status != fail })); failure != nil {
		return failure
	}
	return nil
}

// withMarker returns the content of a discern.toml that says setup is complete.
func withMarker(content string, unproven bool) (string, error) {
	before, err := config.Parse(config.FileName, content)
	if err != nil {
		return "", err
	}
	entries := [][2]string{{"schema_version", "1"}, {"bootstrapped", "true"}}
	if unproven {
		entries = append(entries, [2]string{"setup_completion", `"unproven"`})
	} else if before.Meta.Unproven {
		entries = append(entries, [2]string{"setup_completion", `"proven"`})
	}
	for _, entry := range entries {
		if content, err = config.Set(content, entry[1], "meta", entry[0]); err != nil {
			return "", err
		}
	}
	return content, nil
}

func (c *completion) commitMarker() (err error) {
	edit, err := adoption.Open(c.project.Here.Path, config.FileName)
	if err == nil {
		edit.New, err = withMarker(edit.Old, c.unproven)
	}
	if err == nil && edit.New != edit.Old {
		if err = c.commit("Mark the setup of git discern complete", edit); err == nil {
			c.beforeMarker = c.project.Here.Head
		}
	}
	if err == nil {
		c.Head, err = c.project.Git.Head()
	}
	return err
}

func (c *completion) probe() error {
	answer, err := c.Spawn(c.ctx, c.project.Here.Path, "worktree", "probe")
	c.Proven, c.Lacked = answer.Get("data.worktree_proven").Bool(), json.RawMessage(answer.Get("data.lacked").Raw)
	if err != nil {
		return err
	}
	return c.requireMarker(answer.Get("data.head").Str)
}

func (c *completion) gate() error {
	// An earlier failure of this very commit may have had its cause outside it.
	answer, err := c.Spawn(c.ctx, c.project.Here.Path, "gate", "done", "--rerun")
	if err := cmp.Or(err, c.requireMarker(answer.Get("data.head").Str)); err != nil {
		return err
	}
	return adoption.RecordProbe(c.project.Here, c.Head)
}

func (c *completion) requireMarker(proven string) error {
	if proven != c.Head {
		return result.Errorf(result.GateFailed, "HEAD moved from %s to %s meanwhile", git.ShortID(c.Head), git.ShortID(proven)).Hint("See what moved it.", "git reflog -5")
	}
	return nil
}

func (c *completion) fail(cause error) error {
	failure := verb.Explain(cause)
	if i := slices.IndexFunc(c.Steps, func(step result.Step) bool {
		return step.Outcome == result.StepFailed || step.Outcome == result.StepCancelled
	}); i >= 0 {
		c.FailedStage, c.Facts.FailedStage = c.Steps[i].Label, c.Steps[i].Label
		failure.Message = "setup stopped at " + c.FailedStage + ": " + failure.Message
	}
	if err := c.withdrawMarker(); err != nil {
		failure.Message += "\nthe marker could not be taken back, but setup accept will refuse it: " + err.Error()
	}
	c.Head = ""
	failure.Hints = slices.DeleteFunc(failure.Hints, func(hint result.Hint) bool { return hint.Command == "git discern worktree probe" })
	if failure.Data = c.doneData; c.ctx.Err() != nil {
		failure.Hints = slices.DeleteFunc(failure.Hints, func(hint result.Hint) bool { return hint.Command == "" })
		return failure.Hint("Try it again.", ours("done"))
	}
	return failure.Hint("Commit any fix, and try again.", ours("done"))
}

// withdrawMarker removes the marker's commit if this call made it and nothing is
// built on it. An older one may have been pushed or amended, so a new commit overrules it.
func (c *completion) withdrawMarker() error {
	if err := c.reread(); err != nil {
		return err
	}
	justMade := c.beforeMarker != "" && c.project.Here.Head == c.Head
	switch meta := c.project.Config.Meta; {
	case !c.onBranch():
		return errors.New("the checkout has left " + adoption.Branch)
	case !justMade && (!meta.Bootstrapped || meta.Unproven):
		return nil
	}
	edit, err := adoption.Open(c.project.Here.Path, config.FileName)
	if err == nil && slices.Contains(git.Paths(c.changes), edit.Path) {
		err = errors.New(edit.Path + " has been edited meanwhile")
	}
	if err == nil && justMade {
		// A reset would also unstage whatever the user has staged meanwhile.
		if _, err = c.project.Git.Write("update-ref", "-m", "setup: take the marker back", "HEAD", c.beforeMarker, c.Head); err != nil {
			return err
		}
		return c.putBack([]git.Change{{Path: edit.Path}})
	}
	if err == nil {
		edit.New, err = config.Set(edit.Old, "false", "meta", "bootstrapped")
	}
	if err != nil {
		return err
	}
	return c.commit("Reopen the setup of git discern", edit)
}

func (c *completion) summary(title string) verb.Report {
	probe := page.Field{Label: "Worktree", Value: "not proven", Tone: page.Warn}
	if c.Proven {
		probe = page.Field{Label: "Worktree", Value: "proven at " + git.ShortID(c.Head), Tone: page.Good}
	}
	return c.report(title, c.doneData, probe, page.Field{Label: "Coverage", Value: c.Coverage.String()})
}
