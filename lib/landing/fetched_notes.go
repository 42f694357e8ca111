package landing

import (
	"slices"

	"git-discern/lib/git"
)

// FetchedNotes is the folder of refs that holds each remote's notes, as REMOTE/notes.
// They are kept apart from NotesRef, so that no fetch overwrites a note that was written here.
const FetchedNotes = "refs/discern/remotes/"

// LackingNotesFetch returns the arguments of the git command that makes a plain fetch from remote bring its notes.
// They are nil if it does so already, or if there is no such remote.
func LackingNotesFetch(client git.Client, remote string) ([]string, error) {
	key := "remote." + remote + ".fetch"
	// Git fails a whole fetch over a missing ref, but not over a pattern that matches none.
	refspec := "+" + NotesRef + "*:" + FetchedNotes + remote + "/notes*"
	output, err := client.Read("config", "-z", "--get-all", key)
	// A remote with no refspec fetches its HEAD, and would stop doing so if it had one.
	if git.AnsweredNo(err) {
		return nil, nil
	}
	if err != nil || slices.Contains(git.Records(output), refspec) {
		return nil, err
	}
	return []string{"config", "--local", "--add", key, refspec}, nil
}
