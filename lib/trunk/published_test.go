package trunk

import (
	"strings"
	"testing"

	"git-discern/lib/git"
	"git-discern/lib/project"
)

func TestPushTarget(t *testing.T) {
	trunk := Trunk{Name: "main", RemoteName: "upstream", Remote: git.Ref{Name: "refs/remotes/upstream/main"}}
	tracks := func(remote, branch, pushRemote string) git.Ref {
		return git.Ref{Remote: remote, Upstream: git.Remotes + remote + "/" + branch, PushRemote: pushRemote}
	}
	for name, test := range map[string]struct {
		local      git.Ref
		push, copy string
	}{
		"new in a fork":             {git.Ref{}, "origin HEAD", ""},
		"tracks a local branch":     {git.Ref{Remote: ".", Upstream: "refs/heads/main", PushRemote: "."}, "origin HEAD", ""},
		"tracks the trunk":          {tracks("upstream", "main", "upstream"), "upstream HEAD", ""},
		"named otherwise there":     {tracks("origin", "other", "origin"), "origin HEAD:other", "origin/other"},
		"its upstream is gone":      {tracks("origin", "gone", "origin"), "origin HEAD", ""},
		"pulled here, pushed there": {tracks("origin", "other", "mine"), "mine HEAD", "mine/x"},
		"not yet pushed there":      {tracks("origin", "other", "empty"), "empty HEAD", "origin/other"},
	} {
		refs := map[string]git.Ref{git.Heads + "x": test.local}
		for _, ref := range []string{"upstream/main", "origin/other", "mine/x"} {
			refs[git.Remotes+ref] = git.Ref{Name: git.Remotes + ref, ID: "1"}
		}
		remotes := project.Remotes{Names: []string{"origin", "upstream", "mine", "empty"}}
		push := strings.Join(trunk.PushTarget("x", refs, remotes).PushArgs("x")[2:], " ")
		published, _ := trunk.PublishedCopy("x", refs, remotes)
		if push != test.push || git.ShortName(published.Name) != test.copy {
			t.Errorf("%s: pushes %q and has the copy %q, want %q and %q", name, push, published.Name, test.push, test.copy)
		}
	}
}
