package git

// Unignored lists the files that git tracks or would add: those at or below the paths, or without paths all.
func (c Client) Unignored(paths ...string) ([]string, error) {
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	listed, err := c.Read(append(args, paths...)...)
	return Records(listed), err
}
