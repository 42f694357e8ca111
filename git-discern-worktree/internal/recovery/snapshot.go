package recovery

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-discern/git-discern-worktree/internal/files"
	"git-discern/git-discern-worktree/internal/inventory"
	"git-discern/lib/git"
	"git-discern/lib/project"
	"git-discern/lib/pullrequest"
)

// committer makes the commits that save a worktree. No setting or hook of the user's may stop those.
func committer(checkout project.Checkout) git.Client {
	return git.Client{
		Dir: checkout.GitDir, GitDir: checkout.GitDir,
		Settings: []string{"core.safecrlf=false", "core.splitIndex=false", "core.fsmonitor=false"},
	}.WithoutHooks()
}

// Capture fills the record in from an inventory of the checkout, and points the recovery refs at all
// that only the checkout holds in git's terms. It changes nothing there, and may be done again.
func (saved *Record) Capture(
	ctx context.Context, repo git.Client, checkout project.Checkout, v *inventory.Inventory,
) error {
	saved.Files, saved.Modules, saved.Submodules = v.ToSave(), v.KeepsModules, nil
	if saved.Modules {
		saved.Submodules = v.Populated
	}
	saved.gitState, saved.Staged, saved.Uncommitted = gitState{}, "", ""
	// The next sync replaces a record that cannot be read.
	saved.PullRequest, _ = pullrequest.Read(checkout)
	if err := saved.readGitState(checkout, v); err != nil {
		return err
	}
	if err := saved.SaveBranchConfig(repo); err != nil || checkout.Head == "" {
		return err
	}
	if len(v.Changes) > 0 {
		var err error
		if saved.Staged, saved.Uncommitted, err = snapshot(committer(checkout), checkout, saved.gitState); err != nil {
			return err
		}
	}
	strays, err := saved.findStrays(checkout)
	if err != nil && v.Unreadable == nil {
		return err
	}
	return saved.pointRefs(ctx, repo, checkout, strays)
}

// Recapture takes in a commit or a switch that was made in the checkout after Capture. The saved
// files then come back on top of the new HEAD, and what the refs held before is kept as stray.
func (saved *Record) Recapture(ctx context.Context, repo git.Client, checkout project.Checkout) error {
	strays, err := saved.findStrays(checkout)
	if err != nil {
		return err
	}
	return saved.moveTo(ctx, repo, checkout, strays)
}

// FollowBranch makes head the last commit of a parked task. The commits of its uncommitted work stand on
// the old one, and so are kept as stray. The files themselves are saved too.
func (saved *Record) FollowBranch(ctx context.Context, p *project.Project, head string) error {
	if head == saved.Head || saved.Uncommitted == "" {
		saved.Head = head
		return saved.KeepHead(ctx, p.Repo())
	}
	branch := project.Checkout{GitDir: p.CommonDir, Worktree: git.Worktree{Head: head, Branch: saved.Branch}}
	return saved.moveTo(ctx, p.Repo(), branch, nil)
}

func (saved *Record) moveTo(ctx context.Context, repo git.Client, checkout project.Checkout, strays []string) error {
	earlier, err := repo.Refs(saved.Ref(), saved.strayRef())
	if err != nil {
		return err
	}
	for _, ref := range earlier {
		strays = append(strays, ref.ID)
	}
	saved.Head, saved.Branch, saved.Staged, saved.Uncommitted = checkout.Head, checkout.Branch, "", ""
	return saved.pointRefs(ctx, repo, checkout, strays)
}

// KeepHead points the recovery ref at the last commit that the record knows of.
func (saved *Record) KeepHead(ctx context.Context, repo git.Client) error {
	if saved.Head == "" {
		return nil
	}
	return repo.UpdateRefs(ctx, "", saved.headUpdate())
}

func (saved *Record) headUpdate() git.RefUpdate {
	return git.RefUpdate{Name: saved.Ref(), New: cmp.Or(saved.Uncommitted, saved.Head), Force: true}
}

func (saved *Record) pointRefs(ctx context.Context, repo git.Client, checkout project.Checkout, strays []string) error {
	updates := []git.RefUpdate{saved.headUpdate()}
	if len(strays) > 0 {
		message := "Commits that only " + saved.ID + " knew of"
		keeper, err := committer(checkout).CommitAnonymously(message, checkout.Head+"^{tree}", strays...)
		if err != nil {
			return err
		}
		saved.Strays = true
		updates = append(updates, git.RefUpdate{Name: saved.strayRef(), New: keeper, Force: true})
	}
	return repo.UpdateRefs(ctx, "", updates...)
}

