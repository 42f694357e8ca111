package adoption

import (
	"git-discern/lib/config"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

// review is how far the pull request of a setup has come, as of the last fetch.
type review struct {
	trunk  trunk.Trunk
	target trunk.PushTarget
	// published is true if the remote has the branch's last commit, and that says to land by pull request.
	published bool
	// merged is true if the remote trunk has a proven setup, be it by a merge, a squash or a rebase.
	merged bool
}

// readReview is only for advice, so what cannot be read counts as not yet done.
func readReview(p *project.Project, remote string) review {
	r := review{target: trunk.PushTarget{Remote: remote, Branch: Branch}}
	t, refs, err := trunk.Read(p)
	if err != nil {
		return r
	}
	remotes, _ := p.Remotes()
	r.trunk, r.target = t, t.PushTarget(Branch, refs, remotes)
	if tip := refs[git.Heads+Branch].ID; r.target.Copy.ID == tip {
		r.published = isProvenForReview(p, tip)
	}
	r.merged = isProvenForReview(p, t.Remote.ID)
	return r
}

// isProvenForReview reports whether a commit has a complete setup of a project that lands by pull request.
func isProvenForReview(p *project.Project, commit string) bool {
	if commit == "" {
		return false
	}
	content, found, _ := p.Git.File(commit, config.FileName)
	c, err := config.Parse(config.FileName, content)
	return found && err == nil && c.Meta.Bootstrapped && !c.Meta.Unproven &&
		c.Repository.Landing == config.LandPullRequest
}

func gitHint(sentence string, args ...string) result.Hint {
	return result.Hint{ID: unfinished, Text: sentence, Command: text.Command(append([]string{"git"}, args...)...)}
}

// adviceOnBranch is for a main checkout that holds the proven setup.
func (r review) adviceOnBranch() result.Hint {
	const publish = "Setup is proven. Publish it for review."
	switch {
	case r.published:
		return gitHint("Setup is proven and published. Switch back to the trunk.", "switch", r.trunk.Name)
	case r.merged && r.target.Copy.ID == "":
		return gitHint("Setup has been merged. Switch back to the trunk.", "switch", r.trunk.Name)
	case verb.Installed("pr"):
		return gitHint(publish, "discern", "pr", "publish")
	}
	return gitHint(publish, r.target.PushArgs(Branch)...)
}

// adviceElsewhere is for a main checkout that has left the setup's branch for another.
func (r review) adviceElsewhere(branch string) result.Hint {
	switch {
	case r.merged && branch != r.trunk.Name:
		return gitHint("Setup has been merged. Switch to the trunk.", "switch", r.trunk.Name)
	case r.merged:
		return gitHint("Setup has been merged. Bring it here.", "merge", "--ff-only", r.trunk.Remote.Name)
	case r.published:
		// It has no command, since none would bring the review any further.
		catchUp := "git pull"
		if verb.Installed("pr") {
			catchUp = "git discern sync"
		}
		return result.Hint{ID: unfinished, Text: "Setup is in review as " + git.ShortName(r.target.Copy.Name) +
			". Once that is merged, " + catchUp + " brings it here."}
	}
	return gitHint("Setup is under way on the branch "+Branch+"; go back to it, or delete it to give up.",
		"switch", Branch)
}
