package main

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/page"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

type startOptions struct {
	operand, name, title, brief string
	from, branch                string
	fetch, printPath, trust     bool
	// ownerLock makes the worktree a temporary one.
	ownerLock string
}

func (c commands) declareStart() {
	var opts startOptions
	command := c.effect(c.Command("start", "Make a branch and a ready worktree for a new task."), opts.start)
	command.Arg("name", "The task's title, and the source of its id. The default is a codename.").
		StringVar(&opts.operand)
	command.Flag("name", "The same as NAME.").StringVar(&opts.name)
	command.Flag("title", "The title, if it is not the name.").PlaceHolder("TEXT").StringVar(&opts.title)
	command.Flag("brief", "One line on what the task is for.").PlaceHolder("TEXT").StringVar(&opts.brief)
	command.Flag("from", "Begin at this commit or task, not the trunk. A parked task is resumed.").
		PlaceHolder("REF").StringVar(&opts.from)
	command.Flag("branch", "Work on this local or remote branch, under its own name.").
		PlaceHolder("BRANCH").StringVar(&opts.branch)
	command.Flag("fetch", "Fetch first.").BoolVar(&opts.fetch)
	command.Flag("trust", trustHelp).BoolVar(&opts.trust)
	command.Flag("print-path", "Print only the worktree's path on stdout.").BoolVar(&opts.printPath)
	command.Flag("temporary", "For other verbs: make no task, but scratch space that lasts while this lock is held.").
		Hidden().StringVar(&opts.ownerLock)
}

type startData struct {
	ID          string       `json:"id"`
	Branch      string       `json:"branch"`
	Path        string       `json:"path"`
	Port        int          `json:"port"`
	From        string       `json:"from"`
	BehindTrunk int          `json:"behind_trunk,omitempty"`
	Task        task.Summary `json:"task"`
	NameNote    string       `json:"name_note,omitempty"`
	trustData
}

func (opts *startOptions) check() (err error) {
	switch {
	case opts.operand != "" && opts.name != "":
		return result.Errorf(result.InvalidArguments, "the name is given twice").
			Hint("Put a name of several words in quotes.", "")
	case opts.from != "" && opts.branch != "":
		return result.Errorf(result.InvalidArguments, "--from and --branch cannot be combined").
			Hint("--from makes a new branch, and --branch uses one that exists.", "")
	}
	opts.name = cmp.Or(opts.name, opts.operand)
	if opts.title, err = checkWording("title", cmp.Or(opts.title, opts.name), longestTitle); err != nil {
		return err
	}
	opts.brief, err = checkWording("brief", opts.brief, longestBrief)
	return err
}

// command is this start of a new branch, ready to paste.
func (opts *startOptions) command() string {
	words := []string{"git", "discern", "start"}
	title := opts.title
	if title == opts.name {
		title = ""
	}
	flags := [][2]string{{"--name=", opts.name}, {"--title=", title}, {"--brief=", opts.brief}, {"--from=", opts.from}}
	for _, flag := range flags {
		if flag[1] != "" {
			words = append(words, flag[0]+flag[1])
		}
	}
	if opts.trust {
		words = append(words, "--trust")
	}
	return text.Command(words...)
}

func (opts *startOptions) start(r *run) (verb.Report, error) {
	w, plan, err := opts.create(r)
	if err != nil {
		return verb.Report{}, err
	}
	data := startData{
		ID: w.identity.ID, Branch: w.checkout.Branch, Path: w.checkout.Path, Port: w.identity.Port(),
		From: w.from, BehindTrunk: w.behindTrunk, NameNote: w.nameNote,
		Task:      w.metadata.Summarize(w.identity.ID, w.checkout.Branch, nil),
		trustData: w.untrusted.data(),
	}
	r.Facts.Target, r.Facts.From = data.Branch, data.From
	if r.DryRun() {
		details := []string{"A real run draws the end of a new id afresh."}
		if len(data.PassedOver) > 0 {
			details = append(details, "Without --trust, the trunk's settings replace the branch's "+
				strings.Join(data.PassedOver, ", ")+".")
		}
		preview := verb.Preview("Start "+data.Task.Title, plan, details...)
		preview.Data = data
		return preview, nil
	}
	if data.NameNote != "" {
		r.Warn(data.NameNote)
	}
	if opts.ownerLock == "" {
		warnOfLackingHooks(r.project, w.hooksDir, w.checkout, r.Warn)
	}
	hints := []result.Hint{{ID: "enter-worktree", Text: "Work in the new worktree.",
		Command: text.Command("cd", data.Path)}}
	if data.BehindTrunk > 0 {
		hints = append(hints, result.Hint{ID: "update",
			Text:    "It lacks " + text.Count(data.BehindTrunk, "commit") + " of the trunk.",
			Command: text.Command("git", "discern", "update", data.ID)})
	}
	for _, hint := range w.untrusted.hints(data.ID) {
		hints = append(hints, hint)
		if opts.printPath {
			r.Warn(hint.String())
		}
	}
	return verb.Report{Data: data, Hints: hints, Render: func(p *page.Page) {
		if opts.printPath {
			p.Verbatim(data.Path)
			return
		}
		p.Title("Ready: " + data.Task.Title)
		p.Fields(
			page.Field{Label: "Id", Value: data.ID},
			page.Field{Label: "Branch", Value: p.Join(data.Branch, "from "+data.From)},
			page.Field{Label: "Port", Value: strconv.Itoa(data.Port)},
		)
		p.Hints("Next action", hints)
	}}, nil
}

