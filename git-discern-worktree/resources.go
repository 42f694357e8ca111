package main

import (
	"cmp"
	"context"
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
	ledger, err := s.ledger()
	if err != nil {
		return nil, err
	}
	for order, resource := range s.config.Worktree.Resources {
		var recorded *task.Resource
		handle := s.identity.Resource(resource.Name)
		for _, entry := range ledger {
			if entry.Handle == handle && entry.Owner == s.checkout.Name() {
				recorded = entry
			} else if entry.Handle == handle {
				// A failed create would be undone by destroying the other worktree's resource.
				return nil, result.Errorf(result.Conflict, "the resource %s belongs to the worktree %s, which has the same id", handle, entry.Owner).
					Hint("Set another "+identity.IDVariable+" in this worktree's env file. If that worktree is gone, prune first.", "")
			}
		}
		switch {
		case resource.Managed() && (recorded == nil || recorded.Phase != task.Created):
			actions = append(actions, s.createAction(resource, order, recorded))
		case resource.Ensure != "" && (recorded != nil || task.IsReady(s.checkout)):
			action := s.command("resource-ensure", "ensure "+resource.Name, resource.Ensure, resource.Name)
			action.Advisory = true
			actions = append(actions, action)
		}
	}
	return actions, nil
}

func (s *setup) createAction(resource config.Resource, order int, halfMade *task.Resource) verb.Action {
	action := s.command("resource-create", "create "+resource.Name, cmp.Or(resource.Create, ":"), resource.Name)
	create := action.Do
	action.Advisory, action.Do = !resource.Required, func() error {
		if halfMade != nil {
			if err := s.destroy(s.ctx, halfMade, s.checkout.Path); err != nil {
				return err
			}
		}
		entry := task.Resource{
			Version: record.Version, Owner: s.checkout.Name(), Name: resource.Name, Handle: s.identity.Resource(resource.Name),
			Order: order, Phase: task.Intended, Retries: resource.Retries, Prunable: resource.Prunable, Env: s.variables(),
			Destroy: expand(resource.Destroy, s.identity, s.checkout.Path, resource.Name),
		}
		file := filepath.Join(task.LedgerDir(s.project), entry.Owner+"__"+entry.Name+".json")
		if exists(file) {
			// The worktree has changed its id, and still owns what it made under the old one.
			file = strings.TrimSuffix(file, ".json") + "__" + entry.Handle + ".json"
		}
		if err := record.Write(file, entry); err != nil {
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
	ledger, err := r.ledger()
	ledger = slices.DeleteFunc(ledger, func(entry *task.Resource) bool { return entry.Owner != checkout.Name() })
	slices.SortStableFunc(ledger, func(a, b *task.Resource) int { return b.Order - a.Order })
	for _, entry := range ledger {
		actions = append(actions, r.destroyAction(ctx, entry, checkout.Path))
	}
	return actions, err
}

func (r *run) destroyAction(ctx context.Context, entry *task.Resource, dir string) verb.Action {
	return verb.Action{Kind: "resource-destroy", Label: "destroy " + entry.Name, Note: cmp.Or(entry.Destroy, entry.Handle), Do: func() error {
		return r.destroy(ctx, entry, dir)
	}}
}

var unexpandedToken = regexp.MustCompile(`@[a-z_]+@`)

// destroy runs the recorded command in dir, or in the main checkout if dir has gone. A failure keeps the entry.
func (r *run) destroy(ctx context.Context, entry *task.Resource, dir string) (err error) {
	if !exists(dir) {
		dir = r.project.Home()
	}
	if token := unexpandedToken.FindString(strings.ReplaceAll(entry.Destroy, dir, "")); token != "" {
		err = result.Errorf(result.ApplyFailed, "the command that destroys %s has the unknown token %s, and was not run", entry.Handle, token)
	} else if entry.Destroy != "" {
		err = r.retrying(ctx, entry.Retries, func() error { return r.shell(ctx, "destroy "+entry.Name, entry.Destroy, dir, entry.Env) })
	}
	if err != nil {
		return verb.Explain(err).Hint("If "+entry.Handle+" is gone already, take it off the ledger.", text.Command("rm", entry.File))
	}
	return record.Remove(entry.File)
}
