package update

import (
	"path/filepath"
	"slices"

	"git-discern/git-discern-worktree/internal/cmdline"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

func (u Updater) hints(p *Plan) []result.Hint {
	r, checkout := p.Result, p.request.Checkout
	hints := slices.Clone(p.notes)
	var overlap []string
	var changes []git.TreeChange
	for _, m := range p.moves {
		overlap, changes = append(overlap, m.Overlap...), append(changes, m.trial.Changes...)
	}
	slices.Sort(overlap)
	if len(overlap) > 0 {
		hints = append(hints, result.Hint{ID: "update-overlap",
			Text: "Both sides changed these, so read them again: " + text.List(slices.Compact(overlap), 20)})
	}
	if lagging := laggingSubmodules(checkout, changes); len(lagging) > 0 {
		hints = append(hints, result.Hint{ID: "update-submodules",
			Text:    "These submodules are not at the commits that the merge brought: " + text.List(lagging, 6) + ".",
			Command: updateSubmodules(checkout, lagging)})
	}
	remote := p.trunk.Remote.ID
	if p.request.Fetch && p.request.From == "" && r.Commit == p.trunk.Local.ID && remote != "" {
		if missed, _ := u.Project.Repo().Commits("-1", remote, "^"+r.Commit); len(missed) > 0 {
			hints = append(hints, result.Hint{ID: "trunk-behind",
				Text: "The local trunk lacks commits that the fetch brought.", Command: cmdline.Worktree("trunk")})
		}
	}
	return slices.Concat(hints, u.forcePushHints(p), r.Hints(r.ID))
}

// forcePushHints are for a rebase that has left the task's remote branch behind.
func (u Updater) forcePushHints(p *Plan) []result.Hint {
	checkout := p.request.Checkout
	if p.Result.Rebase == nil || checkout.Branch == "" {
		return nil
	}
	remotes, _ := u.Project.Remotes()
	target := p.trunk.PushTarget(checkout.Branch, p.refs, remotes)
	if target.Copy.ID == "" {
		return nil
	}
	if kept, err := u.Project.Repo().Contains(git.Heads+checkout.Branch, target.Copy.ID); kept || err != nil {
		return nil
	}
	if slices.ContainsFunc(p.notes, func(note result.Hint) bool { return note.ID == remoteDiverged }) {
		return nil
	}
	stale := git.ShortName(target.Copy.Name) + " still has the old commits."
	if u.Project.Config.Repository.Landing == config.LandPullRequest && verb.Installed("pr") {
		// A plain push would put a commit without Proof into the pull request.
		return []result.Hint{{ID: "update-force-push", Text: stale + " The next pr publish replaces them."}}
	}
	// The lease names the commit that we have seen, so no later fetch can make it cover others.
	push := append(target.PushArgs(checkout.Branch), "--force-with-lease="+target.Branch+":"+target.Copy.ID)
	return []result.Hint{{ID: "update-force-push", Text: stale, Command: checkout.GitCommand(push...)}}
}

// laggingSubmodules are new, or were moved by the changes, and no ensure command has seen to them.
func laggingSubmodules(checkout project.Checkout, changes []git.TreeChange) []string {
	var moved, lagging []string
	for _, change := range changes {
		switch {
		case change.New.Mode != git.Gitlink:
		case inventory.IsPopulated(filepath.Join(checkout.Path, change.Path)):
			moved = append(moved, change.Path)
		case change.Old.Mode != git.Gitlink:
			lagging = append(lagging, change.Path)
		}
	}
	if len(moved) > 0 {
		uncommitted, _ := (git.Client{Dir: checkout.Path}).Changes()
		lagging = append(lagging, git.Shared(moved, git.Paths(uncommitted))...)
	}
	return lagging
}

func updateSubmodules(checkout project.Checkout, paths []string) string {
	return checkout.GitCommand(append([]string{"submodule", "update", "--init", "--recursive", "--"}, paths...)...)
}