// create makes the worktree, or in a dry run only plans it. A failure is undone.
func (opts *startOptions) create(r *run) (*newWorktree, []verb.Action, error) {
	w, refs, err := opts.prepare(r)
	if err != nil {
		return nil, nil, err
	}
	registry, err := r.lockRegistry(r.ctx)
	if err != nil {
		return nil, nil, err
	}
	defer registry.Release()
	if err := opts.chooseID(w, refs); err != nil {
		return nil, nil, err
	}
	if w.makesBranch {
		w.metadata.MadeBranch = w.checkout.Branch
	}
	making, makingErr := w.makingActions(registry)
	settingUp, setupErr := w.actions()
	plan := slices.Concat(making, settingUp)
	if err := cmp.Or(makingErr, setupErr); err != nil || r.DryRun() {
		return w, plan, err
	}
	undoable := plan
	if w.returning != nil {
		undoable = making
	}
	if err := r.Execute(r.ctx, undoable); err != nil {
		registry.Release()
		return nil, nil, w.undo(context.WithoutCancel(r.ctx), err)
	}
	if w.returning != nil {
		return w, nil, w.setUpAgain(settingUp)
	}
	return w, nil, nil
}

func (opts *startOptions) prepare(r *run) (*newWorktree, map[string]git.Ref, error) {
	if err := opts.check(); err != nil {
		return nil, nil, err
	}
	t, refs, err := r.readTrunk(opts.fetch, cmp.Or(opts.from, opts.branch))
	if err != nil {
		return nil, nil, err
	}
	w := &newWorktree{setup: setup{run: r}}
	if err := opts.findSource(w, t, refs); err != nil {
		return nil, nil, err
	}
	if w.metadata.Untrusted, err = opts.startsUntrusted(w); err != nil {
		return nil, nil, err
	}
	if err := w.readSettingsAtHead(); err != nil {
		return nil, nil, err
	}
	here := r.project.Config
	mayMislead := r.project.Here.Main && here.Path != "" && opts.ownerLock == "" && w.untrusted == nil
	if mayMislead && !reflect.DeepEqual(here.Worktree, w.config.Worktree) {
		r.Warn("[worktree] in " + here.Path + " differs from what is committed on " + w.from +
			", and the committed one applies")
	}
	return w, refs, nil
}

// startsUntrusted decides what the new worktree's metadata says of trust.
func (opts *startOptions) startsUntrusted(w *newWorktree) (bool, error) {
	p := w.project
	switch {
	case opts.trust:
		return false, nil
	case w.resumes != nil:
		return isUntrusted(p, w.resumes.Task, w.checkout.Head)
	case opts.branch != "":
		// Even if it has no commits of its own yet, the next pull may bring some.
		return true, nil
	case opts.ownerLock != "" && w.checkout.Head == p.Here.Head:
		// A probe is a copy of the checkout that asks for it.
		return isUntrustedCheckout(p, p.Here)
	case opts.from == "" && (p.Here.GitDir == p.CommonDir || p.Config.Repository.Trunk == ""):
		// No task's discern.toml had a say in which branch is the trunk.
		return false, nil
	case opts.from == "":
		if untrusted, err := isUntrustedCheckout(p, p.Here); err != nil || !untrusted {
			return false, err
		}
	}
	return isForeign(p, w.checkout.Head)
}
