package history

import (
	"context"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// addition puts one task on one base.
type addition struct {
	*Builder
	ctx  context.Context
	repo git.Client
	task Task
	// start is what the task is added to, and base the first parent of what is made.
	// They differ only if the task brings commits of the remote trunk along.
	start, base string
	// ours is what the task is merged with. It has the files of base, and is base itself
	// unless some of the task's commits have landed before, by a squash or a rebase.
	ours string
	// unmerged are the task's commits that base lacks, and own those of them that have not landed in any way.
	unmerged, own graph
	result        Result
}

func (b *Builder) newAddition(ctx context.Context, repo git.Client, base string, task Task) *addition {
	return &addition{Builder: b, ctx: ctx, repo: repo.WithContext(ctx), task: task, start: base, base: base, ours: base}
}

// plan fills in all of the result but a Commit that has yet to be made.
func (a *addition) plan() error {
	a.result.Original = a.task.Commit
	if a.strategy == Rebase && a.task.Message != "" {
		return result.Errorf(result.InvalidArguments, "a rebase keeps the messages of the commits, and takes no other").
			Hint("Leave out --message, or squash the task.",
				a.acceptCommand("--strategy=squash", "--message="+a.task.Message))
	}
	if err := a.readCommits(); err != nil {
		return err
	}
	if len(a.own) == 0 {
		a.result.Commit, a.result.Contained = a.base, true
		return nil
	}
	if err := a.verifySignature(); err != nil {
		return err
	}
	if a.result.How = a.choose(); a.result.Rewritten() {
		if err := a.passPublished(); err != nil {
			return err
		}
		a.result.How = a.choose()
	}
	a.result.Commits = len(a.own)
	if a.result.How == Rebase && a.own.hasRoot() {
		return a.refuse("holds an unrelated history, which cannot be rebased", "",
			"Squash it, or merge it.", a.acceptCommand("--strategy=squash"))
	}
	if err := a.findTree(); err != nil || len(a.result.Conflicts) > 0 {
		return err
	}
	changes, err := a.repo.TreeChanges("", a.start, a.result.Tree, "--")
	if err != nil {
		return err
	}
	if a.result.Changes = changes; a.result.How == FastForward {
		a.result.Commit = a.task.Commit
	}
	return a.requireSubmodules()
}

func (a *addition) readCommits() error {
	originals, err := a.originalsIn(a.repo, a.start)
	if err != nil {
		return err
	}
	if a.unmerged, err = readGraph(a.repo, a.task.Commit, a.base); err != nil {
		return err
	}
	a.own, err = a.unmerged.without(a.repo, a.task.Commit, a.base, originals)
	return err
}

// choose takes the task's commit as it is wherever the strategy would give the same history.
func (a *addition) choose() string {
	// After an update the task contains the trunk, but as a second parent. To fast-forward
	// to that would push the trunk's own commits off its first-parent line.
	_, foot := a.own.firstParents(a.task.Commit)
	switch {
	case len(a.own) == 0:
		return FastForward
	case foot != a.base:
	case a.strategy == Merge && a.settings.fastForward != never && a.task.Message == "",
		a.strategy == Rebase && !a.own.hasMerge(),
		a.strategy == Squash && len(a.own) == 1 && !a.own.hasMerge() && a.keepsMessage():
		return FastForward
	}
	return a.strategy
}

// passPublished fast-forwards the base over the commits that the task has from the remote trunk.
// To squash or copy those would set the local trunk apart from the remote one for good.
func (a *addition) passPublished() error {
	remote := a.options.Trunk.Remote
	if remote.ID == "" || remote.ID == a.options.Trunk.Local.ID {
		return nil
	}
	forks, err := a.repo.MergeBases(a.ctx, a.task.Commit, remote.ID)
	i := slices.IndexFunc(forks, func(fork string) bool { return a.own[fork] != nil })
	if i < 0 {
		return err
	}
	if _, foot := a.own.firstParents(forks[i]); foot != a.base {
		name := git.ShortName(remote.Name)
		command := a.acceptCommand("--strategy=merge")
		if home := a.hooks.home; home != nil && home.Holds(a.options.Trunk.Name) {
			command = a.requeueAfter(home.GitCommand("merge", "--ff", "--no-edit", remote.Name))
		}
		return a.refuse(
			"has commits of "+name+" that "+a.options.Trunk.Name+" lacks, and a "+a.strategy+" would rewrite them", "",
			"Let the trunk have them as they are.", command)
	}
	a.base, a.ours = forks[i], forks[i]
	return a.readCommits()
}

// findTree works out the files that the trunk gets, which are the same under every strategy.
func (a *addition) findTree() (err error) {
	if len(a.unmerged) == 0 {
		// The task is a part of the remote trunk.
		a.result.SameFiles = true
		a.result.Tree, err = a.treeOf(a.task.Commit)
		return err
	}
	// Git cannot see that a squashed commit has landed, and would take later edits of its lines for conflicts.
	if landed := a.own.parentsAmong(a.unmerged); len(landed) > 0 {
		parents := append([]string{a.base}, landed...)
		if a.ours, err = a.repo.CommitAnonymously("Scratch", a.base+"^{tree}", parents...); err != nil {
			return err
		}
	}
	submitted := a.unmerged[a.task.Commit].tree
	if a.unmerged.hasParent(a.base) {
		a.result.Tree = submitted
	} else {
		a.result.Tree, a.result.Conflicts, err = a.mergeTree(a.ours, a.task.Commit)
	}
	a.result.SameFiles = a.result.Tree == submitted
	return err
}

func (a *addition) treeOf(id string) (string, error) {
	if c := a.unmerged[id]; c != nil {
		return c.tree, nil
	}
	return git.Line(a.repo.Read("rev-parse", "--verify", id+"^{tree}"))
}

// mergeTree runs in the task's checkout, whose .gitattributes choose the merge drivers.
func (a *addition) mergeTree(ours, theirs string) (tree string, conflicts []string, _ error) {
	client := a.repo
	if a.task.Checkout.Linked() {
		client.Dir, client.GitDir = a.task.Checkout.Path, ""
	}
	return client.MergeTree(ours, theirs)
}

// refuse takes a problem that follows the task's name in a sentence, and what git or a hook said about it.
func (a *addition) refuse(problem, said, advice, command string) *Refusal {
	failure := result.Errorf(result.PreconditionFailed, "%s", strings.TrimSpace(a.task.ID+" "+problem+"\n"+said))
	return &Refusal{Reason: "It " + problem + ".", Failure: failure.Hint(advice, command)}
}

func (a *addition) acceptCommand(flags ...string) string {
	return text.Command(append([]string{"git", "discern", "accept", "--target", a.task.ID}, flags...)...)
}

// resubmitAfter is a command that changes the task's commit, followed by those that submit the new one.
func (a *addition) resubmitAfter(words ...string) string {
	return a.task.Checkout.GitCommand(words...) + " && " + a.resubmission()
}

func (a *addition) resubmission() string {
	return a.requeueAfter(a.task.Checkout.GitCommand("discern", "done"))
}

// requeueAfter is for a command that mends something outside the task's commits. A task that was
// set back waits until it is submitted again, whatever has become of the cause.
func (a *addition) requeueAfter(command string) string {
	return command + " && " + a.task.Checkout.GitCommand("discern", "accept", "queue")
}
