package syncing

import (
	"context"
	"slices"

	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/lib/git"
	"git-discern/lib/landed"
	"git-discern/lib/trunk"
)

// noteOriginals is for tasks that someone added to, as with a reviewer's suggestion, before a squash or a rebase.
// The trunk has no copy of such a task as it is here. Once it is noted what the copy was made from, every verb
// counts the task as landed, just as it would after a plain merge.
func (s *Sync) noteOriginals(ctx context.Context) error {
	f := s.Fleet
	var heads []string
	for _, t := range s.tasks {
		heads = append(heads, s.laterHeads(t)...)
	}
	verdicts, err := landed.Judge(ctx, f.Project, f.Trunk, heads...)
	if err != nil {
		return err
	}
	for i, verdict := range verdicts {
		if verdict.Copy == "" {
			continue
		}
		if err := s.noteOriginal(ctx, verdict.Copy, heads[i]); err != nil {
			return err
		}
	}
	return nil
}

// laterHeads are the commits of the task's remote branch and pull request, where those are the task and more.
func (s *Sync) laterHeads(t fleet.Task) []string {
	heads := []string{s.Fleet.PushTarget(t.Branch).Copy.ID}
	if t.Record != nil {
		heads = append(heads, t.Record.Commit)
	}
	return slices.DeleteFunc(slices.Compact(heads), func(head string) bool {
		return head == t.Head || !s.Fleet.Contains(head, t.Head)
	})
}

func (s *Sync) noteOriginal(ctx context.Context, copied, original string) error {
	repo, name := s.Fleet.Project.Repo(), trunk.OriginalsPrefix+copied
	noted, _ := repo.ResolveCommit(ctx, name)
	if s.Fleet.Contains(noted, original) {
		return nil
	}
	if noted != "" {
		// One commit of the trunk may hold the copies of several, and a ref can name only one.
		joined, err := repo.CommitAnonymously("Originals", copied+"^{tree}", noted, original)
		if err != nil {
			return err
		}
		original = joined
	}
	return repo.UpdateRefs(ctx, "", git.RefUpdate{Name: name, New: original, Old: noted})
}
