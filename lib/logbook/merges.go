package logbook

// Merges lists the merges that a run tried.
type Merges struct {
	Version  int            `json:"version"`
	Omitted  int            `json:"omitted"`
	Attempts []mergeAttempt `json:"attempts"`
}

type mergeAttempt struct {
	Effort       string     `json:"effort"`
	Route        string     `json:"route"`
	Head         string     `json:"head"`
	Incoming     string     `json:"incoming"`
	Outcome      string     `json:"outcome"`
	Conflicts    []conflict `json:"conflicts"`
	PathsOmitted int        `json:"paths_omitted"`
}

type conflict struct {
	Path      string `json:"path"`
	Generated bool   `json:"generated"`
}

const (
	mostAttempts      = 64
	mostConflicts     = 200
	mostConflictBytes = 8192
)

// AddMerge notes that a task merged incoming into head by way of the named verb,
// or met conflicts in the given paths.
func (f *Facts) AddMerge(task, route, head, incoming string, conflicted []string) {
	if f.Merges == nil {
		f.Merges = &Merges{Version: 1}
	}
	if len(f.Merges.Attempts) == mostAttempts {
		f.Merges.Omitted++
		return
	}
	attempt := mergeAttempt{Effort: task, Route: route, Head: head, Incoming: incoming, Outcome: "merged",
		Conflicts: []conflict{}}
	size := 0
	for i, path := range conflicted {
		attempt.Outcome = "conflict"
		if size += len(path); i < mostConflicts && size <= mostConflictBytes {
			attempt.Conflicts = append(attempt.Conflicts, conflict{Path: path})
		} else {
			attempt.PathsOmitted++
		}
	}
	f.Merges.Attempts = append(f.Merges.Attempts, attempt)
}
