package observe

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/git"
	"git-discern/lib/landing"
)

// findNote returns our own note of a commit, else the first that was fetched from a remote, else nil.
func findNote(client git.Client, commit string) *snapshot.Note {
	if own := readNote(client, landing.NotesRef, commit); own != nil {
		return own
	}
	fetched, _ := client.Refs(landing.FetchedNotes)
	for _, ref := range slices.Sorted(maps.Keys(fetched)) {
		if !strings.HasSuffix(ref, "/notes") {
			continue
		}
		if note := readNote(client, ref, commit); note != nil {
			return note
		}
	}
	return nil
}

// readNote returns nil unless ref has a note of ours that is about this commit.
func readNote(client git.Client, ref, commit string) *snapshot.Note {
	// --notes=REF would look only below refs/notes. The second variable keeps out the notes that the user displays.
	client.Env = append(slices.Clone(client.Env), "GIT_NOTES_REF="+ref, "GIT_NOTES_DISPLAY_REF=")
	output, _ := client.Read("log", "-1", "-z", "--no-show-signature", "--encoding=UTF-8",
		"--notes", "--format=%cI%x00%N", commit, "--")
	var note landing.Note
	fields := git.Records(output)
	if len(fields) != 2 || json.Unmarshal([]byte(fields[1]), &note) != nil || note.Subject.Commit != commit {
		return nil
	}
	at, _ := time.Parse(time.RFC3339, fields[0])
	return &snapshot.Note{Note: note, Ref: ref, CommitAt: at.UTC()}
}
