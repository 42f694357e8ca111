package adopt

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/git"
)

// withMarker returns the content of a discern.toml that has the marker of a complete setup: bootstrapped = true.
func withMarker(content string, unproven bool) (string, error) {
	before, err := config.Parse(config.FileName, content)
	if err != nil {
		return "", err
	}
	type setting struct{ key, value string }
	settings := []setting{{"schema_version", "1"}, {"bootstrapped", "true"}}
	if unproven {
		settings = append(settings, setting{"setup_completion", `"unproven"`})
	} else if before.Meta.Unproven {
		settings = append(settings, setting{"setup_completion", `"proven"`})
	}
	for _, s := range settings {
		if content, err = config.Set(content, s.value, "meta", s.key); err != nil {
			return "", err
		}
	}
	return content, nil
}

func (d *Completion) commitMarker() error {
	c := d.checkout
	edit, err := adoption.Open(c.root(), config.FileName)
	if err != nil {
		return err
	}
	if edit.New, err = withMarker(edit.Old, d.unproven); err != nil {
		return err
	}
	if edit.New != edit.Old {
		if err := c.writer().Commit("Mark the setup of git discern complete", edit); err != nil {
			return err
		}
		d.beforeMarker = c.Project.Here.Head
	}
	d.Head, err = c.Project.Git.Head()
	return err
}

// withdrawMarker removes the marker's commit if this plan made it and nothing is
// built on it. An older one may have been pushed or amended, so a new commit overrules it.
func (d *Completion) withdrawMarker(ctx context.Context) error {
	c := d.checkout
	if err := c.Reload(); err != nil {
		return err
	}
	if !c.OnBranch() {
		return errors.New("the checkout has left " + adoption.Branch)
	}
	justMade := d.beforeMarker != "" && c.Project.Here.Head == d.Head
	if meta := c.Project.Config.Meta; !justMade && (!meta.Bootstrapped || meta.Unproven) {
		return nil
	}
	edit, err := adoption.Open(c.root(), config.FileName)
	if err != nil {
		return err
	}
	if slices.Contains(git.Paths(c.Changes), edit.Path) {
		return errors.New(edit.Path + " has been edited meanwhile")
	}
	if justMade {
		// A reset would also unstage whatever the user has staged meanwhile.
		back := git.RefUpdate{Name: "HEAD", New: d.beforeMarker, Old: d.Head}
		if err := c.Project.Git.UpdateRefs(ctx, "setup: take the marker back", back); err != nil {
			return err
		}
		return c.discard([]git.Change{{Path: edit.Path}})
	}
	if edit.New, err = config.Set(edit.Old, "false", "meta", "bootstrapped"); err != nil {
		return err
	}
	return c.writer().Commit("Reopen the setup of git discern", edit)
}

func (c *Checkout) discard(changes []git.Change) error {
	if err := c.writer().Discard(changes); err != nil {
		return err
	}
	return c.Reload()
}

// ownUncommittedEdits lists the changed files that hold no change but ours, as a kill before a commit leaves them.
func (c *Checkout) ownUncommittedEdits() (changes []git.Change) {
	for _, ours := range []struct {
		name  string
		apply func(content string) (string, error)
	}{{adoption.AgentsFile, adoption.WithBlock}, {config.FileName, withAllMeta}} {
		file, err := adoption.Open(c.root(), ours.name)
		i := slices.IndexFunc(c.Changes, func(change git.Change) bool { return change.Path == file.Path })
		if err == nil && i >= 0 && !file.Creates && c.differsOnlyBy(file, ours.apply) {
			changes = append(changes, c.Changes[i])
		}
	}
	return changes
}

// differsOnlyBy reports a changed file whose committed, staged and present contents all become the same by an edit.
func (c *Checkout) differsOnlyBy(file adoption.Edit, edit func(string) (string, error)) bool {
	committed, _, err := c.Project.Git.File("HEAD", file.Path)
	if err != nil || file.Old == committed {
		return false
	}
	staged, _, err := c.Project.Git.File("", file.Path)
	if err != nil {
		return false
	}
	outcomes := map[string]bool{}
	for _, content := range []string{committed, staged, file.Old} {
		outcome, err := edit(strings.ReplaceAll(content, "\r\n", "\n"))
		if err != nil {
			return false
		}
		outcomes[outcome] = true
	}
	return len(outcomes) == 1
}

// withAllMeta sets every key of [meta] that setup writes, in the order in which it writes them.
func withAllMeta(content string) (string, error) {
	content, err := adoption.WithVersion(content)
	if err != nil {
		return "", err
	}
	return withMarker(content, true)
}
