package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/page"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type beginData struct {
	Branch string   `json:"branch,omitempty"`
	Stacks []string `json:"stacks"`
	// Config is the content of the file, if this call writes it.
	Config        string   `json:"config,omitempty"`
	SuggestedKeys []string `json:"suggested_inherit_env,omitempty"`
}

func (r *run) begin() (verb.Report, error) {
	if r.print {
		return r.printProposal()
	}
	if err := r.enter(); err != nil {
		return verb.Report{}, err
	}
	if err := r.readyToBegin(); err != nil {
		return verb.Report{}, err
	}
	found, err := r.propose()
	if err != nil {
		return verb.Report{}, err
	}
	data := beginData{Branch: adoption.Branch, Stacks: found.stackNames(), SuggestedKeys: found.envKeys}
	if r.project.Config.Path == "" {
		data.Config = found.file() + unfinishedMeta
	}
	actions, err := r.beginActions(data.Config)
	if err != nil {
		return verb.Report{}, err
	}
	if len(actions) == 0 {
		return r.report("Setup has already begun", data), nil
	}
	if r.DryRun() {
		return data.preview(actions, found), nil
	}
	if err := r.obtainConsent(data); err != nil {
		return verb.Report{}, err
	}
	if err := r.Execute(r.ctx, actions); err != nil {
		return verb.Report{}, r.undoBegin(err)
	}
	if err := r.reread(); err != nil {
		return verb.Report{}, err
	}
	return r.report("Switched the main checkout to "+adoption.Branch, data,
		page.Field{Label: "Config", Value: r.project.Config.Path},
		page.Field{Label: "Found", Value: found.basis()},
		page.Field{Label: "Coverage", Value: coverageOf(r.project.Config).String()},
	), nil
}

func (r *run) printProposal() (verb.Report, error) {
	if err := cmp.Or(r.requireCheckout(), r.observe()); err != nil {
		return verb.Report{}, err
	}
	found, err := r.propose()
	data := beginData{Stacks: found.stackNames(), Config: found.file(), SuggestedKeys: found.envKeys}
	return verb.Report{Data: data, Render: func(p *page.Page) {
		if p.Markdown {
			p.Output(data.lines())
			return
		}
		for _, line := range data.lines() {
			p.Verbatim(line)
		}
	}}, err
}

func (d beginData) lines() []string { return strings.Split(strings.TrimSuffix(d.Config, "\n"), "\n") }

func (r *run) readyToBegin() error {
	p := r.project
	_, absent := os.Lstat(filepath.Join(p.Here.Path, config.FileName))
	switch {
	case p.Here.Head == "":
		return result.Errorf(result.NoTrunk, "there are no commits yet").Hint("Setup needs one to branch from.", "git add --all && git commit")
	case absent == nil && p.Config.Path == "":
		return result.Errorf(result.PreconditionFailed, "%s is in the way, and is no file that can be read", config.FileName).Hint("Mend it, or move it away.", "")
	case r.onBranch() && p.Config.Path == "":
		return r.requireClean("setup commits there")
	case r.onBranch():
		return nil
	case r.progress.Next.Text == "":
		return r.outOfTurn("this project has a discern.toml, and setup never overwrites one")
	case r.branch.ID != "":
		return r.outOfTurn("the branch " + adoption.Branch + " exists")
	case r.trunk.Name == "" || len(r.trunk.Tips()) == 0:
		return result.Errorf(result.NoTrunk, "cannot tell which branch is the trunk").Hint("Switch to it, or name it in DISCERN_TRUNK.", "git branch --all")
	case p.Here.Branch != r.trunk.Name:
		return result.Errorf(slugNotOnTrunk, "setup branches from the trunk, and the main checkout is not on %s", r.trunk.Name).
			Hint("If that is not the trunk, name the right one in DISCERN_TRUNK. Otherwise switch to it.", text.Command("git", "switch", r.trunk.Name))
	}
	return r.requireClean("setup switches it to another branch")
}

// beginActions leaves out what an earlier, interrupted call has done.
func (r *run) beginActions(content string) (actions []verb.Action, _ error) {
	p := r.project
	if !r.onBranch() {
		actions = append(actions, verb.Action{Kind: "git", Label: "switch", Note: "to a new branch " + adoption.Branch, Do: func() error {
			return r.switchTo(adoption.Branch, "--no-track", "--create")
		}})
	}
	if _, committed, err := p.Git.File(p.Here.Head, config.FileName); err != nil || committed && content == "" {
		return actions, err
	}
	if r.isIgnored(config.FileName) {
		return nil, result.Errorf(result.PreconditionFailed, "git ignores %s, so it cannot be committed", config.FileName).
			Hint("Take out the rule that this names.", p.Here.GitCommand("check-ignore", "--verbose", config.FileName))
	}
	edit, err := adoption.Open(p.Here.Path, config.FileName)
	if edit.Creates {
		edit.New = content
	}
	return append(actions, verb.Action{Kind: "git", Label: "commit", Note: config.FileName, Do: func() error {
		return r.commit("Configure git discern", edit)
	}}), err
}

const switchNotice = "The main checkout will be on " + adoption.Branch + " until setup accept switches it back."

func (d beginData) showFile(p *page.Page) {
	if d.Config != "" {
		p.Section(config.FileName)
		p.Output(d.lines())
	}
}

func (d beginData) preview(actions []verb.Action, found proposal) verb.Report {
	report := verb.Preview("Begin setup", actions, switchNotice, "Found: "+found.basis()+".")
	steps := report.Render
	report.Data, report.Render = d, func(p *page.Page) {
		steps(p)
		d.showFile(p)
	}
	return report
}

func (r *run) obtainConsent(data beginData) error {
	if r.yes {
		return nil
	}
	if r.Interactive() {
		r.Show(verb.Report{Render: func(p *page.Page) {
			data.showFile(p)
			p.Gap()
			p.Text(page.Normal, switchNotice)
		}})
		if r.Confirm(r.ctx, "Begin setup there?", "No", "Yes") {
			return nil
		}
	}
	return cmp.Or(context.Cause(r.ctx), error(result.Errorf(result.ConfirmationRequired, "nothing was changed: setup switches the main checkout to a new branch, which takes a yes").
		Hint("See what it would do.", ours("begin", "--dry-run")).
		Hint("If the owner agrees:", ours("begin", "--yes"))))
}

// undoBegin goes back to the trunk, if this call left it and has committed nothing.
func (r *run) undoBegin(cause error) error {
	before := r.project.Here
	now, err := project.Open(before.Path)
	if err != nil || r.onBranch() || now.Here.Branch != adoption.Branch || now.Here.Head != before.Head {
		return cause
	}
	failure := verb.Explain(cause)
	if err := errors.Join(r.switchTo(before.Branch), r.deleteBranch(before.Head)); err != nil {
		failure.Message += "\nnot everything could be undone: " + err.Error()
	}
	return failure
}
