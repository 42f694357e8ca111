package resources

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/commands"
	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/plan"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
)

// CreateSteps create each resource that the ledger does not show as ready, and ensure the others.
// A name that is in use is refused now. With checkLate, only its own step refuses it.
func (m Manager) CreateSteps(place commands.Place, checkLate bool) (steps []plan.Step, _ error) {
	declared := place.Config.Worktree.Resources
	if len(declared) == 0 {
		return nil, nil
	}
	own, err := OwnedBy(m.Project, place.Checkout.Name())
	if err != nil {
		return nil, err
	}
	for order, resource := range declared {
		entry := &task.Resource{
			Version: task.LedgerFormat.Version(), Owner: place.Checkout.Name(), Name: resource.Name,
			Handle: place.Identity.Resource(resource.Name), Order: order, Phase: task.Intended,
			Retries: resource.Retries, Prunable: resource.Prunable, Env: place.Variables(),
			Destroy: place.Expand(resource.Destroy, resource.Name),
		}
		var recorded *task.Resource
		if i := slices.IndexFunc(own, func(other *task.Resource) bool { return other.Handle == entry.Handle }); i >= 0 {
			recorded = own[i]
		}
		switch {
		case resource.Managed() && (recorded == nil || recorded.Phase != task.Created):
			if !checkLate {
				if err := m.requireFreeName(place, entry); err != nil {
					return nil, err
				}
			}
			run := m.Shell.In(place, "create "+resource.Name, cmp.Or(resource.Create, ":"), resource.Name)
			steps = append(steps, plan.Step{
				Kind: "resource-create", Label: run.Command.Label, Note: run.Command.Script,
				Advisory: !resource.Required,
				Effect:   createResource{manager: m, place: place, command: run, entry: entry, halfMade: recorded},
			})
		case resource.Ensure != "" && (recorded != nil || task.IsReady(place.Checkout)):
			run := m.Shell.In(place, "ensure "+resource.Name, resource.Ensure, resource.Name)
			steps = append(steps, plan.Step{
				Kind: "resource-ensure", Label: run.Command.Label, Note: run.Command.Script,
				Advisory: true, Effect: run,
			})
		}
	}
	return steps, nil
}

// HalfMadeHints warn that the next setup destroys each resource whose create command has not succeeded.
// That command may have failed because the resource exists, and is someone else's.
func (m Manager) HalfMadeHints(checkout project.Checkout) (hints []result.Hint) {
	own, _ := OwnedBy(m.Project, checkout.Name())
	for _, entry := range own {
		if entry.Phase == task.Created || entry.Destroy == "" {
			continue
		}
		hints = append(hints, result.Hint{
			ID: "forget-resource",
			Text: "The next setup, or a removal, destroys " + entry.Handle + ". If that was there before, " +
				"as another clone's may be, take it off the ledger first, and give this worktree another id.",
			Command: text.Command("rm", entry.File),
		})
	}
	return hints
}

// createResource records the intent, runs the command, and records that it succeeded.
type createResource struct {
	manager Manager
	place   commands.Place
	command commands.Guarded
	entry   *task.Resource
	// halfMade is the entry of an earlier attempt, if there was one. What that left is destroyed first.
	halfMade *task.Resource
}

func (c createResource) Apply(ctx context.Context) error {
	m, entry := c.manager, c.entry
	if c.halfMade != nil {
		if err := m.requireFreeName(c.place, entry); err != nil {
			return err
		}
		if c.halfMade.Destroy != "" {
			m.Reporter.Progress("  first destroying what an earlier attempt left: " + c.halfMade.Destroy)
		}
		if err := m.destroy(ctx, c.halfMade, c.place.Checkout.Path); err != nil {
			return err
		}
	}
	file := filepath.Join(task.LedgerDir(m.Project), entry.Owner+ownerEnd+entry.Name+".json")
	if files.Exists(file) {
		// The worktree has changed its id, and still owns what it made under the old one.
		file = strings.TrimSuffix(file, ".json") + ownerEnd + entry.Handle + ".json"
	}
	if err := task.LedgerFormat.Write(file, *entry); err != nil {
		return err
	}
	// Of two runs that want one name, at least one sees the other's entry, since each looks after writing its own.
	if err := m.requireFreeName(c.place, entry); err != nil {
		_ = task.LedgerFormat.Remove(file)
		return err
	}
	if err := m.retry(ctx, entry.Retries, c.command.Apply); err != nil {
		return err
	}
	entry.Phase = task.Created
	return task.LedgerFormat.Write(file, *entry)
}
