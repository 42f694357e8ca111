package checkout

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"git-discern/git-discern-pr/internal/fleet"
	"git-discern/git-discern-pr/internal/forge"
	"git-discern/lib/result"
	"git-discern/lib/text"
)

var (
	numberPattern = regexp.MustCompile(`^[#!]?([1-9]\d{0,8})$`)
	// urlPattern takes the pages of GitHub, Gitea and GitLab, and any tab or comment of theirs.
	urlPattern = regexp.MustCompile(`^(https?://[^/]+/[^/]+/[^?#]+?)/(?:pulls?|(?:-/)?merge_requests)/([1-9]\d{0,8})` +
		`(?:[/?#.].*)?$`)
)

// Reference is a pull request as a user names it.
type Reference struct {
	Number int
	// repositoryURL is empty if only the number was given.
	repositoryURL string
}

// ParseReference reads 7, #7, !7 or the URL of a pull request's page.
func ParseReference(operand string) (r Reference, err error) {
	operand = strings.TrimSpace(operand)
	if match := numberPattern.FindStringSubmatch(operand); match != nil {
		r.Number, err = strconv.Atoi(match[1])
		return r, err
	}
	if match := urlPattern.FindStringSubmatch(operand); match != nil {
		r.repositoryURL = match[1]
		r.Number, err = strconv.Atoi(match[2])
		return r, err
	}
	return r, result.Errorf(result.InvalidValue, "%q is neither the number nor the URL of a pull request", operand)
}

// remote is the one that has the pull request. A URL must be that of a remote, since the
// same number in this repository would be other code.
func (r Reference) remote(ctx context.Context, f *fleet.Fleet) (string, error) {
	if r.repositoryURL == "" {
		return f.Trunk.RemoteName, nil
	}
	wanted, _ := forge.ParseAddress(r.repositoryURL)
	wanted = wanted.Resolved(ctx)
	for _, name := range append([]string{f.Trunk.RemoteName}, f.Remotes.Names...) {
		if address, ok := f.Address(ctx, name); ok && address.Same(wanted) {
			return name, nil
		}
	}
	return "", result.Errorf(result.UnknownTarget, "no remote leads to %s/%s", wanted.Host, wanted.Path).
		Hint("If that is this project, add it with git remote add NAME URL. These are the remotes:",
			text.Command("git", "remote", "--verbose"))
}
