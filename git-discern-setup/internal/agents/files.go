package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-setup/internal/commits"
	"git-discern/git-discern-setup/internal/settings"
	"git-discern/lib/adoption"
	"git-discern/lib/config"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Change is an edit of one file, or its removal.
type Change struct {
	adoption.Edit
	Deletes bool
}

// Apply writes the change in the checkout at root.
func (c Change) Apply(root string) error {
	path := filepath.Join(root, c.Path)
	if !c.Deletes {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return commits.Write(root, c.Path, c.New)
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	// This stops at the first folder that holds anything else.
	for folder := filepath.Dir(path); folder != root && os.Remove(folder) == nil; {
		folder = filepath.Dir(folder)
	}
	return nil
}

// draft is a file as it will be.
type draft struct {
	adoption.Edit
	*settings.Document
	// isLink is true if the agent reaches the file through a link, which a removal would leave broken.
	isLink bool
}

// drafts holds each file once, however many names lead to it.
type drafts struct {
	root string
	open []*draft
}

func (ds *drafts) get(name string) (*draft, error) {
	folder := project.Resolve(filepath.Join(ds.root, filepath.Dir(name)))
	inside, _ := filepath.Rel(ds.root, folder)
	if !project.Within(ds.root, folder) || slices.Contains(strings.Split(inside, "/"), ".git") {
		return nil, result.Errorf(result.PreconditionFailed, "%s leads to %s, which is no folder of this checkout",
			filepath.Dir(name), folder).Hint("Make it a folder, or a link to one in the checkout.", "")
	}
	edit, err := adoption.Open(ds.root, filepath.Join(inside, filepath.Base(name)))
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(ds.open, func(d *draft) bool { return d.Path == edit.Path }); i >= 0 {
		return ds.open[i], nil
	}
	return ds.add(name, edit)
}

// add opens a file whose content so far is edit.New.
func (ds *drafts) add(name string, edit adoption.Edit) (*draft, error) {
	document, err := settings.Parse(name, edit.New)
	if err != nil {
		return nil, ds.cannotEdit(edit.Path, err)
	}
	d := &draft{edit, document, edit.Path != name}
	ds.open = append(ds.open, d)
	return d, nil
}

// cannotEdit passes nil on.
func (ds *drafts) cannotEdit(path string, cause error) error {
	if cause == nil {
		return nil
	}
	return result.Errorf(result.InvalidValue, "cannot edit %s: %v", path, cause).
		Hint("Nothing was changed. Mend the file, and run the command again. This shows it.",
			text.Command("cat", "-n", filepath.Join(ds.root, path)))
}

func (ds *drafts) changes() (changes []Change) {
	for _, d := range ds.open {
		if d.New = d.String(); d.New == d.Old {
			continue
		}
		change := Change{Edit: d.Edit, Deletes: d.Empty() && !d.isLink && d.Path != config.FileName}
		if change.Deletes {
			change.New = ""
		}
		changes = append(changes, change)
	}
	return changes
}
