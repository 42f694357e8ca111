package git

import "strings"

// The namespaces of local and remote-tracking branches.
const (
	Heads   = "refs/heads/"
	Remotes = "refs/remotes/"
)

// Ref is a ref that exists.
type Ref struct {
	Name string
	ID   string
	// Upstream is the full name of the ref that a branch tracks. That ref may be gone.
	Upstream string
	// Remote is the remote that a branch tracks.
	Remote string
	// PushRemote is the remote that a plain `git push` of a branch goes to, if one is configured.
	PushRemote string
}

// Refs returns the refs at or below the given full names, keyed by full name.
func (c Client) Refs(names ...string) (map[string]Ref, error) {
	const format = "--format=%(refname)%00%(objectname)%00%(upstream)%00%(upstream:remotename)%00%(push:remotename)"
	output, err := c.Read(append([]string{"for-each-ref", format}, names...)...)
	if err != nil {
		return nil, err
	}
	refs := map[string]Ref{}
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 5); len(fields) == 5 {
			refs[fields[0]] = Ref{
				Name: fields[0], ID: fields[1], Upstream: fields[2], Remote: fields[3], PushRemote: fields[4],
			}
		}
	}
	return refs, nil
}

// File returns the content of a file in a commit, and whether the commit has it.
func (c Client) File(commit, path string) (content string, found bool, _ error) {
	output, err := c.ReadFrom(commit+":"+path+"\n", "cat-file", "--batch", "--follow-symlinks")
	header, content, _ := strings.Cut(output, "\n")
	if err != nil || !strings.Contains(header, " blob ") {
		return "", false, err
	}
	return strings.TrimSuffix(content, "\n"), true, nil
}

// Commits lists what `git rev-list` lists for the arguments.
func (c Client) Commits(args ...string) ([]string, error) {
	output, err := c.Read(append(append([]string{"rev-list"}, args...), "--")...)
	return strings.Fields(output), err
}

// ShortName drops the namespace of a branch, for display. Never pass it back to
// git, where a tag of that name would win.
func ShortName(ref string) string {
	if branch, ok := strings.CutPrefix(ref, Heads); ok {
		return branch
	}
	return strings.TrimPrefix(ref, Remotes)
}

// Abbreviate is the shortest name that git takes for ref and no other, or ref itself if git cannot say.
// It is for a merge that the user runs, since git writes the name as given into the subject.
func (c Client) Abbreviate(ref string) string {
	short, err := Line(c.Read("rev-parse", "--verify", "--abbrev-ref=strict", ref))
	if err != nil || short == "" || strings.HasPrefix(short, "-") {
		return ref
	}
	return short
}

// ShortID abbreviates an object id for display.
func ShortID(id string) string { return id[:min(7, len(id))] }

// Head is the commit that is checked out.
func (c Client) Head() (string, error) { return Line(c.Read("rev-parse", "--verify", "HEAD")) }

// Contains reports whether a commit has another in its history.
func (c Client) Contains(commit, ancestor string) (bool, error) {
	return c.ask("merge-base", "--is-ancestor", "--end-of-options", ancestor, commit)
}
