package resources

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/naming"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/shell"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// DestroySteps take a worktree's resources down, the last one first. If they are advisory,
// a resource that cannot be destroyed is a warning, and stays on the ledger for prune.
func (m Manager) DestroySteps(checkout project.Checkout, advisory bool) (steps []plan.Step, _ error) {
	own, err := OwnedBy(m.Project, checkout.Name())
	sortLastFirst(own)
	for _, entry := range own {
		steps = append(steps, destroyStep(entry, advisory, destroyResource{m, entry, checkout}))
	}
	return steps, err
}

func sortLastFirst(entries []*task.Resource) {
	slices.SortStableFunc(entries, func(a, b *task.Resource) int { return b.Order - a.Order })
}

func destroyStep(entry *task.Resource, advisory bool, effect plan.Effect) plan.Step {
	return plan.Step{
		Kind: "resource-destroy", Label: "destroy " + entry.Name, Note: cmp.Or(entry.Destroy, entry.Handle),
		Advisory: advisory, Effect: effect,
	}
}

type destroyResource struct {
	manager  Manager
	entry    *task.Resource
	checkout project.Checkout
}

func (d destroyResource) Apply(ctx context.Context) error {
	// The resource dates from a time of trust, and its command may run a script that has been replaced since.
	if d.entry.Destroy != "" && files.Exists(d.checkout.Path) {
		if refusal := task.RefuseQuarantined(d.manager.Project, d.checkout); refusal != nil {
			return refusal
		}
	}
	return d.manager.destroy(ctx, d.entry, d.checkout.Path)
}

// movedTo is an entry for a worktree that is now in dir, so that its command cannot reach the old place.
func movedTo(dir string, entry task.Resource) *task.Resource {
	entry.Env = slices.Clone(entry.Env)
	for i, variable := range entry.Env {
		old, found := strings.CutPrefix(variable, shell.DirVariable+"=")
		if !found || old == "" || old == dir {
			continue
		}
		entry.Env[i] = shell.DirVariable + "=" + dir
		entry.Destroy = shell.ExpandDir(strings.ReplaceAll(entry.Destroy, old, "@dir@"), dir)
	}
	return &entry
}

var unexpandedToken = regexp.MustCompile(`@[a-z_]+@`)

// destroy runs the recorded command in dir, or in the main checkout if dir has gone. A failure keeps the entry.
// So does a name that another worktree holds too: prune destroys it when both have gone.
func (m Manager) destroy(ctx context.Context, entry *task.Resource, dir string) (err error) {
	if holder := otherHolder(m.Project, entry); holder != "" {
		m.Reporter.Warn(fmt.Sprintf(
			"%s is not destroyed, since %s has a resource whose name is the same in its first %d bytes",
			entry.Handle, holder, naming.LongestDatabaseName))
		return nil
	}
	if files.Exists(dir) {
		entry = movedTo(dir, *entry)
	} else {
		dir = m.Project.Home()
	}
	if token := unexpandedToken.FindString(strings.ReplaceAll(entry.Destroy, dir, "")); token != "" {
		err = result.Errorf(result.ApplyFailed,
			"the command that destroys %s has the unknown token %s, and was not run", entry.Handle, token)
	} else if entry.Destroy != "" {
		command := commands.Command{Label: "destroy " + entry.Name, Script: entry.Destroy, Dir: dir, Env: entry.Env}
		err = m.retry(ctx, entry.Retries, func(ctx context.Context) error { return m.Shell.Run(ctx, command) })
	}
	if err != nil {
		return verb.Explain(err).Hint("If "+entry.Handle+" is gone already, take it off the ledger.",
			text.Command("rm", entry.File))
	}
	return task.LedgerFormat.Remove(entry.File)
}
