package syncing

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/git-discern-pr/internal/forge"
	"git-discern/git-discern-pr/internal/remote"
	"git-discern/lib/parent"
	"git-discern/lib/pullrequest"
	"git-discern/lib/text"
	"git-discern/lib/verb"
)

// askActions have one action for each remote that tasks have their pull requests on. Most often that is one.
func (s *Sync) askActions(ctx context.Context) (actions []verb.Action) {
	byRemote := map[string][]*fleet.Task{}
	for i, t := range s.tasks {
		name := s.Fleet.Trunk.RemoteName
		if t.Follows != nil && t.Follows.Remote != "" {
			name = t.Follows.Remote
		}
		byRemote[name] = append(byRemote[name], &s.tasks[i])
	}
	for _, name := range slices.Sorted(maps.Keys(byRemote)) {
		tasks := byRemote[name]
		actions = append(actions, verb.Action{
			Kind: "forge", Label: "ask", Note: name + " about " + text.Count(len(tasks), "task"), Advisory: true,
			Do: func() error { return s.ask(ctx, name, tasks) },
		})
	}
	return actions
}

func (s *Sync) ask(ctx context.Context, name string, tasks []*fleet.Task) error {
	host := s.Fleet.Forge(ctx, name)
	if host == nil {
		return s.askGit(ctx, name, tasks)
	}
	var questions []forge.Question
	for _, t := range tasks {
		questions = append(questions, t.Question())
	}
	askedAt := time.Now()
	answers, err := host.Find(ctx, questions...)
	if failure, ok := errors.AsType[*forge.Failure](err); ok {
		s.Failure = failure
		s.Runner.Warn(failure.Message + "; the last records are kept")
	} else if err != nil {
		return err
	}
	candidates := s.candidates(ctx, tasks, answers)
	heads := map[int]string{}
	for t, pr := range candidates {
		if pr.State == pullrequest.Merged && pr.Commit != t.Head {
			heads[pr.Number] = pr.Commit
		}
	}
	failures := s.fetchUnknownHeads(ctx, name, heads)
	for t, pr := range candidates {
		if s.isTasksOwn(t, pr) {
			failures = errors.Join(failures, s.note(t, pr, askedAt))
		}
	}
	return failures
}

func (s *Sync) candidates(
	ctx context.Context, tasks []*fleet.Task, answers forge.Answers,
) map[*fleet.Task]forge.PullRequest {
	candidates := map[*fleet.Task]forge.PullRequest{}
	addresses := map[string]forge.Address{}
	for _, t := range tasks {
		if _, known := addresses[t.Target.Remote]; !known {
			addresses[t.Target.Remote], _ = s.Fleet.PushAddress(ctx, t.Target.Remote)
		}
		if pr := t.Candidate(answers[t.Question()], addresses[t.Target.Remote]); pr != nil {
			candidates[t] = *pr
		}
	}
	return candidates
}

// fetchUnknownHeads gets the last commits of pull requests, by number, such as a reviewer's suggestion. A merge
// often deletes the branch, and without the commits nothing tells whether the task's work was part of it.
func (s *Sync) fetchUnknownHeads(ctx context.Context, name string, heads map[int]string) error {
	var numbers []int
	for number, commit := range heads {
		if id, _ := s.Fleet.Project.Git.ResolveCommit(ctx, commit); id == "" {
			numbers = append(numbers, number)
		}
	}
	if numbers == nil {
		return nil
	}
	_, err := s.Fleet.Remote(name).FetchPulls(ctx, numbers...)
	return err
}

// isTasksOwn tells the task's own pull request from a finished one of an earlier branch of the same name.
func (s *Sync) isTasksOwn(t *fleet.Task, pr forge.PullRequest) bool {
	f := s.Fleet
	switch {
	case t.Follows != nil, t.Record != nil && t.Record.Number == pr.Number:
		return true
	case pr.State == pullrequest.Open, pr.Commit == t.Head:
		return true
	case f.Contains(pr.Commit, t.Head):
		return !f.Contains(f.Trunk.Remote.ID, t.Head) || t.Target.Copy.ID != ""
	}
	return f.Contains(t.Head, pr.Commit) && !f.Contains(f.Trunk.Remote.ID, pr.Commit)
}

func (s *Sync) note(t *fleet.Task, pr forge.PullRequest, at time.Time) error {
	s.completeSource(t, pr.Commit)
	if err := t.Note(pr, at); err != nil {
		return err
	}
	if pr.State != pullrequest.Merged || pr.Base != s.Fleet.TrunkBranch() || !s.Fleet.Contains(pr.Commit, t.Head) {
		return nil
	}
	// Its children learn that it landed, even if the merge changed too much for the content to tell.
	return parent.NoteRemoval(s.Fleet.Project, t.ID, t.Head, true)
}

// completeSource is for a task that follows a pull request and has no record of it, as after a kill.
func (s *Sync) completeSource(t *fleet.Task, head string) {
	if t.Follows != nil && t.Follows.Commit == "" && s.Fleet.Contains(t.Head, head) {
		t.Follows.Commit = head
	}
}

// askGit learns the number and the head of each pull request from the pull refs, which every forge has.
func (s *Sync) askGit(ctx context.Context, name string, tasks []*fleet.Task) error {
	mayHaveOne := func(t *fleet.Task) bool { return t.Follows != nil || t.Record != nil || t.Target.Copy.ID != "" }
	if !slices.ContainsFunc(tasks, mayHaveOne) {
		return nil
	}
	pulls, err := s.Fleet.Remote(name).ListPulls(ctx)
	if err != nil {
		return err
	}
	heads := map[int]string{}
	for _, t := range tasks {
		pull, found := pullOf(*t, pulls)
		if !found {
			continue
		}
		s.completeSource(t, pull.Commit)
		err = errors.Join(err, t.NoteHead(pull))
		if pull.Commit != t.Head {
			heads[pull.Number] = pull.Commit
		}
	}
	return errors.Join(err, s.fetchUnknownHeads(ctx, name, heads))
}

// pullOf takes the newest pull request at the task's pushed commit, or else the one that it is known to have.
func pullOf(t fleet.Task, pulls []remote.Pull) (remote.Pull, bool) {
	for _, fits := range []func(remote.Pull) bool{
		func(pull remote.Pull) bool { return t.Follows != nil && pull.Ref == t.Follows.Ref },
		func(pull remote.Pull) bool { return t.Follows == nil && pull.Commit == t.Target.Copy.ID },
		func(pull remote.Pull) bool { return t.Record != nil && pull.Number == t.Record.Number },
	} {
		if i := slices.IndexFunc(pulls, fits); i >= 0 {
			return pulls[i], true
		}
	}
	return remote.Pull{}, false
}
