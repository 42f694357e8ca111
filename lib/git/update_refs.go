package git

import (
	"context"
	"fmt"
)

// RefUpdate creates, moves or deletes one ref.
type RefUpdate struct {
	// Name is a full name, or HEAD. A symbolic ref is followed.
	Name string
	// New is the id that the ref gets. Empty deletes the ref.
	New string
	// Old is the id that the ref must have now. Empty means that it must not exist.
	Old string
	// Force ignores Old. It is needed to delete a ref that may or may not exist.
	Force bool
}

// UpdateRefs makes all the updates, or none if a ref is not as expected. The reason, if any, goes into the reflogs.
func (c Client) UpdateRefs(ctx context.Context, reason string, updates ...RefUpdate) error {
	if len(updates) == 0 {
		return nil
	}
	args := []string{"update-ref"}
	if reason != "" {
		args = append(args, "-m", reason)
	}
	var input []string
	for _, update := range updates {
		if update.New == "" && update.Old == "" && !update.Force {
			return fmt.Errorf("cannot delete %s without its old value", update.Name)
		}
		input = append(input, update.records()...)
	}
	if len(updates) == 1 {
		// As arguments, a failed call can be pasted.
		args, input = append(args, updates[0].arguments()...), nil
	} else {
		args = append(args, "-z", "--stdin")
	}
	_, err := c.WithContext(ctx).WriteFrom(Terminated(input), args...)
	return err
}

func (u RefUpdate) arguments() []string {
	args := []string{u.Name, u.New}
	if u.New == "" {
		args = []string{"-d", u.Name}
	}
	if u.Force {
		return args
	}
	return append(args, u.Old)
}

// records are the update for --stdin -z, where an empty old value means that any will do.
func (u RefUpdate) records() []string {
	if u.Force {
		u.Old = ""
	}
	switch {
	case u.New == "":
		return []string{"delete " + u.Name, u.Old}
	case u.Old == "" && !u.Force:
		return []string{"create " + u.Name, u.New}
	}
	return []string{"update " + u.Name, u.New, u.Old}
}
