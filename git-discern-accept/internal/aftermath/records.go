package aftermath

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"git-discern/git-discern-accept/internal/history"
	"git-discern/git-discern-accept/internal/outcome"
	"git-discern/git-discern-accept/internal/repository"
	"git-discern/lib/landing"
	"git-discern/lib/logbook"
	"git-discern/lib/parent"
	"git-discern/lib/project"
	"git-discern/lib/proof"
	"git-discern/lib/scope"
	"git-discern/lib/task"
	"git-discern/lib/trunk"
	"git-discern/lib/verb"
)

func landedOf(member landing.Member) outcome.Landed {
	note := member.Note
	landed := outcome.Landed{
		Effort: member.Effort, Branch: member.Branch, Head: member.Head, Commit: member.Commit(),
		Strategy: note.Strategy, Parents: note.Parents, Consent: note.Acceptance.Consent,
	}
	if note.Proof != nil {
		landed.ProvenTip = note.Proof.Tip
	}
	return landed
}

// remember stores the landings, and spends the grants of the members and of the parents that they brought.
func (a Aftermath) remember(checkouts []project.Checkout) error {
	p := a.State.Project
	for _, member := range a.Journal.Tasks() {
		if exception := member.Note.Exception; exception != nil {
			if err := exception.Write(p); err != nil {
				return err
			}
		}
		completed := landing.Completed{
			Effort: member.Effort, Title: member.Title, Branch: member.Branch, Head: member.Commit(),
			CompletedAt: time.Now().UTC().Truncate(time.Second),
		}
		if member.Note.Proof != nil {
			completed.ProofLine = member.Note.Proof.Line
		}
		// A list of recent landings is not worth holding up all later ones for.
		if err := completed.Remember(p); err != nil {
			a.Runner.Warn("the landing of " + member.Effort + " is left out of the recent ones: " + err.Error())
		}
		if err := spendGrant(project.Checkout{GitDir: member.GitDir}, member.Branch); err != nil {
			return err
		}
		if err := noteRewriting(member, checkouts); err != nil {
			a.Runner.Warn("the next update of " + member.Effort + " may conflict with its own work: " + err.Error())
		}
		parents := member.Note.Parents
		for _, checkout := range checkouts {
			if len(parents) == 0 || !slices.Contains(parents, task.ID(p, checkout)) {
				continue
			}
			if err := spendGrant(checkout, checkout.Branch); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteRewriting is for a task that goes on after a squash or a rebase, whose later edits of the same
// lines git would take for conflicts.
func noteRewriting(member landing.Member, checkouts []project.Checkout) error {
	i := slices.IndexFunc(checkouts, func(c project.Checkout) bool { return c.GitDir == member.GitDir })
	if i < 0 || checkouts[i].Main || !history.Rewrites(member.Note.Strategy) {
		return nil
	}
	return parent.NoteOwnLanding(checkouts[i], member.Effort, member.Head)
}

// spendGrant does not mind a grant that cannot be read, which grants nothing.
func spendGrant(checkout project.Checkout, branch string) error {
	if err := landing.RevokeGrant(checkout); err != nil && landing.ReadGrant(checkout, branch) != nil {
		return err
	}
	return nil
}

func (a Aftermath) writeNotes() (failures error) {
	for _, member := range a.Journal.Tasks() {
		if member.Commit() == member.From {
			// An earlier member had all of its commits, and the note there is that one's.
			continue
		}
		content, err := json.MarshalIndent(member.Note, "", "  ")
		if err == nil {
			_, err = a.State.Git.WriteFrom(string(content),
				"notes", "--ref="+landing.NotesRef, "add", "--force", "--file=-", member.Commit())
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// notesFetchActions make a plain fetch bring the notes of other clones' landings, unless it does already.
func (a Aftermath) notesFetchActions() []verb.Action {
	remote := a.State.Trunk.RemoteName
	lacking, err := landing.LackingNotesFetch(a.State.Git, remote)
	if err != nil {
		a.Runner.Warn("cannot tell whether a fetch brings Proof notes: " + err.Error())
	}
	if lacking == nil {
		return nil
	}
	add := func() error {
		_, err := a.State.Git.Write(lacking...)
		return err
	}
	return []verb.Action{{Kind: "git", Label: "refspec", Note: "the notes of " + remote, Advisory: true, Do: add}}
}

// facts are for the logbook, which goes without what git cannot tell.
func (a Aftermath) facts(member landing.Member, landed outcome.Landed) logbook.Facts {
	facts := logbook.Facts{
		Consent: &member.Note.Acceptance.Consent,
		Landing: &logbook.Landing{
			TrunkLanded: true, WorktreeRemoved: landed.WorktreeRemoved, BranchDeleted: landed.BranchDeleted,
		},
	}
	for _, id := range member.Note.Acceptance.Variances {
		facts.Checkpoints.Variances = append(facts.Checkpoints.Variances, logbook.Checkpoint{ID: id})
	}
	var paths []string
	files, _ := a.State.FileStats(member.From, member.Commit())
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	scopes := a.State.Project.Config.Scopes
	for _, s := range scopes {
		isOutside := func(path string) bool { return !scope.MatchAny(s.Paths, path) }
		if len(paths) > 0 && !slices.ContainsFunc(paths, isOutside) {
			facts.Within = append(facts.Within, s.Name)
		}
	}
	if passed := member.Note.Proof; passed != nil && passed.Diffstat != nil {
		// The scopes of the pass would be those of the whole batch.
		facts.Scopes = scope.Classify(scopes, paths).Names()
		facts.Change = sizeOf(*passed.Diffstat, files)
		if facts.Change.Commits = member.Commits; member.Commits == 0 {
			commits, _, _ := trunk.SplitLanded(a.State.Git, member.Head, member.From)
			facts.Change.Commits = len(commits)
		}
	}
	return facts
}

// sizeOf takes the smaller measure, since either may hold the work of others. The Proof's has that of a parent
// which has landed since, and the files that the trunk got have what came along from the remote trunk.
func sizeOf(proven proof.Diffstat, files []repository.FileStat) *logbook.Change {
	size := &logbook.Change{Files: len(files)}
	for _, file := range files {
		size.Insertions += file.Insertions
		size.Deletions += file.Deletions
	}
	if size.Files <= proven.FilesTotal && size.Insertions+size.Deletions <= proven.Insertions+proven.Deletions {
		return size
	}
	return &logbook.Change{Files: proven.FilesTotal, Insertions: proven.Insertions, Deletions: proven.Deletions}
}