// snapshot commits the index and then the files, as the stash would, without
// touching the stash, the index or the branch.
func snapshot(client git.Client, checkout project.Checkout, state gitState) (staged, uncommitted string, _ error) {
	index := filepath.Join(checkout.GitDir, "index")
	scratch := index + ".snapshot"
	defer os.Remove(scratch)
	_ = os.Remove(scratch + ".lock")
	// Git judges which files to read again by the index's own time, so the copy must keep it.
	if files.Exists(index) {
		if err := files.Copy(index, scratch); err != nil {
			return "", "", err
		}
	}
	client.Env = append(slices.Clone(client.Env), "GIT_INDEX_FILE="+scratch)
	parents := []string{checkout.Head}
	// An index with conflicts makes no tree, so they get a commit of their own.
	if err := writeRecords(client, state.unmerge(), "update-index", "-z", "--index-info"); err != nil {
		return "", "", err
	}
	tree, err := git.Line(client.Write("write-tree"))
	if err == nil && files.Exists(index) {
		if staged, err = client.CommitAnonymously("Staged changes", tree, checkout.Head); err != nil {
			return "", "", err
		}
		parents = append(parents, staged)
	}
	if files.Exists(checkout.Path) {
		client.Dir, client.WorkTree = checkout.Path, checkout.Path
		if _, err = client.Write("add", "--all", "--sparse"); err == nil {
			tree, err = git.Line(client.Write("write-tree"))
		}
	}
	if err == nil && len(state.Conflicts) > 0 {
		var sides string
		sides, err = commitSides(client, state.Conflicts)
		parents = append(parents, sides)
	}
	if err == nil {
		uncommitted, err = client.CommitAnonymously("Uncommitted changes", tree, parents...)
	}
	return staged, uncommitted, err
}

// commitSides empties the client's index, and commits each version of a conflicted file as STAGE/PATH.
func commitSides(client git.Client, conflicts []string) (string, error) {
	var entries []string
	for _, conflict := range conflicts {
		head, path, _ := strings.Cut(conflict, "\t")
		fields := strings.Fields(head)
		entries = append(entries, fields[0]+" "+fields[1]+"\t"+fields[2]+"/"+path)
	}
	if _, err := client.Write("read-tree", "--empty"); err != nil {
		return "", err
	}
	if err := writeRecords(client, entries, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	tree, err := git.Line(client.Write("write-tree"))
	if err != nil {
		return "", err
	}
	return client.CommitAnonymously("The sides of each conflict", tree)
}

// findStrays lists the commits that no branch has, and that the worktree's own reflog
// and refs keep: left on a detached HEAD, reset away, or held by a stopped merge. It also sets Autostash.
func (saved *Record) findStrays(checkout project.Checkout) ([]string, error) {
	client := committer(checkout)
	reflog, err := client.Commits("--walk-reflogs", "--ignore-missing", "HEAD")
	if err != nil {
		return nil, err
	}
	private, err := client.Read("for-each-ref", "--format=%(objectname)", "refs/worktree/", "refs/rewritten/")
	if err != nil {
		return nil, err
	}
	known := slices.Concat(reflog, strings.Fields(private), checkout.MergeHeads())
	held, autostash, err := heldByStopped(checkout)
	if err != nil {
		return nil, err
	}
	known, saved.Autostash = append(known, held...), autostash
	// HEAD alone nearly always has them all, and prune must not read every branch for every task.
	for _, keepers := range [][]string{{checkout.Head}, {checkout.Head, "--branches", "--remotes"}} {
		if len(known) == 0 {
			break
		}
		args := append([]string{"rev-list", "--ignore-missing", "--stdin", "--not"}, keepers...)
		unreachable, err := client.ReadFrom(strings.Join(known, "\n")+"\n", args...)
		if err != nil {
			return nil, err
		}
		known = git.Shared(strings.Fields(unreachable), known)
	}
	return known, nil
}

// heldByStopped lists the commits that a stopped command has at hand. Its autostash, if any, is among them.
func heldByStopped(checkout project.Checkout) (held []string, autostash string, _ error) {
	for _, file := range []string{"rebase-merge/autostash", "rebase-apply/autostash"} {
		content, _ := files.ReadIfThere(filepath.Join(checkout.GitDir, file))
		if id := strings.TrimSpace(content); id != "" {
			held, autostash = append(held, id), id
		}
	}
	// With reftable these are no files, so git must be asked. One that does not exist gets two words for an answer.
	answers, err := committer(checkout).ReadFrom("MERGE_AUTOSTASH\nCHERRY_PICK_HEAD\nREVERT_HEAD\n",
		"cat-file", "--batch-check=%(objectname)")
	for i, answer := range strings.Split(answers, "\n") {
		words := strings.Fields(answer)
		if len(words) != 1 {
			continue
		}
		held = append(held, words[0])
		if i == 0 {
			autostash = words[0]
		}
	}
	return held, autostash, err
}
