package doctor

import (
	"fmt"
	"slices"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/verb"
)

func checkGit() checks {
	const upgrade = "Install git 2.39 or newer."
	answer, err := git.Line(git.Client{}.Read("version"))
	var major, minor int
	if err == nil {
		_, err = fmt.Sscanf(answer, "git version %d.%d", &major, &minor)
	}
	switch version := strings.TrimPrefix(answer, "git version "); {
	case err != nil:
		return problem(Fail, "cannot tell git's version: "+err.Error(), upgrade, "")
	case major < 2 || major == 2 && minor < 39:
		return problem(Fail, "git "+version+" is too old", upgrade, "")
	default:
		return healthy("%s", version)
	}
}

func checkVerbs() (problems checks) {
	const reinstall = "Install all verbs from one release, side by side."
	installed := []string{"setup"}
	var missing []string
	needed := []string{"status", "identity", "worktree", "gate", "accept"}
	for _, name := range slices.Concat(needed, []string{"dev", "pr", "await", "desk", "patterns", "serve"}) {
		if !verb.Installed(name) {
			if slices.Contains(needed, name) {
				missing = append(missing, "git-discern-"+name)
			}
			continue
		}
		switch version, err := verb.InstalledVersion(name); {
		case err != nil:
			problems.add(Fail, "git-discern-"+name+" does not work: "+err.Error(), reinstall, "")
		case version != verb.Version:
			problems.add(Warn, "git-discern-"+name+" is "+version+", and git-discern-setup is "+verb.Version,
				reinstall, "git discern --version")
		default:
			installed = append(installed, name)
		}
	}
	if len(missing) > 0 {
		problems.add(Warn, "not installed: "+strings.Join(missing, ", "), "Put them on PATH, or beside git-discern.",
			"")
	}
	return problems.orHealthy("%s: %s", verb.Version, strings.Join(installed, ", "))
}

func (e examination) committer() checks {
	for _, role := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := e.Git.Read("var", role); err != nil {
			return problem(Fail, "git has no name and address to commit with", "Set user.name and user.email.",
				"git config --global --edit")
		}
	}
	return healthy("git knows who you are")
}
