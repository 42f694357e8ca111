// Package bisect decides which prefixes of a batch to test. It does nothing else, and knows nothing of git.
//
// Prefix k is the trunk with the batch's first k tasks, so prefix 0 is the trunk itself.
package bisect

// Gate tests prefixes.
type Gate interface {
	// Passes runs the gate on a prefix of at least one task.
	Passes(prefix int) (bool, error)
	// PassesSameChecks reports whether a prefix passes the checks that failed last. It need not run
	// anything if an earlier pass of that prefix included them.
	PassesSameChecks(prefix int) (bool, error)
}

// Finding is what the runs showed.
type Finding struct {
	// Green is how many tasks may land. Unless it is 0, that prefix was seen to pass.
	Green int
	// Culprit is true if the next task is at fault: its prefix was seen to fail, and the one before to pass.
	Culprit bool
	// TrunkRed is true if the failure is there without the next task too, so that it is nobody's.
	TrunkRed bool
}

// Search tests the whole batch, and if that fails halves it until a pass stands next to a failure.
func Search(tasks int, gate Gate) (Finding, error) {
	if passed, err := gate.Passes(tasks); err != nil {
		return Finding{}, err
	} else if passed {
		return Finding{Green: tasks}, nil
	}
	green, red := 0, tasks
	for red-green > 1 {
		middle := (green + red) / 2
		passed, err := gate.Passes(middle)
		switch {
		case err != nil:
			return Finding{}, err
		case passed:
			green = middle
		default:
			red = middle
		}
	}
	cleared, err := gate.PassesSameChecks(green)
	if err != nil {
		return Finding{}, err
	}
	return Finding{Green: green, Culprit: cleared, TrunkRed: !cleared}, nil
}
