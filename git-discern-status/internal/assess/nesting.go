package assess

import "git-discern/git-discern-status/internal/snapshot"

// nest fills in Parent, and reorders sorted rows so that each is followed by those that are built on it.
func nest(rows []*Row) {
	byCheckout := map[*snapshot.Checkout]*Row{}
	for _, row := range rows {
		byCheckout[row.Checkout] = row
	}
	for _, row := range rows {
		for _, c := range row.Children {
			// Branches that have swapped names can make a task its own ancestor.
			if child := byCheckout[c]; child != row.root() {
				child.Parent = row
			}
		}
	}
	// Below nil are the roots. A row takes its place as soon as it, or one that is built on it, is met.
	below, placed := map[*Row][]*Row{}, map[*Row]bool{}
	for _, row := range rows {
		for ; row != nil && !placed[row]; row = row.Parent {
			placed[row] = true
			below[row.Parent] = append(below[row.Parent], row)
		}
	}
	ordered := make([]*Row, 0, len(rows))
	var list func(parent *Row)
	list = func(parent *Row) {
		for _, row := range below[parent] {
			ordered = append(ordered, row)
			list(row)
		}
	}
	list(nil)
	copy(rows, ordered)
}

func (r *Row) root() *Row {
	for r.Parent != nil {
		r = r.Parent
	}
	return r
}
