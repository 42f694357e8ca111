package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/mattn/go-isatty"

	"git-discern/git-discern-worktree/internal/diff"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/pager"
	"git-discern/git-discern-worktree/internal/view"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

type diffOptions struct {
	request    diff.Request
	task, base string
	noPager    bool
	maxBytes   uint
	// args is the whole command line. The parser does not tell where the dashes stood, or what will be printed.
	args []string
}

func (c declarations) declareDiff(args []string) {
	opts := diffOptions{args: args}
	command := c.query(c.Command("diff", "Show all that a task would bring: its commits, and one patch from its base."),
		opts.diff)
	optionalTask(command, &opts.task)
	command.Arg("path", "Show only these paths.").PlaceHolder("[-- PATH...]").StringsVar(&opts.request.Paths)
	command.Flag("stat", "Count the changed lines of each file, in place of the patch.").BoolVar(&opts.request.Stat)
	command.Flag("committed", "Leave out uncommitted and untracked files.").BoolVar(&opts.request.Committed)
	command.Flag("base", "Compare with this commit or task, not the parent or the trunk.").
		PlaceHolder("REF").StringVar(&opts.base)
	command.Flag("max-bytes", "Cut the patch after the last line that fits into this size.").
		PlaceHolder("N").UintVar(&opts.maxBytes)
	command.Flag("no-pager", "Use no pager.").BoolVar(&opts.noPager)
}

func (opts *diffOptions) diff(ctx context.Context, w wiring) (verb.Report, error) {
	t, refs, err := trunk.Read(w.project)
	if err != nil {
		return verb.Report{}, err
	}
	request, err := opts.resolve(ctx, w, t, refs)
	if err != nil {
		return verb.Report{}, err
	}
	style, terminal := w.call.Style(), isatty.IsTerminal(os.Stdout.Fd())
	if !style.Markdown && !opts.has("--json") {
		noColor := style.Plain || opts.has("--no-color") || os.Getenv("NO_COLOR") != ""
		request.Display = &diff.Display{Terminal: terminal, NoColor: noColor, Width: style.Width}
	}
	d, err := diff.Read(ctx, w.project, request, t, refs)
	if err != nil {
		return verb.Report{}, err
	}
	if opts.maxBytes > 0 {
		d.Cut(opts.maxBytes)
	}
	if request.Display == nil {
		return view.Diff(d), nil
	}
	w.call.Record(verb.Report{})
	w.call.LeaveStdout()
	return view.Diff(diff.Result{}), show(w, view.DiffText(d, style), terminal && !opts.noPager)
}

func (opts *diffOptions) has(flag string) bool {
	options, _ := splitAtDashes(opts.args)
	return slices.Contains(options, flag)
}

// resolve tells the task from the paths, and finds it and the base.
func (opts *diffOptions) resolve(
	ctx context.Context, w wiring, t trunk.Trunk, refs map[string]git.Ref,
) (_ diff.Request, err error) {
	request, name := opts.request, opts.task
	_, afterDashes := splitAtDashes(opts.args)
	if len(afterDashes) > len(request.Paths) {
		request.Paths, name = afterDashes, ""
	}
	request.Subject, err = findSubject(w, name, refs)
	if err != nil && verb.Explain(err).Slug == result.UnknownTarget && afterDashes == nil && files.Exists(name) {
		// As with git, a file that exists needs no dashes.
		request.Paths = append([]string{name}, request.Paths...)
		request.Subject, err = findSubject(w, "", refs)
	}
	if err != nil {
		return request, err
	}
	if here := w.project.Here.Path; here != "" && project.Within(here, w.call.Dir()) {
		request.Prefix, _ = filepath.Rel(here, w.call.Dir())
	}
	if opts.base != "" {
		request.Base.Name, request.Base.ID, err = w.source().Resolve(ctx, opts.base, t, refs)
	}
	return request, err
}

func findSubject(w wiring, name string, refs map[string]git.Ref) (diff.Subject, error) {
	checkout, err := w.finder().Checkout(name)
	if err != nil {
		if parked, _ := w.finder().Parked(name, refs); parked != nil {
			branch := git.Worktree{Branch: parked.Branch, Head: refs[git.Heads+parked.Branch].ID}
			return diff.Subject{ID: parked.ID, Metadata: parked.Task, Checkout: project.Checkout{Worktree: branch}}, nil
		}
		return diff.Subject{}, err
	}
	subject := diff.Subject{ID: task.ID(w.project, checkout), Checkout: checkout}
	if subject.Metadata, err = task.ReadMetadata(checkout); err != nil {
		w.call.Warn("cannot tell whether it is built on another task: " + err.Error())
	}
	if !checkout.Linked() || task.NeedsCheckout(checkout) {
		w.call.Warn("the files of " + subject.ID + " are not in place, so only its commits are shown")
		subject.Checkout.Path = ""
	}
	return subject, nil
}

func show(w wiring, content string, mayPage bool) error {
	if mayPage {
		command, err := pager.ForDiff(w.project.Git)
		if err == nil && command != "" {
			if err = pager.Show(command, content); err == nil {
				return nil
			}
		}
		if err != nil {
			w.call.Warn(err.Error())
		}
	}
	_, err := io.WriteString(os.Stdout, content)
	return err
}
