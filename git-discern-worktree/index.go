package main

import "git-discern/lib/git"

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
