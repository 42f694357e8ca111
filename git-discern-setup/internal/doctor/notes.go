package doctor

import (
	"git-discern/lib/config"
	"git-discern/lib/landing"
	"git-discern/lib/text"
	"git-discern/lib/trunk"
)

// proofNotes matters to a clone that lands nothing, since a landing adds the refspec itself.
func (e examination) proofNotes() checks {
	if e.Config.Repository.ProofNotesMode != config.NotesFetch {
		return nil
	}
	t, _, err := trunk.Read(e.Project)
	if err != nil {
		return fromError(Warn, err)
	}
	lacking, err := landing.LackingNotesFetch(e.Git, t.RemoteName)
	switch {
	case err != nil:
		return fromError(Warn, err)
	case lacking != nil:
		return problem(Warn, "a fetch from "+t.RemoteName+" does not bring its Proof notes",
			"Add the refspec for them.", text.Command(append([]string{"git"}, lacking...)...))
	}
	return healthy("no refspec is lacking")
}
