package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-discern/lib/config"
	"git-discern/lib/identity"
	"git-discern/lib/project"
	"git-discern/lib/record"
	"git-discern/lib/result"
	"git-discern/lib/task"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (r *run) ledger() ([]*task.Resource, error) {
	ledger, err := task.Ledger(r.project)
	if err != nil {
		err = result.Errorf(result.ReadFailed, "cannot read the resource ledger: %v", err).
			Hint("Destroy that resource by hand if it exists, then delete the file.", "")
	}
	return ledger, err
}

// resourceActions creates each resource that the ledger does not show as ready, and ensures the others.
func (s *setup) resourceActions() (actions []verb.Action, _ error) {
	if len(s.config.Worktree.Resources) == 0 {
		return nil, nil
	}
	own, err := resourcesOf(s.project, s.checkout.Name())
	if err != nil {
		return nil, err
	}
	for order, resource := range s.config.Worktree.Resources {
		entry := &task.Resource{
			Version: record.Version, Owner: s.checkout.Name(), Name: resource.Name,
			Handle: s.identity.Resource(resource.Name), Order: order, Phase: task.Intended,
			Retries: resource.Retries, Prunable: resource.Prunable, Env: s.variables(),
			Destroy: expand(resource.Destroy, s.identity, s.checkout.Path, resource.Name),
		}
		var recorded *task.Resource
		if i := slices.IndexFunc(own, func(other *task.Resource) bool { return other.Handle == entry.Handle }); i >= 0 {
			recorded = own[i]
		}
		switch {
		case resource.Managed() && (recorded == nil || recorded.Phase != task.Created):
			// A task that comes back must get its work first, and a worktree in which to set another id.
			if s.returning == nil {
				if err := s.requireFreeName(entry); err != nil {
					return nil, err
				}
			}
			actions = append(actions, s.createAction(resource, entry, recorded))
		case resource.Ensure != "" && (recorded != nil || task.IsReady(s.checkout)):
			action := s.command("resource-ensure", "ensure "+resource.Name, resource.Ensure, resource.Name)
			action.Advisory = true
			actions = append(actions, action)
		}
	}
	return actions, nil
}

// requireFreeName is requireOwnName, with the way to another name.
func (s *setup) requireFreeName(entry *task.Resource) error {
	failure := requireOwnName(s.project, s.identity, entry)
	if failure == nil {
		return nil
	}
	if !s.checkout.Linked() {
		return failure.Hint("Commit a shorter slug under [project] in "+config.FileName+", so that ids have room.", "")
	}
	line := identity.IDVariable + "=" + idShapeFor("task", s.config, false).draw()
	for _, file := range slices.Backward(s.config.Worktree.EnvFiles) {
		if ignored, _ := clientOf(s.checkout).Ignores(file); ignored {
			add := text.Command("printf", `\n%s\n`, line) + " >>" + text.Quote(filepath.Join(s.checkout.Path, file))
			return failure.Hint("Give this worktree another id.", add+" && "+ours("setup", s.checkout.Path))
		}
	}
	return failure.Hint("Give this worktree another id: put "+line+" into an env file of it that git ignores.", "")
}

func (s *setup) createAction(resource config.Resource, entry, halfMade *task.Resource) verb.Action {
	action := s.command("resource-create", "create "+resource.Name, cmp.Or(resource.Create, ":"), resource.Name)
	create := action.Do
	action.Advisory, action.Do = !resource.Required, func() error {
		if halfMade != nil {
			if err := s.requireFreeName(entry); err != nil {
				return err
			}
			if err := s.destroy(s.ctx, halfMade, s.checkout.Path); err != nil {
				return err
			}
		}
		file := filepath.Join(task.LedgerDir(s.project), entry.Owner+ownerEnd+entry.Name+".json")
		if exists(file) {
			// The worktree has changed its id, and still owns what it made under the old one.
			file = strings.TrimSuffix(file, ".json") + ownerEnd + entry.Handle + ".json"
		}
		if err := record.Write(file, entry); err != nil {
			return err
		}
		// Of two runs that want one name, at least one sees the other's entry, since each looks after writing its own.
		if err := s.requireFreeName(entry); err != nil {
			_ = record.Remove(file)
			return err
		}
		if err := s.retrying(s.ctx, resource.Retries, create); err != nil {
			return err
		}
		entry.Phase = task.Created
		return record.Write(file, entry)
	}
	return action
}

// destroyActions takes a worktree's resources down, the last one first.
func (r *run) destroyActions(ctx context.Context, checkout project.Checkout) (actions []verb.Action, _ error) {
	ledger, err := resourcesOf(r.project, checkout.Name())
	slices.SortStableFunc(ledger, func(a, b *task.Resource) int { return b.Order - a.Order })
	for _, entry := range ledger {
		actions = append(actions, r.destroyAction(ctx, entry, checkout.Path))
	}
	return actions, err
}

func (r *run) destroyAction(ctx context.Context, entry *task.Resource, dir string) verb.Action {
	note := cmp.Or(entry.Destroy, entry.Handle)
	return verb.Action{Kind: "resource-destroy", Label: "destroy " + entry.Name, Note: note, Do: func() error {
		return r.destroy(ctx, entry, dir)
	}}
}

// movedTo is an entry for a worktree that is now in dir, so that its command cannot reach the old place.
func movedTo(dir string, entry task.Resource) *task.Resource {
	entry.Env = slices.Clone(entry.Env)
	for i, variable := range entry.Env {
		old, found := strings.CutPrefix(variable, dirVariable+"=")
		if !found || old == "" || old == dir {
			continue
		}
		entry.Env[i] = dirVariable + "=" + dir
		entry.Destroy = expandDir(strings.ReplaceAll(entry.Destroy, old, "@dir@"), dir)
	}
	return &entry
}

var unexpandedToken = regexp.MustCompile(`@[a-z_]+@`)

// destroy runs the recorded command in dir, or in the main checkout if dir has gone. A failure keeps the entry.
// So does a name that another worktree holds too: prune destroys it when both have gone.
func (r *run) destroy(ctx context.Context, entry *task.Resource, dir string) (err error) {
	if holder := otherHolder(r.project, entry); holder != "" {
		r.Warn(fmt.Sprintf("%s is not destroyed, since %s has a resource whose name is the same in its first %d bytes",
			entry.Handle, holder, longestDatabaseName))
		return nil
	}
	if exists(dir) {
		entry = movedTo(dir, *entry)
	} else {
		dir = r.project.Home()
	}
	if token := unexpandedToken.FindString(strings.ReplaceAll(entry.Destroy, dir, "")); token != "" {
		err = result.Errorf(result.ApplyFailed,
			"the command that destroys %s has the unknown token %s, and was not run", entry.Handle, token)
	} else if entry.Destroy != "" {
		err = r.retrying(ctx, entry.Retries, func() error {
			return r.shell(ctx, "destroy "+entry.Name, entry.Destroy, dir, entry.Env)
		})
	}
	if err != nil {
		return verb.Explain(err).Hint("If "+entry.Handle+" is gone already, take it off the ledger.",
			text.Command("rm", entry.File))
	}
	return record.Remove(entry.File)
}
