package main

import (
	"strings"

	"git-discern/lib/git"
)

type indexEntry struct {
	// tag is that of `git ls-files -v`.
	tag                   byte
	mode, id, stage, path string
}

func readIndex(client git.Client) (entries []indexEntry, _ error) {
	output, err := client.Read("ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, err
	}
	for _, record := range git.Records(output) {
		head, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head)
		entries = append(entries, indexEntry{head[0], fields[1], fields[2], fields[3], path})
	}
	return entries, nil
}

func (e indexEntry) skipsWorktree() bool    { return e.tag == 'S' || e.tag == 's' }
func (e indexEntry) assumedUnchanged() bool { return e.tag >= 'a' }

func checkOutMissing(client git.Client) error {
	missing, err := client.Read("ls-files", "-z", "--deleted")
	if err != nil {
		return err
	}
	return feed(client, git.Records(missing), "checkout-index", "--index", "-z", "--stdin")
}

// feed runs a command that writes on records, if there are any.
func feed(client git.Client, records []string, args ...string) (err error) {
	if len(records) > 0 {
		_, err = client.WriteFrom(git.Terminated(records), args...)
	}
	return err
}
