package git

import "strings"

// Worktree is one entry of `git worktree list`.
type Worktree struct {
	Path string
	// Head is empty before the first commit, and when git cannot resolve it.
	Head string
	// Branch has no refs/heads/ prefix. It is empty when HEAD is detached.
	Branch     string
	Bare       bool
	Locked     bool
	LockReason string
	Prunable   bool
}

// Worktrees lists the repository's own entry first, then the linked worktrees.
func (c Client) Worktrees() ([]Worktree, error) {
	output, err := c.Read("worktree", "list", "--porcelain", "-z")
	if err != nil {
		return nil, err
	}
	return parseWorktrees(output), nil
}

func parseWorktrees(output string) (list []Worktree) {
	for _, record := range Records(output) {
		label, value, _ := strings.Cut(record, " ")
		if label == "worktree" {
			list = append(list, Worktree{Path: value})
		}
		if len(list) == 0 {
			continue
		}
		switch entry := &list[len(list)-1]; label {
		case "HEAD":
			if strings.Trim(value, "0") != "" {
				entry.Head = value
			}
		case "branch":
			entry.Branch = strings.TrimPrefix(value, Heads)
		case "bare":
			entry.Bare = true
		case "locked":
			entry.Locked, entry.LockReason = true, value
		case "prunable":
			entry.Prunable = true
		}
	}
	return list
}
