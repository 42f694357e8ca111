// Package remote is all that this verb does over the network with plain git.
package remote

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-discern/lib/git"
	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

// Remote is one of a project's. Its Name may be a URL, as a branch's pushRemote may.
type Remote struct {
	Project *project.Project
	Name    string
}

// Fetch brings all branches, and forgets those that the remote has deleted.
func (r Remote) Fetch(ctx context.Context) error {
	turn, err := r.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer turn.Release()
	refspecs, err := r.trackingRefspecs()
	if err != nil {
		return err
	}
	// With fetch.pruneTags, our --prune would delete the user's own tags.
	return r.fetch(ctx, []string{"--prune", "--no-prune-tags", "--refmap="}, refspecs...)
}

// trackingRefspecs are those of the remote's that write only remote-tracking branches. Under any other,
// such as refs/notes/*:refs/notes/*, a fetch that prunes would delete the refs that were made here.
func (r Remote) trackingRefspecs() ([]string, error) {
	output, err := r.Project.Git.Read("config", "-z", "--get-all", "remote."+r.Name+".fetch")
	if err != nil && !git.AnsweredNo(err) {
		return nil, err
	}
	var tracking, exclusions []string
	for _, refspec := range git.Records(output) {
		if strings.HasPrefix(refspec, "^") {
			exclusions = append(exclusions, refspec)
		} else if strings.Contains(refspec, ":"+git.Remotes) {
			tracking = append(tracking, refspec)
		}
	}
	if tracking == nil {
		// A bare clone has none.
		tracking = []string{"+" + git.Heads + "*:" + git.Remotes + r.Name + "/*"}
	}
	return slices.Concat(tracking, exclusions), nil
}

// FetchBranch brings one branch, from where it would be pushed to, into a ref. With no ref, only its objects come.
func (r Remote) FetchBranch(ctx context.Context, branch, ref string) error {
	turn, err := r.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer turn.Release()
	return r.forPush().fetch(ctx, narrowly, "+"+git.Heads+branch+":"+ref)
}

// narrowly are the options of a fetch that touches only the refs that it names. The time of FETCH_HEAD tells
// status how fresh the trunk is.
var narrowly = []string{"--no-tags", "--no-prune-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap="}

// takeTurn is needed because runs that fetch at once fail on each other's ref locks.
func (r Remote) takeTurn(ctx context.Context) (*lock.Lock, error) {
	return lock.Take(ctx, r.Project.LockPath("fetch"), "pr", func(string) error { return nil })
}

func (r Remote) fetch(ctx context.Context, options []string, refspecs ...string) error {
	args := slices.Concat([]string{"fetch", "--quiet"}, options, []string{"--end-of-options", r.Name}, refspecs)
	_, err := r.Project.Git.WithContext(ctx).Write(args...)
	return r.explain(ctx, err)
}

func (r Remote) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return result.Errorf(result.ApplyFailed, "cannot fetch from %s: %w", r.Name, err).
		Hint("See what git says.", text.Command("git", "fetch", r.Name))
}

// forPush is the repository that a push goes to. It keeps the name, and so the
// remote's settings, unless a pushurl leads elsewhere.
func (r Remote) forPush() Remote {
	fetchURL, _ := git.Line(r.Project.Git.Read("remote", "get-url", "--", r.Name))
	pushURL, _ := git.Line(r.Project.Git.Read("remote", "get-url", "--push", "--", r.Name))
	if pushURL != fetchURL {
		r.Name = pushURL
	}
	return r
}

// list maps the remote's refs that match a pattern to their commits.
func (r Remote) list(ctx context.Context, options []string, patterns ...string) (map[string]string, error) {
	args := slices.Concat([]string{"ls-remote"}, options, []string{"--end-of-options", r.Name}, patterns)
	output, err := r.Project.Git.WithContext(ctx).Read(args...)
	refs := map[string]string{}
	for line := range strings.Lines(output) {
		if id, name, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			refs[name] = id
		}
	}
	return refs, r.explain(ctx, err)
}

// PushedTip is the commit that a push of the branch would replace. It is empty if there is no such branch.
func (r Remote) PushedTip(ctx context.Context, branch string) (string, error) {
	refs, err := r.forPush().list(ctx, []string{"--heads"}, git.Heads+branch)
	return refs[git.Heads+branch], err
}

// Pull is the ref under which a forge keeps a pull request's head.
type Pull struct {
	Number      int
	Ref, Commit string
}

// pullNamespaces are that of GitHub, Gitea and Forgejo, and that of GitLab.
var pullNamespaces = []string{"refs/pull/", "refs/merge-requests/"}

// PullNumber is 0 for any ref but a pull request's head.
func PullNumber(ref string) int {
	for _, namespace := range pullNamespaces {
		rest, inNamespace := strings.CutPrefix(ref, namespace)
		digits, isHead := strings.CutSuffix(rest, "/head")
		if number, err := strconv.Atoi(digits); inNamespace && isHead && err == nil && number > 0 {
			return number
		}
	}
	return 0
}

// ListPulls lists the heads of all pull requests, newest first, without fetching them.
func (r Remote) ListPulls(ctx context.Context) (pulls []Pull, _ error) {
	refs, err := r.list(ctx, nil, pullNamespaces[0]+"*/head", pullNamespaces[1]+"*/head")
	for ref, commit := range refs {
		if number := PullNumber(ref); number != 0 {
			pulls = append(pulls, Pull{number, ref, commit})
		}
	}
	slices.SortFunc(pulls, func(a, b Pull) int { return b.Number - a.Number })
	return pulls, err
}

// staging holds pull refs for the moment between fetching and reading them.
const staging = "refs/discern/fetched/"

// FetchPulls brings the commits of those pull requests that exist, and keeps no ref to them.
func (r Remote) FetchPulls(ctx context.Context, numbers ...int) (map[int]Pull, error) {
	turn, err := r.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	var refspecs []string
	for _, number := range numbers {
		for _, namespace := range pullNamespaces {
			// Unlike a plain name, a pattern may match nothing, so that one fetch serves every forge.
			pattern := fmt.Sprintf("%s%d/head*", namespace, number)
			refspecs = append(refspecs, "+"+pattern+":"+staging+pattern)
		}
	}
	// Pruning removes what a killed run left under the same names.
	if err := r.fetch(ctx, append([]string{"--prune"}, narrowly...), refspecs...); err != nil {
		return nil, err
	}
	staged, err := r.Project.Git.Refs(staging)
	if err != nil {
		return nil, err
	}
	pulls := map[int]Pull{}
	var deletions []git.RefUpdate
	for name, ref := range staged {
		pullRef := strings.TrimPrefix(name, staging)
		if number := PullNumber(pullRef); slices.Contains(numbers, number) {
			pulls[number] = Pull{number, pullRef, ref.ID}
		}
		deletions = append(deletions, git.RefUpdate{Name: name, Old: ref.ID})
	}
	return pulls, r.Project.Git.UpdateRefs(ctx, "", deletions...)
}
